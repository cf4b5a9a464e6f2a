package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.site.Device;
import dev.slurmlab.api.site.Gres;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** All that a demand asks of one name and type of GRES, reduced to counts per node, per task and per job. */
public final class GresNeed {
    private static final GresNeed[] NONE = {};
    private static final long PLENTY = Integer.MAX_VALUE;

    private final GresSupply supply;
    private long perNode;
    private long perTask;
    private long perJob;

    /** What the demand's typed requests take first of the same GRES. */
    private long takenByTyped;

    /** Whether shares count although they are on several GPUs, as they do in Slurm's test at submission. */
    boolean pooled;

    private GresNeed(GresSupply supply) {
        this.supply = supply;
    }

    /** The needs of a demand, typed ones first so that those for any type take what is left. */
    static GresNeed[] of(Demand demand, Machine machine) {
        List<GresNeed> needs = new ArrayList<>();
        for (Gres gres : demand.gresPerNode()) {
            find(needs, gres, machine).raisePerNode(gres.count());
        }
        for (Gres gres : demand.gresPerSocket()) {
            find(needs, gres, machine).raisePerNode(gres.count() * Math.max(1, demand.socketsPerNode()));
        }
        for (Gres gres : demand.gresPerTask()) {
            find(needs, gres, machine).addPerTask(gres.count(), demand);
        }
        for (Gres gres : demand.gresPerJob()) {
            find(needs, gres, machine).addPerJob(gres.count(), demand);
        }
        needs.removeIf(need -> need.leastPerNode() == 0);
        needs.sort(Comparator.comparing(need -> !need.supply.isTyped()));
        for (GresNeed need : needs) {
            for (GresNeed other : needs) {
                need.takenByTyped += need.supply.competesWith(other.supply) ? other.leastPerNode() : 0;
            }
        }
        return needs.toArray(NONE);
    }

    private static GresNeed find(List<GresNeed> needs, Gres gres, Machine machine) {
        GresSupply supply = machine.supplyOf(gres);
        for (GresNeed need : needs) {
            if (need.supply == supply) {
                return need;
            }
        }
        needs.add(new GresNeed(supply));
        return needs.get(needs.size() - 1);
    }

    private void raisePerNode(long count) {
        perNode = Math.max(perNode, count);
    }

    private void addPerTask(long count, Demand demand) {
        if (demand.tasks() == 0) {
            raisePerNode(count * Math.max(1, demand.tasksPerNode()));
            if (demand.tasksPerNode() > 0 && demand.minNodes() == demand.maxNodes()) {
                // sbatch works out the tasks, so the job has a total, by which nodes are ranked.
                addPerJob(count * demand.tasksPerNode() * demand.minNodes(), demand);
            }
        } else if (demand.maxNodes() == 1 || demand.overcommit()) {
            addPerJob(count * demand.tasks(), demand);
        } else {
            perTask = count;
            perJob = Math.max(perJob, count * demand.tasks());
        }
    }

    private void addPerJob(long count, Demand demand) {
        if (demand.maxNodes() == 1) {
            raisePerNode(count);
        } else {
            perJob = Math.max(perJob, count);
        }
    }

    public boolean isGpu() {
        return supply.isGpu();
    }

    public boolean isShared() {
        return supply.isShared();
    }

    public long perTask() {
        return perTask;
    }

    public long perJob() {
        return perJob;
    }

    /** What a node must have to be of any use. */
    public long leastPerNode() {
        return Math.max(Math.max(perNode, perTask), Math.min(perJob, 1));
    }

    public long available(int kind, Free free) {
        if (supply.unconsumed(kind) >= leastPerNode()) {
            return PLENTY;
        }
        if (free.parts != null) {
            return free.parts.count(supply.entries(kind), socket -> true, pooled) - takenByTyped;
        }
        long count = -takenByTyped;
        for (int entry : supply.entries(kind)) {
            count += free.gres[entry];
        }
        return count;
    }

    /** Whether a job could have all that is free. An exclusive one that cannot is never started. */
    public boolean isAllWithinReach(int kind, Free free) {
        return pooled || free.parts == null || !free.parts.isScattered(supply.entries(kind));
    }

    /** What is free near one socket alone; or near all, for {@link Device#ANY_SOCKET}. */
    public long availableOn(int socket, int kind, FreeParts parts) {
        return socket == Device.ANY_SOCKET && supply.unconsumed(kind) >= leastPerNode()
                ? PLENTY
                : parts.count(supply.entries(kind), own -> own == socket, pooled);
    }

    long farAfterNear(int kind, Free free) {
        return free.parts == null ? 0 : free.parts.farAfterNear(supply.entries(kind));
    }

    /** Marks {@code count} as taken: near the cores that were, or else type after type in the node's order. */
    public void take(int kind, long count, Free free) {
        long left = supply.unconsumed(kind) >= leastPerNode() ? 0 : count;
        if (free.parts != null) {
            free.parts.takeDevices(supply.entries(kind), left, free.taken);
            return;
        }
        for (int entry : supply.entries(kind)) {
            long part = Math.min(left, free.gres[entry]);
            free.gres[entry] -= part;
            free.taken[entry] += part;
            left -= part;
        }
    }
}
