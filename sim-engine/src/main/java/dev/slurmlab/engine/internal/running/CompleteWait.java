package dev.slurmlab.engine.internal.running;

import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.JobRun;
import dev.slurmlab.engine.internal.terms.PartitionPolicy;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.ArrayList;
import java.util.List;

/** Holds the schedulers back while a job that has only just ended is still completing. */
public final class CompleteWait {
    private final Timers timers;
    private final Changes changes;
    private final Clock clock;
    private final long seconds;
    private final boolean sparesOtherPartitions;
    private final List<JobRun> awaited = new ArrayList<>();

    public CompleteWait(Site site, Clock clock, Timers timers, Changes changes) {
        this.timers = timers;
        this.changes = changes;
        this.clock = clock;
        seconds = site.settings().count("CompleteWait", 0);
        sparesOtherPartitions = site.settings().options("SchedulerParameters").has("reduce_completing_frag");
    }

    /** A run has begun to complete. */
    void began(JobRun run) {
        if (seconds > 0) {
            awaited.add(run);
            timers.inBackground(clock.now() + seconds, () -> ended(run));
        }
    }

    void ended(JobRun run) {
        if (awaited.remove(run)) {
            changes.note(StateChange.NODES, run.entry.job);
        }
    }

    public boolean isOn() {
        return seconds > 0;
    }

    public boolean isWaiting() {
        return !awaited.isEmpty();
    }

    public boolean stopsMainPass() {
        return isWaiting() && !sparesOtherPartitions;
    }

    /** Whether a partition shares nodes with that of an awaited run. */
    public boolean holdsUp(PartitionPolicy partition) {
        return awaited.stream().anyMatch(run -> run.entry.policy().nodes.intersects(partition.nodes));
    }
}
