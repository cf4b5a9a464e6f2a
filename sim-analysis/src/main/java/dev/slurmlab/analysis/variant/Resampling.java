package dev.slurmlab.analysis.variant;

import com.google.common.collect.Sets;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.inspect.run.JobEvents;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Makes other workloads like a given one, by drawing from its window with replacement. What lies outside the window
 * stays, and so do commands on nodes, partitions and reservations. It holds the workload in memory.
 */
public enum Resampling {
    NONE,
    /** Each whole week is filled with the jobs of one drawn at random. */
    WEEKS,
    /** As many users are drawn as there are. One who is drawn again submits the same jobs at another time too. */
    USERS;

    private static final long DAY = 86_400;
    private static final long WEEK = 7 * DAY;

    public static Resampling parse(Setting setting) {
        return Stream.of(values())
                .filter(one -> one.name().equalsIgnoreCase(setting.value()))
                .findFirst()
                .orElseThrow(() -> setting.invalid("cannot be resampled", "write weeks, users or none"));
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Refuses a workload that is too short, and warns of what the copies of its jobs lose. */
    public void check(Workload workload, Warnings warnings) {
        if (this == NONE) {
            return;
        }
        List<WorkloadEvent> all = JobEvents.all(workload);
        TimeSpan span = span(workload, all);
        long tied = all.stream()
                .filter(event -> span.contains(event.time())
                        && (isOnJobs(event) || (event instanceof Submission job && isTied(job))))
                .count();
        if (tied > 0) {
            warnings.warn(
                    Location.of("--resample"),
                    "resampled jobs lose their dependencies, holds, begin dates, deadlines and commands; "
                            + Figures.count(tied, "event") + " of the workload had some");
        }
    }

    /** Whether a {@link #copy} would lose something. */
    public static boolean isTied(Submission job) {
        JobRequest copy = copy(job, 0).request();
        return !copy.toBuilder().array(job.request().array()).build().equals(job.request());
    }

    /** The time from which jobs are drawn. */
    private TimeSpan span(Workload workload, List<WorkloadEvent> events) {
        return this == WEEKS ? wholeWeeks(window(workload, events)) : window(workload, events);
    }

    public Workload apply(Workload original, long seed) {
        if (this == NONE) {
            return original;
        }
        List<WorkloadEvent> all = JobEvents.all(original);
        TimeSpan span = span(original, all);
        List<WorkloadEvent> made = new ArrayList<>();
        Map<String, List<Submission>> lots = new TreeMap<>();
        for (WorkloadEvent event : all) {
            if (span.contains(event.time()) && event instanceof Submission job) {
                String lot = this == WEEKS
                        ? Long.toString((job.time() - span.start()) / WEEK)
                        : job.request().user();
                lots.computeIfAbsent(lot, absent -> new ArrayList<>()).add(job);
            } else if (!span.contains(event.time()) || !isOnJobs(event)) {
                made.add(event instanceof Submission job && job.time() >= span.end() ? copy(job, 0) : event);
            }
        }
        SplittableRandom random = new SplittableRandom(seed).split();
        if (this == WEEKS) {
            drawWeeks(lots, span.length() / WEEK, random, made);
        } else {
            drawUsers(List.copyOf(lots.values()), span, random, made);
        }
        return original.withEvents(Workload.of(made)::events);
    }

    private static void drawWeeks(
            Map<String, List<Submission>> weeks, long count, SplittableRandom random, List<WorkloadEvent> made) {
        for (long slot = 0; slot < count; slot++) {
            long drawn = random.nextLong(count);
            for (Submission job : weeks.getOrDefault(Long.toString(drawn), List.of())) {
                made.add(copy(job, (slot - drawn) * WEEK));
            }
        }
    }

    private static void drawUsers(
            List<List<Submission>> users, TimeSpan span, SplittableRandom random, List<WorkloadEvent> made) {
        // Whole weeks or days keep a user's rhythm.
        long period = span.length() >= 2 * WEEK ? WEEK : span.length() >= 2 * DAY ? DAY : 1;
        long periods = (span.length() + period - 1) / period;
        Set<Integer> seen = new HashSet<>();
        for (int i = 0; i < users.size(); i++) {
            int drawn = random.nextInt(users.size());
            long lag = seen.add(drawn) ? 0 : period * random.nextLong(periods);
            for (Submission job : users.get(drawn)) {
                long time = span.start() + (job.time() - span.start() + lag) % (periods * period);
                made.add(copy(job, span.contains(time) ? time - job.time() : 0));
            }
        }
    }

    /** The command that would have released a held job is gone. */
    public static Submission copy(Submission original, long lag) {
        Submission job = JobEvents.again(original, lag);
        Set<JobRequest.Flag> flags = Sets.difference(job.request().flags(), Set.of(JobRequest.Flag.HOLD));
        return job.toBuilder()
                .request(job.request().toBuilder().flags(flags).build())
                .build();
    }

    private static boolean isOnJobs(WorkloadEvent event) {
        return event instanceof AdminCommand command && command.verb().compareTo(AdminCommand.Verb.UPDATE_JOB) <= 0;
    }

    /** In the times of the events. */
    private static TimeSpan window(Workload workload, List<WorkloadEvent> events) {
        LongSummaryStatistics times = events.stream()
                .filter(Submission.class::isInstance)
                .mapToLong(WorkloadEvent::time)
                .summaryStatistics();
        if (times.getCount() == 0) {
            return new TimeSpan(0, 0);
        }
        long origin = workload.origin().orElse(0);
        long start = workload.window().map(window -> window.from() - origin).orElse(times.getMin());
        long end = workload.window()
                .filter(window -> window.until() < Times.NEVER)
                .map(window -> window.until() - origin)
                .orElse(times.getMax() + 1);
        return new TimeSpan(start, Math.max(start, end));
    }

    private static TimeSpan wholeWeeks(TimeSpan window) {
        if (window.length() < 2 * WEEK) {
            throw new InputException(
                    "the jobs arrive over " + Figures.duration((double) window.length())
                            + ", which is too short to resample weeks",
                    "use two weeks or more, or --resample users");
        }
        return new TimeSpan(window.start(), window.end() - window.length() % WEEK);
    }
}
