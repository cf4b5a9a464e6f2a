package dev.slurmlab.analysis.episode;

import dev.slurmlab.analysis.metrics.SummaryCollector;
import dev.slurmlab.analysis.metrics.SummaryJson;
import dev.slurmlab.analysis.variant.Resampling;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.inspect.run.JobEvents;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SplittableRandom;

/** Draws windows of consecutive jobs from a workload, which it holds in memory. Each runs on the site when it is empty. */
public final class Episodes {
    private final RunInputs inputs;
    private final List<Submission> jobs;
    private final int length;

    /** {@code from} and {@code until} are the shares of the workload between which the windows lie. */
    public Episodes(RunInputs inputs, int length, double from, double until, Warnings warnings) {
        this.inputs = inputs;
        this.length = length;
        List<WorkloadEvent> events = JobEvents.all(inputs.workload());
        List<Submission> all = events.stream()
                .filter(Submission.class::isInstance)
                .map(Submission.class::cast)
                .filter(job -> !job.neverRan())
                .toList();
        if (!(0 <= from && from < until && until <= 1)) {
            throw new InputException(
                    from + " to " + until + " is no part of a workload", "give two rising numbers from 0 to 1");
        }
        jobs = all.subList((int) (from * all.size()), (int) (until * all.size()));
        if (length < 1 || length > jobs.size()) {
            throw new InputException(
                    "a window of " + length + " jobs cannot be drawn from " + jobs.size(),
                    "ask for 1 to " + jobs.size() + " jobs");
        }
        long tied = events.size()
                - all.size()
                + jobs.stream()
                        .filter(job ->
                                Resampling.isTied(job) || job.cancelAfter().isPresent())
                        .count();
        if (tied > 0) {
            warnings.warn(
                    Location.NONE,
                    "episodes leave out jobs that never ran, commands, cancellations, dependencies, holds, begin dates and deadlines; that concerns "
                            + Figures.count(tied, "event"));
        }
    }

    /** Begins the window that a seed draws, and runs to its first decision. */
    public Episode begin(long seed, int slots) {
        return new Episode(window(seed), slots);
    }

    /** The figures of the same window under the site's own scheduler. */
    public Json baseline(long seed) {
        SummaryCollector collector = new SummaryCollector(List.of(), List.of());
        window(seed).simulation().warnings(Warnings.IGNORE).listener(collector).run();
        return SummaryJson.addTotals(collector.summary(), Json.object());
    }

    private RunInputs window(long seed) {
        int first = new SplittableRandom(seed).nextInt(jobs.size() - length + 1);
        List<Submission> drawn = jobs.subList(first, first + length).stream()
                .map(job -> Resampling.copy(job, 0).toBuilder()
                        .cancelAfter(OptionalLong.empty())
                        .build())
                .toList();
        Workload workload =
                Workload.of(Workload.of(drawn)::events, inputs.workload().origin(), Optional.empty());
        return new RunInputs(inputs.site(), workload, seed, inputs.plugins());
    }
}
