package dev.slurmlab.api.result;

import dev.slurmlab.api.workload.Submission;

/**
 * A submission that Slurm refused.
 *
 * @param time in epoch seconds
 * @param message what sbatch prints after "Batch job submission failed"
 * @param detail the line that sbatch prints before it, such as the limit's name; may be empty
 */
public record Rejection(long time, Submission submission, String message, String detail) {}
