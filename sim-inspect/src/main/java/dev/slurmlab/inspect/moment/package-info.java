/** One moment of a simulated run or of an imported history, in the terms of Slurm's client commands. */
@NullMarked
package dev.slurmlab.inspect.moment;

import org.jspecify.annotations.NullMarked;
