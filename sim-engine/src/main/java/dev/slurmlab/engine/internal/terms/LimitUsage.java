package dev.slurmlab.engine.internal.terms;

import dev.slurmlab.api.NodeMask;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The counters behind the limits of one association or QOS, or of one user or account within a QOS. */
public final class LimitUsage {
    /** Each of these has a place for every TRES that some limit names. Times are in seconds. */
    public final long[] allocated;

    public final long[] committed;
    public final double[] used;
    public final boolean decays;

    public long running;
    public long submitted;

    /** Of a history's jobs, those that were in the real cluster at this time. */
    public long reallySubmitted;

    public long accruing;
    public double usedWall;

    /** How many of its jobs are on each node; null unless a limit counts distinct nodes. */
    private @Nullable Map<Integer, Integer> jobsOnNode;

    /** The keys of that. */
    private @Nullable NodeMask counted;

    public LimitUsage(int kinds, boolean decays, boolean countsNodes) {
        allocated = new long[kinds];
        committed = new long[kinds];
        used = new double[kinds];
        this.decays = decays;
        jobsOnNode = countsNodes ? new HashMap<>() : null;
    }

    /** How many of these nodes none of its jobs is on yet. */
    public long newNodes(NodeMask nodes) {
        return (long) nodes.count() - (counted == null ? 0 : nodes.countShared(counted));
    }

    /** Adds the nodes that its jobs are on. */
    public void addCountedTo(NodeMask nodes) {
        if (counted != null) {
            nodes.or(counted);
        }
    }

    /** Counts a job onto its nodes, or with {@code sign} -1 off them, and returns the change in nodes used. */
    public long addNodes(NodeMask nodes, int sign) {
        if (jobsOnNode == null) {
            return (long) sign * nodes.count();
        }
        int before = jobsOnNode.size();
        counted = counted == null ? new NodeMask(nodes.size()) : counted;
        for (int node = nodes.next(0); node >= 0; node = nodes.next(node + 1)) {
            counted.set(
                    node,
                    jobsOnNode.merge(node, sign, (old, change) -> old + change == 0 ? null : old + change) != null);
        }
        return (long) jobsOnNode.size() - before;
    }

    public void scale(double factor) {
        usedWall *= factor;
        for (int i = 0; i < used.length; i++) {
            used[i] *= factor;
        }
    }
}
