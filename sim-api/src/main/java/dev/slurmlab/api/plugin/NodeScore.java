package dev.slurmlab.api.plugin;

/** Steers starts to some nodes. The selector gets the best ones that suffice, and chooses among them as it always does. */
@FunctionalInterface
public interface NodeScore {
    /** The higher, the better for the entry. Nodes with equal scores are offered together. */
    double score(QueueEntry entry, NodeOffer node);
}
