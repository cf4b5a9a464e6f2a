/** The files that the UB Slurm Simulator writes during a run, for the scripts that read them. */
@NullMarked
package dev.slurmlab.inspect.snapshot;

import org.jspecify.annotations.NullMarked;
