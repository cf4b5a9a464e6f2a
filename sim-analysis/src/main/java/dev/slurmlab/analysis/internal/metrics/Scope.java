package dev.slurmlab.analysis.internal.metrics;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import java.time.ZoneId;
import java.util.Map;

/**
 * What a run's figures are measured against.
 *
 * @param window the time over which use is averaged, and in which the jobs that count were submitted
 * @param batch whether the jobs came all but at once, so that the window is the whole run
 * @param entitled each association's share of 1, by account and user; empty if the tree is unknown
 */
public record Scope(
        TimeSpan window,
        boolean batch,
        Tres machine,
        Map<String, Tres> partitions,
        Map<String, Double> entitled,
        double controllerLoad,
        double databaseLoad) {

    /** Says which jobs and which time the figures cover. */
    public String describe(ZoneId zone) {
        return SummaryText.window(window, zone) + (batch ? ", which is the whole run" : "");
    }
}
