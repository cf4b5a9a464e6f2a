/** Slurm's client commands, printing a moment of a run. */
@NullMarked
package dev.slurmlab.inspect.client;

import org.jspecify.annotations.NullMarked;
