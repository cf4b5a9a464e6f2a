package dev.slurmlab.analysis.report;

import com.google.common.primitives.Longs;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Percentiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How much later each job started in one run than in a baseline, in seconds; earlier is negative.
 *
 * <p>Jobs are paired by the trace's job number, else by id. What is compared is the time from submission to first start,
 * so the two runs may begin on different dates.
 */
final class StartDifferences {
    static final List<Integer> PERCENTS = List.of(0, 1, 10, 25, 50, 75, 90, 99, 100);

    /** A job that started in both runs, and how long after its submission. */
    record Pair(String job, String user, long submit, long baselineDelay, long delay) {
        long difference() {
            return delay - baselineDelay;
        }
    }

    private record Start(String user, long submit, long delay) {}

    final RunProfile run;
    /** In the baseline's order of submission. */
    final List<Pair> pairs = new ArrayList<>();

    final int onlyInBaseline;
    final int onlyInRun;
    private final long[] sorted;

    private StartDifferences(Map<String, Start> baseline, RunProfile run) {
        this.run = run;
        Map<String, Start> starts = firstStarts(run);
        baseline.forEach((job, before) -> {
            Start after = starts.get(job);
            if (after != null && after.user().equals(before.user())) {
                pairs.add(new Pair(job, before.user(), before.submit(), before.delay(), after.delay()));
            }
        });
        pairs.sort(Comparator.comparingLong(Pair::submit));
        onlyInBaseline = baseline.size() - pairs.size();
        onlyInRun = starts.size() - pairs.size();
        sorted = pairs.stream().mapToLong(Pair::difference).sorted().toArray();
    }

    /** Sets every run but the first against the first. */
    static List<StartDifferences> of(List<RunProfile> runs) {
        Map<String, Start> baseline = runs.size() > 1 ? firstStarts(runs.get(0)) : Map.of();
        return runs.stream()
                .skip(1)
                .map(run -> new StartDifferences(baseline, run))
                .toList();
    }

    long earlier() {
        return Arrays.stream(sorted).filter(difference -> difference < 0).count();
    }

    long later() {
        return Arrays.stream(sorted).filter(difference -> difference > 0).count();
    }

    long same() {
        return sorted.length - earlier() - later();
    }

    double mean() {
        return Arrays.stream(sorted).average().orElse(Double.NaN);
    }

    double percentile(int percent) {
        return sorted.length == 0
                ? Double.NaN
                : Percentiles.of(Longs.asList(sorted), percent).doubleValue();
    }

    private static Map<String, Start> firstStarts(RunProfile run) {
        Map<String, Start> starts = new LinkedHashMap<>();
        try (Stream<JobRecord> jobs = run.store.jobs()) {
            jobs.filter(job -> job.started() && job.submit() != Times.UNKNOWN)
                    .forEach(job -> starts.merge(
                            key(job),
                            new Start(job.user(), job.submit(), job.start() - job.submit()),
                            (one, other) -> other.submit() < one.submit() ? other : one));
        }
        starts.values().removeIf(start -> !run.counts(start.submit()));
        return starts;
    }

    private static String key(JobRecord job) {
        String id = job.displayId();
        int part = Math.max(id.indexOf('_'), id.indexOf('+'));
        return job.label() == 0 ? id : job.label() + (part < 0 ? "" : id.substring(part));
    }
}
