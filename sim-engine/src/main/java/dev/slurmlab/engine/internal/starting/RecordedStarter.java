package dev.slurmlab.engine.internal.starting;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.nodes.Placer;
import dev.slurmlab.engine.internal.running.Charges;
import dev.slurmlab.engine.internal.running.Gang;
import dev.slurmlab.engine.internal.running.Launcher;
import java.util.List;

/** Starts a job of a real history where it ran, whatever the policy says. */
public record RecordedStarter(
        NodeTable nodeTable, Placer placer, Gang gang, Launcher launcher, AllocationCheck check, Charges charges) {

    /**
     * Says whether the job fits on these nodes, and so has started.
     *
     * @param ignored running jobs that are taken as gone
     * @param holdsNodes whether it takes its nodes, which any of those jobs that are on them then let go of
     */
    public boolean force(Entry entry, NodeMask where, List<LiveJob> ignored, boolean holdsNodes) {
        List<Victim> victims =
                ignored.stream().map(job -> new Victim(job, PreemptMode.CANCEL)).toList();
        Allocation allocation = placer.place(entry.nodeRequest, entry.nodeRequest.relaxed, where, victims);
        if (allocation == null) {
            return false;
        }
        check.verify(entry, allocation, where, victims);
        for (LiveJob job : holdsNodes ? ignored : List.<LiveJob>of()) {
            if (job.run().nodes().intersects(allocation.nodes())) {
                nodeTable.release(job);
                job.run().holdsNodes = false;
                gang.changed(job.run().nodes());
            }
        }
        launcher.launch(
                entry,
                allocation,
                charges.of(entry, allocation),
                entry.timeLimit(),
                JobRecord.StartedBy.UNKNOWN,
                List.of(),
                holdsNodes);
        return true;
    }
}
