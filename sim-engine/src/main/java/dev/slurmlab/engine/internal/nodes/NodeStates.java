package dev.slurmlab.engine.internal.nodes;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Which nodes are down, drained or powering down, and since when. */
public final class NodeStates {
    /** An outage that is still going on. */
    public record Outage(Node.State state, String reason, long since) {}

    /** The nodes that may take new jobs. */
    public final NodeMask up;

    private final Cluster cluster;
    private final Clock clock;
    private final Changes changes;
    private final RunListener listener;
    private final Map<Integer, Outage> outages = new TreeMap<>();
    private final NodeMask poweringDown;
    private final NodeMask silent;
    private long transitions;

    public NodeStates(Cluster cluster, Clock clock, Changes changes, RunListener listener) {
        this.changes = changes;
        this.cluster = cluster;
        this.clock = clock;
        this.listener = listener;
        up = NodeMask.all(cluster.size());
        poweringDown = new NodeMask(cluster.size());
        silent = new NodeMask(cluster.size());
        for (int node = 0; node < cluster.size(); node++) {
            Node.State state = cluster.node(node).state();
            if (state != Node.State.UP && state != Node.State.CLOUD) {
                set(node, state, cluster.node(node).reason());
            }
        }
    }

    public void set(int node, Node.State state, String reason) {
        Outage ended = state == Node.State.UP
                ? outages.remove(node)
                : outages.put(node, new Outage(state, reason, clock.now()));
        if (ended != null) {
            report(node, ended, clock.now());
        }
        refresh(node);
    }

    void setPoweringDown(int node, boolean value) {
        poweringDown.set(node, value);
        refresh(node);
    }

    /** Notes whether nodes that are back in service have yet to answer the controller. */
    public void setSilent(NodeMask nodes, boolean value) {
        for (int node : nodes.toArray()) {
            silent.set(node, value);
            refresh(node);
        }
    }

    /** Those of some nodes that are down or drained. */
    public NodeMask outOfService(NodeMask among) {
        NodeMask nodes = new NodeMask(cluster.size());
        outages.forEach((node, outage) -> nodes.set(node, among.contains(node)));
        return nodes;
    }

    private void refresh(int node) {
        up.set(node, !outages.containsKey(node) && !poweringDown.contains(node) && !silent.contains(node));
        transitions++;
        changes.note(StateChange.NODES, null);
    }

    /** Counts the changes to any node's state. */
    public long transitions() {
        return transitions;
    }

    public boolean isPoweringDown(int node) {
        return poweringDown.contains(node);
    }

    @Nullable
    public Outage outage(int node) {
        return outages.get(node);
    }

    /** The nodes that squeue lists after {@code UnavailableNodes}. */
    public String unavailable(NodeMask among, boolean drainedToo) {
        NodeMask nodes = new NodeMask(cluster.size());
        outages.forEach((node, outage) -> nodes.set(node, drainedToo || outage.state != Node.State.DRAIN));
        nodes.and(among);
        return cluster.hostList(nodes);
    }

    public void reportOpenOutages(long end) {
        outages.forEach((node, outage) -> report(node, outage, Math.max(end, outage.since)));
    }

    private void report(int node, Outage outage, long end) {
        if (outage.state == Node.State.FUTURE) {
            return;
        }
        String state = outage.state == Node.State.DRAIN ? "DRAIN" : "DOWN";
        listener.outage(
                new NodeOutage(cluster.node(node).name(), new TimeSpan(outage.since, end), state, outage.reason));
    }
}
