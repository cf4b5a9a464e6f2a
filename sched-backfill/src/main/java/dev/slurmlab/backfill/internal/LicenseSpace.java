package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Under bf_licenses, the licences that running and planned jobs take over time. */
final class LicenseSpace {
    private record Use(long from, long to, Map<String, Long> counts) {}

    private final Map<String, Long> totals;
    private final List<Use> uses = new ArrayList<>();

    LicenseSpace(Site site) {
        totals = site.licenses();
    }

    void clear() {
        uses.clear();
    }

    void hold(Job job, long from, long to) {
        if (!job.request().licenses().isEmpty()) {
            uses.add(new Use(from, to, job.licenses()));
        }
    }

    /** The first time from {@code start} on at which a job's licences are free for a whole span. */
    long earliest(Job job, long start, long duration) {
        Map<String, Long> wanted = job.licenses();
        return LongStream.concat(
                        LongStream.of(start),
                        uses.stream()
                                .mapToLong(Use::to)
                                .filter(end -> end > start)
                                .sorted())
                .filter(from -> areFree(wanted, from)
                        && uses.stream()
                                .allMatch(use ->
                                        use.from <= from || use.from > from + duration || areFree(wanted, use.from)))
                .findFirst()
                .orElse(Times.NEVER);
    }

    private boolean areFree(Map<String, Long> wanted, long time) {
        return wanted.entrySet().stream()
                .allMatch(one -> one.getValue() + used(one.getKey(), time) <= totals.getOrDefault(one.getKey(), 0L));
    }

    private long used(String name, long time) {
        return uses.stream()
                .filter(use -> use.from <= time && time < use.to)
                .mapToLong(use -> use.counts.getOrDefault(name, 0L))
                .sum();
    }
}
