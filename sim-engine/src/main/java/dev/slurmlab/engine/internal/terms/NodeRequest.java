package dev.slurmlab.engine.internal.terms;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.site.Constraint;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A demand with the nodes that it could use. Entries that ask for the same share one, and so share its answers. */
public final class NodeRequest {
    public final Demand demand;
    public final NodeMask possible;
    public final Constraint constraint;
    /** Whether its features need no more than {@link #possible}: none is bracketed or counted. */
    public final boolean isPlain;

    public final Fitter fitter;
    /** The fitter without {@code --switches}. */
    public final Fitter relaxed;
    /** ReqTRES without licences. */
    public final Tres requested;
    /** Why the idle machine could not run it, or null. */
    @Nullable
    public Misfit impossible;

    /** The count of changes to the running jobs, or if it is false of releases, at which {@link #mayFit} was worked out. */
    public long testedAt = -1;

    public boolean mayFit;

    /** What limits count for it while there is no room, once that has been asked. */
    @Nullable
    public Tres whenIdle;

    /** Those of its nodes that have the GPUs which it asks for, once that has been asked. */
    @Nullable
    public NodeMask gpuNodes;

    /** The TRES of its latest allocation and will-run answer, which the next ones mostly repeat. */
    public final Charge allocated = new Charge();

    public final Charge estimated = new Charge();

    /** Some totals, and the TRES that they came to. */
    public static final class Charge {
        private long cpus = -1;
        private long memory;
        private int nodes;
        public Tres tres = Tres.NONE;

        /** Notes new totals, and says whether they are those that it had. */
        public boolean repeats(long newCpus, long newMemory, int newNodes) {
            boolean same = cpus == newCpus && memory == newMemory && nodes == newNodes;
            cpus = newCpus;
            memory = newMemory;
            nodes = newNodes;
            return same;
        }
    }

    public NodeRequest(
            Demand demand, NodeMask possible, Constraint constraint, Function<Demand, Fitter> fitters, Tres requested) {
        this.demand = demand;
        this.possible = possible;
        this.constraint = constraint;
        this.requested = requested;
        isPlain = constraint.alternatives().isEmpty() && constraint.groups().isEmpty();
        fitter = fitters.apply(demand);
        relaxed = demand.switches() == 0
                ? fitter
                : fitters.apply(demand.toBuilder().switches(0).build());
    }
}
