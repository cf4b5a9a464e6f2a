package dev.slurmlab.analysis.sweep;

import dev.slurmlab.analysis.metrics.Scope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of one run beside its jobs: a file under results/.
 *
 * @param error why the run failed, or empty
 * @param badInput whether the failure was the input's rather than slurmlab's
 * @param cpuSeconds the processor time of the simulation, which is the one thing here that differs between repeats
 * @param scope null if the run failed, and in format 1
 * @param jobsDigest of the file of its jobs
 */
record RunResult(
        List<String> warnings,
        String error,
        boolean badInput,
        double cpuSeconds,
        @Nullable Scope scope,
        @Nullable String jobsDigest) {
    static RunResult failure(String error, boolean badInput) {
        return new RunResult(List.of(), error, badInput, 0, null, null);
    }

    boolean failed() {
        return !error.isEmpty();
    }

    RunResult measuredLike(Scope other) {
        return new RunResult(
                warnings, error, badInput, cpuSeconds, scope == null ? null : scope.like(other), jobsDigest);
    }
}
