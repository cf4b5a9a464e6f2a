package dev.slurmlab.api.plugin;

/** A term that priority/multifactor adds as it stands, and sprio shows as SITE. */
@FunctionalInterface
public interface SiteFactor {
    /** Points of priority, which may be negative. It is asked whenever the entry's priority is worked out. */
    long points(QueueEntry entry);

    /** As {@link PriorityPolicy#refreshesEveryPass}. */
    default boolean refreshesEveryPass() {
        return false;
    }
}
