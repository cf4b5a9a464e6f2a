package dev.slurmlab.engine.internal.starting;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobRun;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Keeps jobs to their side of reservations that take only some cores of a node. Selectors know nothing of those, so while
 * one is asked about an entry, the free cores that are closed to it are held by a stand-in for a running job.
 */
public record ReservedCores(Clock clock, JobTable jobTable, NodeTable nodeTable, Reservations reservations) {
    /** Holds the cores that the entry may not use over a span, until the answer is given to {@link #restore}. */
    public List<LiveJob> withhold(Entry entry, long start, long duration) {
        if (!reservations.hadCores()) {
            return List.of();
        }
        List<LiveJob> standIns = new ArrayList<>();
        AdvanceReservation own = entry.reservation();
        for (AdvanceReservation reservation : reservations.overlapping(start, Math.min(duration, Durations.YEAR))) {
            boolean inside = reservation.equals(own);
            boolean confined = own != null && !own.flexible;
            if (inside != confined) {
                continue;
            }
            for (Map.Entry<Integer, Integer> part : reservation.cpus.entrySet()) {
                int node = part.getKey();
                int free = nodeTable.load.freeCpus(node);
                int unused = Math.min(free, Math.max(0, part.getValue() - usedIn(reservation, node)));
                int closed = inside ? free - unused : unused;
                if (closed > 0) {
                    standIns.add(hold(
                            entry,
                            node,
                            closed,
                            Math.min(
                                    clock.now() + Durations.YEAR,
                                    inside ? Times.NEVER : reservation.end(clock.now()))));
                }
            }
        }
        return standIns;
    }

    public void restore(List<LiveJob> standIns) {
        for (int i = 0; i < standIns.size(); i++) {
            nodeTable.release(standIns.get(i));
            jobTable.discard(standIns.get(i));
        }
    }

    private int usedIn(AdvanceReservation reservation, int node) {
        int used = 0;
        for (LiveJob job : nodeTable.running()) {
            Allocation allocation = job.allocation();
            for (int i = 0;
                    i < allocation.size() && reservation.equals(job.entry().reservation());
                    i++) {
                used += allocation.node(i) == node ? allocation.cpus(i) : 0;
            }
        }
        return used;
    }

    private LiveJob hold(Entry entry, int node, int cpus, long until) {
        LiveJob job = jobTable.standIn(entry.job);
        Allocation allocation = Allocation.on(NodeMask.of(nodeTable.completing.size(), node))
                .cpus(0, cpus)
                .build();
        job.run = new JobRun(entry, allocation, Tres.NONE, 0, JobRecord.StartedBy.UNKNOWN);
        job.run.start = clock.now();
        job.run.expectedEnd = until;
        nodeTable.allocate(job);
        return job;
    }
}
