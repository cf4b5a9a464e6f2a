package dev.slurmlab.inspect.importing;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.result.JobRecord;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Passes each run of a job on once, though several exports have it, and prefers the record that has its end. */
final class DistinctRuns {
    private static final int PAGE_BITS = 9;

    private final BiConsumer<JobRecord, Location> sink;
    private final boolean mayOverlap;
    private final Map<Long, BitSet> earlier = new HashMap<>();
    private final Map<Long, BitSet> current = new HashMap<>();
    private final Map<Long, Map.Entry<JobRecord, Location>> unfinished = new LinkedHashMap<>();

    DistinctRuns(BiConsumer<JobRecord, Location> sink, int exports) {
        this.sink = sink;
        mayOverlap = exports > 1;
    }

    void add(JobRecord job, Location where) {
        if (!mayOverlap) {
            sink.accept(job, where);
        } else if (!job.state().isEnded()) {
            unfinished.merge(
                    job.id(),
                    Map.entry(job, where),
                    (old, next) -> old.getKey().started() && !job.started() ? old : next);
        } else if (!hasEnded(job.id())) {
            sink.accept(job, where);
            if (!job.requeued()) {
                current.computeIfAbsent(job.id() >>> PAGE_BITS, absent -> new BitSet())
                        .set(bit(job.id()));
            }
        }
    }

    void endExport() {
        current.forEach((page, bits) ->
                earlier.computeIfAbsent(page, absent -> new BitSet()).or(bits));
        current.clear();
    }

    void finish() {
        unfinished.values().stream()
                .filter(row -> !hasEnded(row.getKey().id()))
                .forEach(row -> sink.accept(row.getKey(), row.getValue()));
    }

    private boolean hasEnded(long id) {
        BitSet page = earlier.get(id >>> PAGE_BITS);
        return page != null && page.get(bit(id));
    }

    private static int bit(long id) {
        return (int) (id & ((1 << PAGE_BITS) - 1));
    }
}
