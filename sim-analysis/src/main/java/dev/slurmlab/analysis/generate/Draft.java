package dev.slurmlab.analysis.generate;

import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.JobRequest;

/**
 * A job that has no submit time yet.
 *
 * @param cpuSeconds the work that it offers, over all tasks of an array
 */
record Draft(JobRequest request, long runTime, JobState endState, double cpuSeconds, double gpuSeconds) {}
