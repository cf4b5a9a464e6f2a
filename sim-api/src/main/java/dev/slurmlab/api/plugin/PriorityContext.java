package dev.slurmlab.api.plugin;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Association;
import java.util.Optional;

/** What a priority plugin may know and do. */
public interface PriorityContext extends PluginContext {
    /**
     * Closes a period of usage for the limits on TRES-minutes and wall time: their counters are multiplied by {@code
     * decay}, then running jobs are charged up to now. Unless a plugin calls this, used minutes stay zero.
     */
    void endUsagePeriod(double decay);

    /** Zeroes the counters behind the limits on TRES-minutes and wall time. */
    void resetUsage();

    /**
     * The moment that {@link Association#initialUsage} describes, or {@link Times#UNKNOWN} for the run's beginning. Until
     * then it must neither decay nor grow, for it already counts the jobs that a warm start places.
     */
    default long initialUsageTime() {
        return Times.UNKNOWN;
    }

    /** Whether the selector gives every job whole nodes, as select/linear does. */
    default boolean allocatesWholeNodes() {
        return false;
    }

    /** The site's {@code PrioritySiteFactorPlugin}, if it has one. A plugin that adds it lists that key in its options. */
    default Optional<SiteFactor> siteFactor() {
        return Optional.empty();
    }
}
