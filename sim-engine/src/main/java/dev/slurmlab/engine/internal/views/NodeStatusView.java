package dev.slurmlab.engine.internal.views;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.nodes.NodeLoad;
import dev.slurmlab.engine.internal.nodes.NodeStates;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.nodes.PowerSaving;
import dev.slurmlab.engine.internal.queue.PendingJobs;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.EnumSet;
import java.util.Set;

/** A node as sinfo and scontrol show it. */
public record NodeStatusView(
        Site site,
        Clock clock,
        NodeTable nodeTable,
        NodeStates nodeStates,
        PowerSaving power,
        Reservations reservations,
        PendingJobs pending) {

    ClusterState.NodeStatus node(int index) {
        Set<ClusterState.NodeFlag> flags = EnumSet.noneOf(ClusterState.NodeFlag.class);
        NodeStates.Outage outage = nodeStates.outage(index);
        if (outage != null) {
            flags.add(outage.state() == Node.State.DRAIN ? ClusterState.NodeFlag.DRAIN : ClusterState.NodeFlag.DOWN);
        }
        for (AdvanceReservation reservation : reservations.all()) {
            if (reservation.isActive(clock.now()) && reservation.allNodes().contains(index)) {
                flags.add(reservation.maintenance ? ClusterState.NodeFlag.MAINTENANCE : ClusterState.NodeFlag.RESERVED);
            }
        }
        flag(
                flags,
                ClusterState.NodeFlag.BLOCKED,
                nodeTable.load.jobs(index) == 0 && nodeTable.blockedNodes().contains(index));
        flag(flags, ClusterState.NodeFlag.COMPLETING, nodeTable.completing.contains(index));
        flag(flags, ClusterState.NodeFlag.POWERING_UP, power.isBooting(index));
        flag(
                flags,
                nodeStates.isPoweringDown(index)
                        ? ClusterState.NodeFlag.POWERING_DOWN
                        : ClusterState.NodeFlag.POWERED_DOWN,
                power.poweredDown.contains(index));
        flag(
                flags,
                ClusterState.NodeFlag.PLANNED,
                pending.all().stream()
                        .anyMatch(job -> pending.plan(job)
                                .filter(plan -> plan.nodes().contains(index))
                                .isPresent()));
        NodeLoad load = nodeTable.load;
        int cpus = Math.min(load.usedCpus(index), site.cluster().node(index).cpus());
        return new ClusterState.NodeStatus(
                cpus,
                load.usedMemory(index),
                flags,
                outage == null ? "" : outage.reason(),
                outage == null ? Times.UNKNOWN : outage.since());
    }

    private static void flag(Set<ClusterState.NodeFlag> flags, ClusterState.NodeFlag flag, boolean applies) {
        if (applies) {
            flags.add(flag);
        }
    }
}
