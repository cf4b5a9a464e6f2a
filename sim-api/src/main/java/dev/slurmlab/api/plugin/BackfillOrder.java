package dev.slurmlab.api.plugin;

/** The order in which backfill tries the entries behind the first one that must wait. That one keeps its promise. */
@FunctionalInterface
public interface BackfillOrder {
    /** The lowest goes first. Entries with equal keys stay in the order of the queue. */
    double key(QueueEntry entry);
}
