package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;

/**
 * What a run's figures are measured against.
 *
 * @param arrivals the time in which the jobs that count were submitted
 * @param whole the same, with the drain
 * @param batch whether the jobs came all but at once, so that the window is the whole run
 * @param entitled each association's share of 1, by account and user; empty if the tree is unknown
 * @param measured the metrics of the whole run that listener plugins gave
 * @param idle what the machine used and cost beside its jobs, by the keys of those metrics
 */
public record Scope(
        TimeSpan arrivals,
        TimeSpan whole,
        boolean batch,
        Tres machine,
        Map<String, Tres> partitions,
        Map<String, Double> entitled,
        double controllerLoad,
        double databaseLoad,
        Map<String, Double> measured,
        Map<String, Double> idle) {
    public Scope {
        // A stored result may be older than these components.
        measured = Objects.requireNonNullElse(measured, Map.of());
        idle = Objects.requireNonNullElse(idle, Map.of());
    }

    /** The time over which use is averaged. */
    public TimeSpan window() {
        return batch ? whole : arrivals;
    }

    /** With the same kind of window as another run of the same jobs, so that the two can be compared. */
    public Scope like(Scope other) {
        return new Scope(
                arrivals,
                whole,
                other.batch,
                machine,
                partitions,
                entitled,
                controllerLoad,
                databaseLoad,
                measured,
                idle);
    }

    /** Says which jobs and which time the figures cover. */
    public String describe(ZoneId zone) {
        return SummaryText.window(window(), zone) + (batch ? ", which is the whole run" : "");
    }
}
