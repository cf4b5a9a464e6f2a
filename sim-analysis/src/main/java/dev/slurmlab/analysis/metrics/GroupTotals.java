package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.Times;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Adds up the jobs of one group. */
final class GroupTotals {
    /** Bounded slowdown counts a shorter job as this long, so that it cannot dominate the mean. */
    private static final double SLOWDOWN_BOUND_SECONDS = 10;

    final Distribution waits;
    final Sums amounts = new Sums(Times.UNKNOWN);
    final Set<String> members = new LinkedHashSet<>();
    final Map<String, DoubleSummaryStatistics> columns = new HashMap<>();
    double slowdowns;
    long first = Times.NEVER;
    long last = Times.UNKNOWN;

    GroupTotals(int exactLimit) {
        waits = new Distribution(exactLimit);
    }

    /** {@code places} are the {@link Sums#placesInUse} of its amounts. */
    void add(JobOutcome job, int[] places) {
        amounts.add(job.amounts(), places);
        if (job.started()) {
            waits.add(job.waited());
            if (!job.columns().isEmpty()) {
                job.columns()
                        .forEach((name, value) -> columns.computeIfAbsent(name, absent -> new DoubleSummaryStatistics())
                                .accept(value));
            }
            slowdowns += Math.max(
                    1,
                    (job.waited() + job.amounts().get(Amount.SUSPENDED) + job.runTime())
                            / Math.max((double) job.runTime(), SLOWDOWN_BOUND_SECONDS));
        }
        if (!job.turnedAway()) {
            first = Math.min(first, job.span().start());
            last = Math.max(last, job.span().end());
        }
    }
}
