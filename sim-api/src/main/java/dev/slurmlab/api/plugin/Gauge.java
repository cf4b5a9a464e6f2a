package dev.slurmlab.api.plugin;

import dev.slurmlab.api.result.RunListener;
import java.util.Map;

/**
 * A listener with figures of its own. A name is a word, to which the plugin's is put in front: {@code error} of {@code
 * listener/accuracy} is {@code accuracy.error}. A value that is not finite counts as absent.
 */
public interface Gauge extends RunListener {
    /** The columns of a run that has just ended. Each gives the metrics NAME.mean, NAME.max and NAME.sum, for any group of jobs. */
    default Map<String, Double> columns(Job job) {
        return Map.of();
    }

    /** The metrics of the whole simulation, once it has {@link #ended}. */
    default Map<String, Double> metrics() {
        return Map.of();
    }
}
