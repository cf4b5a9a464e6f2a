package dev.slurmlab.api.plugin;

import org.jspecify.annotations.Nullable;

/**
 * Keeps jobs off nodes, whichever selector and scheduler are in use. A start takes only nodes that are accepted now.
 * A plan also counts on a refused node from its last expected end, if it would be accepted empty.
 */
@FunctionalInterface
public interface NodeFilter {
    /** Why the entry may not have the node, in a few words that squeue and explain show; or null if it may. */
    @Nullable
    String refusal(QueueEntry entry, NodeOffer node);
}
