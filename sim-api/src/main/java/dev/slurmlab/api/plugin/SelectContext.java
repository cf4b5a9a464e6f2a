package dev.slurmlab.api.plugin;

import dev.slurmlab.api.NodeMask;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a selector may know. */
public interface SelectContext extends PluginContext {
    /**
     * Prepares a demand for a rule that keeps no state of its own. The engine supplies the occupancies, and answers
     * will-run by releasing jobs one at a time: slow, but right.
     */
    Fitter fitter(Demand demand, PlacementRule rule);

    /** When a running job is expected to be gone: its expected end or, once it is overdue, a moment after now. */
    long releaseTime(Job job);

    /**
     * All nodes in sets of equal weight, lightest first, if the placement at hand does not go by their {@code Weight}
     * alone; else null. Only a selector that {@link NodeSelector#weighsNodes} need ask.
     */
    default @Nullable List<NodeMask> weightTiers() {
        return null;
    }

    /** Chooses nodes from what it is shown, answering equal inputs equally. */
    @FunctionalInterface
    interface PlacementRule {
        /** Returns an allocation within {@code candidates}, or null if the demand does not fit. */
        @Nullable
        Allocation place(Demand demand, NodeMask candidates, Occupancy free);
    }
}
