package dev.slurmlab.analysis.internal.metrics;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.result.JobState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The figures of a whole run, as docs/running.md defines them. Times are in seconds and shares run from 0 to 1; a figure
 * that is unknown, such as the mean of no jobs, is NaN. Maps and lists have a fixed order.
 *
 * @param rowsLeftOut the rows of the input that could not be read, and so are in no figure
 * @param states the accepted jobs by their last state
 * @param rejections the refused submissions by cause, the commonest first
 * @param neverStartedReasons the accepted jobs that never started by reason, the commonest first
 * @param span from the first submission, or the window's beginning, to the last end
 * @param window for a history, the time in which the jobs that count were submitted, and over which use is averaged
 */
public record Summary(
        long started,
        long rowsLeftOut,
        Map<JobState, Long> states,
        List<Cause> rejections,
        List<Cause> neverStartedReasons,
        Waits waits,
        double meanBoundedSlowdown,
        Utilization utilization,
        double meanQueueLength,
        TimeSpan span,
        Optional<TimeSpan> window,
        double backfilledShare,
        Loss preemption,
        Loss otherRequeues,
        Map<Dimension, List<Group>> groups) {

    /** The waits of jobs that started. */
    public record Waits(double mean, double p50, double p90, double p95, double p99, double max) {}

    /** Shares of the machine that were allocated, and the CPU-seconds and GPU-seconds behind them. */
    public record Utilization(double cpu, double memory, double gpu, double cpuSeconds, double gpuSeconds) {}

    /** Why some jobs did not run; the example is the first one's {@code file:line} or job id, and may be empty. */
    public record Cause(String cause, long jobs, String example) {}

    /** Runs that were cut short, and the work that they had done. */
    public record Loss(long runs, double cpuSeconds, double gpuSeconds) {}

    /** The jobs of one user, partition and so on. */
    public record Group(
            String name, long started, long neverStarted, Waits waits, double meanBoundedSlowdown, double cpuSeconds) {}

    /** All jobs: started, never started and rejected. */
    public long jobs() {
        return started + neverStarted() + rejected();
    }

    public long rejected() {
        return total(rejections);
    }

    public long neverStarted() {
        return total(neverStartedReasons);
    }

    public long makespan() {
        return span.length();
    }

    public List<Group> by(Dimension dimension) {
        return groups.getOrDefault(dimension, List.of());
    }

    private static long total(List<Cause> causes) {
        long total = 0;
        for (Cause cause : causes) {
            total += cause.jobs();
        }
        return total;
    }
}
