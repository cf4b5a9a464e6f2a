package dev.slurmlab.analysis.generate;

import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.output.Figures;
import java.util.OptionalLong;
import java.util.function.DoubleToLongFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A workload that is drawn afresh from its seed at each reading, so that it needs no memory. */
public record GeneratedWorkload(
        Supplier<Arrivals> arrivals, DoubleToLongFunction clock, OptionalLong origin, Totals totals)
        implements Workload {
    /**
     * What the jobs add up to.
     *
     * @param seconds the period over which they arrive
     * @param cpuLoad their CPU time as a share of the cluster's in that period
     */
    public record Totals(long submissions, double seconds, double cpuLoad, double gpuLoad) {
        public String describe() {
            return Figures.count(submissions, "submission") + " over " + Figures.duration(seconds) + ", asking for "
                    + Figures.percent(cpuLoad) + " of the CPUs"
                    + (gpuLoad > 0 ? " and " + Figures.percent(gpuLoad) + " of the GPUs" : "");
        }
    }

    @Override
    public Stream<WorkloadEvent> events() {
        Arrivals jobs = arrivals.get();
        return LongStream.range(0, totals.submissions).mapToObj(unused -> {
            Draft draft = jobs.next();
            return Submission.builder(clock.applyAsLong(jobs.time()), draft.request(), draft.runTime())
                    .endState(draft.endState())
                    .exitCode(draft.endState() == JobState.FAILED ? 1 : 0)
                    .build();
        });
    }

    @Override
    public long submissions() {
        return totals.submissions;
    }
}
