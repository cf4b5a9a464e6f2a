package dev.slurmlab.inspect.internal.replay;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a replay with the stored run, and warns of the first difference. */
final class Reproduction implements RunListener {
    /** When and where one run of a job took place. */
    private record Placement(long id, long start, String nodes) {
        Placement(JobRecord record) {
            this(record.id(), record.start(), record.nodeList());
        }
    }

    private final RunStore store;
    private final Warnings warnings;
    private @Nullable Stream<JobRecord> records;
    private Iterator<JobRecord> expected = Collections.emptyIterator();
    private boolean stopped;
    private boolean holds = true;

    Reproduction(RunStore store, Warnings warnings) {
        this.store = store;
        this.warnings = warnings;
    }

    @Override
    public void began(Site site, long time) {
        records = store.jobs();
        expected = records.iterator();
    }

    // Records were stored in the order in which they are heard.
    @Override
    public void recorded(JobRecord record) {
        if (stopped) {
            return;
        }
        JobRecord stored = expected.hasNext() ? expected.next() : null;
        if (stored == null || stored.end() != record.end() || !new Placement(stored).equals(new Placement(record))) {
            differs(record);
        }
    }

    @Override
    public void ended(long time) {
        if (!stopped && expected.hasNext()) {
            differs(expected.next());
        }
        stop();
    }

    /** Checks the jobs that have no record yet: those that run must be those that the store has running. */
    void checkRunning(ClusterState state) {
        if (stopped) {
            return;
        }
        long now = state.now();
        Map<Placement, JobRecord> unmatched = new LinkedHashMap<>();
        try (Stream<JobRecord> present = store.jobsDuring(new TimeSpan(now, now))) {
            present.filter(record -> record.started() && record.start() <= now)
                    .filter(record -> record.end() == Times.UNKNOWN || record.end() > now)
                    .forEach(record -> unmatched.put(new Placement(record), record));
        }
        for (Job job : state.jobs()) {
            if (job.state() == JobState.RUNNING || job.state() == JobState.SUSPENDED) {
                unmatched.remove(new Placement(state.record(job)));
            }
        }
        unmatched.values().stream().findFirst().ifPresent(this::differs);
    }

    boolean holds() {
        return holds;
    }

    void stop() {
        stopped = true;
        if (records != null) {
            records.close();
            records = null;
        }
    }

    private void differs(JobRecord record) {
        holds = false;
        stop();
        warnings.warn(
                Location.NONE,
                "the replay no longer reproduces the stored run, from job " + record.displayId()
                        + " on, so this is answered from its stored records. The run was made by slurmlab "
                        + store.meta(RunInputs.VERSION).orElse("of an unknown version")
                        + "; to see more, use that version and its plugins, or run it again");
    }
}
