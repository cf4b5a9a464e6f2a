package dev.slurmlab.engine;

import dev.slurmlab.api.site.Site;
import java.util.ArrayList;
import java.util.List;

/** Holds the schedulers back while a job that has only just ended is still completing. */
final class CompleteWait {
    private final Clock clock;
    private final long seconds;
    private final boolean sparesOtherPartitions;
    private final List<Run> awaited = new ArrayList<>();

    CompleteWait(Site site, Clock clock) {
        this.clock = clock;
        seconds = site.settings().count("CompleteWait", 0);
        sparesOtherPartitions = site.settings().options("SchedulerParameters").has("reduce_completing_frag");
    }

    /** A run has begun to complete. */
    void began(Run run) {
        if (seconds > 0) {
            awaited.add(run);
            clock.inBackground(clock.now() + seconds, () -> ended(run));
        }
    }

    void ended(Run run) {
        if (awaited.remove(run)) {
            clock.changed();
        }
    }

    boolean isWaiting() {
        return !awaited.isEmpty();
    }

    boolean stopsMainPass() {
        return isWaiting() && !sparesOtherPartitions;
    }

    /** Whether a partition shares nodes with that of an awaited run. */
    boolean holdsUp(PartitionPolicy partition) {
        return awaited.stream().anyMatch(run -> run.entry.policy().nodes.intersects(partition.nodes));
    }
}
