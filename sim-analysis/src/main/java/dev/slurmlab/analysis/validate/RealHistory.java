package dev.slurmlab.analysis.validate;

import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Summary;
import dev.slurmlab.analysis.metrics.SummaryCollector;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.history.History;
import java.util.List;
import java.util.function.Consumer;

/** Measures what really happened, in the way that a replay is measured. */
public final class RealHistory {
    private RealHistory() {}

    /** {@code listener} hears each record too. */
    public static Summary summary(
            History history,
            Site site,
            TimeSpan window,
            long lastKnown,
            List<Group> focus,
            Consumer<JobRecord> listener) {
        boolean hasEligible = new Columns(history.columns()).has("Eligible");
        SummaryCollector collector = new SummaryCollector(List.of(Dimension.values()), focus);
        collector.began(site, window.start());
        collector.window(window);
        history.forEach((row, where) -> {
            JobRecord job =
                    hasEligible ? row : row.toBuilder().eligible(row.submit()).build();
            collector.recorded(job);
            listener.accept(job);
        });
        collector.ended(lastKnown);
        return collector.summary();
    }
}
