package dev.slurmlab.engine;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.NodeSelector;
import org.jspecify.annotations.Nullable;

/** A demand with the nodes that it could use. Entries that ask for the same share one, and so share its answers. */
final class Shape {
    final Demand demand;
    final NodeMask possible;
    final Constraint constraint;
    /** Whether its features need no more than {@link #possible}: none is bracketed or counted. */
    final boolean isPlain;

    final Fitter fitter;
    /** The fitter without {@code --switches}. */
    final Fitter relaxed;
    /** ReqTRES without licences. */
    final Tres requested;
    /** Why the idle machine could not run it, or null. */
    @Nullable
    Misfit impossible;

    /** The {@link NodeTable#changes}, or if it is false the {@link NodeTable#releases}, at which {@link #mayFit} was worked out. */
    long testedAt = -1;

    boolean mayFit;

    /** The TRES of its latest allocation and will-run answer, which the next ones mostly repeat. */
    final Charge allocated = new Charge();

    final Charge estimated = new Charge();

    /** Some totals, and the TRES that they came to. */
    static final class Charge {
        private long cpus = -1;
        private long memory;
        private int nodes;
        Tres tres = Tres.NONE;

        /** Notes new totals, and says whether they are those that it had. */
        boolean repeats(long newCpus, long newMemory, int newNodes) {
            boolean same = cpus == newCpus && memory == newMemory && nodes == newNodes;
            cpus = newCpus;
            memory = newMemory;
            nodes = newNodes;
            return same;
        }
    }

    Shape(Demand demand, NodeMask possible, Constraint constraint, NodeSelector selector, Tres requested) {
        this.demand = demand;
        this.possible = possible;
        this.constraint = constraint;
        this.requested = requested;
        isPlain = constraint.alternatives().isEmpty() && constraint.groups().isEmpty();
        fitter = selector.prepare(demand);
        relaxed = demand.switches() == 0
                ? fitter
                : selector.prepare(demand.toBuilder().switches(0).build());
    }
}
