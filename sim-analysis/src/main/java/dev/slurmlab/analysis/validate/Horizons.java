package dev.slurmlab.analysis.validate;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.Percentiles;
import dev.slurmlab.formats.replay.StartingUsage;
import dev.slurmlab.inspect.predict.RecentPast;
import dev.slurmlab.inspect.run.JobEvents;
import dev.slurmlab.inspect.run.Replicas;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Restarts the replay from the real state many times, and compares the next hours' starts job by job. Errors have no
 * time to pile up, so this judges the rules themselves.
 */
final class Horizons {
    /** A start this near the real one counts as right. */
    static final long NEAR = 10 * 60;

    private static final long LONGEST = 24 * 3600;
    private static final List<Integer> DIVISORS = List.of(24, 8, 4, 2, 1);

    /** A job that starts as soon in both says nothing about scheduling. */
    private static final long LEAST_WAIT = 60;

    private static final Pattern JOB_NUMBER = Pattern.compile("\\d{1,18}");

    /**
     * The jobs whose first start, real or replayed, came between two distances from a restart.
     *
     * @param near the share that the replay started within {@link #NEAR} of the real start
     * @param early the share that it started sooner than that
     */
    record Band(long from, long until, int jobs, double near, double early, double medianError) {
        Json json() {
            return Json.object()
                    .put("from_s", from)
                    .put("until_s", until)
                    .put("jobs", jobs)
                    .put("share_near", near)
                    .put("share_early", early)
                    .put("median_error_s", medianError);
        }
    }

    private record Miss(long distance, long error) {}

    private Horizons() {}

    /** The bands that have jobs, nearest first. */
    static List<Band> measure(RunInputs inputs, RealJobs real, int restarts) {
        Window window = inputs.workload().window().orElseThrow();
        long length = window.counted().length();
        long horizon = Math.min(LONGEST, length / 4);
        List<Miss> misses = Replicas.run(
                        restarts,
                        inputs.site(),
                        index -> restart(inputs, real, window.from() + (length - horizon) * index / restarts, horizon))
                .stream()
                .flatMap(List::stream)
                .toList();
        List<Band> bands = new ArrayList<>();
        long from = 0;
        for (int divisor : DIVISORS) {
            band(misses, from, horizon / divisor).ifPresent(bands::add);
            from = horizon / divisor;
        }
        return bands;
    }

    private static Optional<Band> band(List<Miss> all, long from, long until) {
        List<Long> errors = all.stream()
                .filter(miss -> miss.distance >= from && miss.distance < until)
                .map(Miss::error)
                .toList();
        if (errors.isEmpty()) {
            return Optional.empty();
        }
        double jobs = errors.size();
        return Optional.of(new Band(
                from,
                until,
                errors.size(),
                (double) errors.stream()
                                .filter(error -> Math.abs(error) <= NEAR)
                                .count()
                        / jobs,
                (double) errors.stream().filter(error -> error < -NEAR).count() / jobs,
                Percentiles.of(errors.stream().map(Math::abs).sorted().toList(), 50)
                        .doubleValue()));
    }

    /** It runs for twice the horizon, so that an error is cut off only when it is longer than that. */
    private static List<Miss> restart(RunInputs inputs, RealJobs real, long at, long horizon) {
        Window whole = inputs.workload().window().orElseThrow();
        long stop = Math.min(whole.stop(), at + 2 * horizon);
        long since = Math.max(whole.since(), RecentPast.since(inputs.site(), at));
        Site site = since > whole.since() ? StartingUsage.withUsage(inputs.site(), Map.of()) : inputs.site();
        List<WorkloadEvent> events = around(real.workload(), since, at, stop);
        if (events.isEmpty()) {
            return List.of();
        }
        Workload part =
                Workload.of(events::stream, real.workload().origin(), Optional.of(new Window(since, at, stop, stop)));
        RealJobs.Starts starts =
                real.replay(inputs.withSite(site).withWorkload(part).simulation());
        List<Miss> misses = new ArrayList<>();
        real.comparable().forEach(position -> {
            JobRecord job = real.records().get(position);
            long replayed = Math.min(starts.start(position), stop);
            long first = Math.min(job.start(), replayed);
            if (job.start() > at
                    && first < Math.min(at + horizon, stop)
                    && !starts.wasRefused(position)
                    && Math.max(job.waitSeconds(), starts.waitOf(position)) >= LEAST_WAIT) {
                misses.add(new Miss(first - at, replayed - Math.min(job.start(), stop)));
            }
        });
        return misses;
    }

    /** The jobs that matter to a restart: those that were not over by {@code since}, and those that they wait for. */
    private static List<WorkloadEvent> around(Workload workload, long since, long at, long stop) {
        long origin = workload.origin().orElse(0);
        List<Submission> jobs;
        try (Stream<Submission> all = JobEvents.submissions(workload)) {
            jobs = all.takeWhile(job -> origin + job.time() <= stop).toList();
        }
        Predicate<Submission> placed =
                job -> job.recorded().filter(run -> origin + run.start() <= at).isPresent();
        Predicate<Submission> recent = job -> origin
                        + job.recorded()
                                .map(Submission.Recorded::end)
                                .orElse(job.time() + job.cancelAfter().orElse(stop))
                >= since;
        Set<Long> awaited = jobs.stream()
                .filter(recent.and(placed.negate()))
                .flatMap(job -> JOB_NUMBER.matcher(job.request().dependency()).results())
                .map(number -> Long.valueOf(number.group()))
                .collect(Collectors.toSet());
        return jobs.stream()
                .filter(recent.or(job -> awaited.contains(job.label()) || awaited.contains(job.arrayJob())))
                .<WorkloadEvent>map(job -> job.request().dependency().isEmpty()
                                || (recent.test(job) && !placed.test(job))
                        ? job
                        : JobEvents.withRequests(
                                job,
                                request -> request.toBuilder().dependency("").build()))
                .toList();
    }
}
