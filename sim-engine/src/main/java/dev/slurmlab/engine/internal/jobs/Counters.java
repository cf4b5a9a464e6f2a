package dev.slurmlab.engine.internal.jobs;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The totals that sdiag shows. */
public final class Counters {
    private final Map<String, long[]> totals = new LinkedHashMap<>();

    public Counters() {
        for (String name : List.of(
                "submitted",
                "started",
                "backfilled",
                "completed",
                "cancelled",
                "failed",
                "mainCycles",
                "mainDepth",
                "mainQueueLength",
                "mainHitDepth",
                "mainHitStarts",
                "mainHitLicenses")) {
            totals.put(name, new long[1]);
        }
    }

    public void add(String name, long amount) {
        cell(name)[0] += amount;
    }

    public void started(JobRecord.StartedBy by) {
        add("started", 1);
        add("backfilled", by == JobRecord.StartedBy.BACKFILL ? 1 : 0);
    }

    void ended(JobState state, int count) {
        // Slurm counts a job as completed when its script exits, whatever the exit code, and as failed when a node
        // does.
        switch (state) {
            case COMPLETED, FAILED, OUT_OF_MEMORY -> add("completed", count);
            case CANCELLED -> add("cancelled", count);
            case NODE_FAIL, BOOT_FAIL -> add("failed", count);
            default -> {}
        }
    }

    public void mainPass(int depth, int queueLength) {
        add("mainCycles", 1);
        add("mainDepth", depth);
        cell("mainQueueLength")[0] = queueLength;
    }

    public Map<String, Long> snapshot() {
        Map<String, Long> snapshot = new LinkedHashMap<>();
        totals.forEach((name, total) -> snapshot.put(name, total[0]));
        return snapshot;
    }

    private long[] cell(String name) {
        return requireNonNull(totals.get(name));
    }
}
