package dev.slurmlab.formats.replay;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.TaskRange;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.formats.history.Amounts;
import dev.slurmlab.formats.history.Export;
import dev.slurmlab.formats.internal.accounts.ReservationLog;
import dev.slurmlab.formats.text.Excerpts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.TreeSet;
import java.util.function.LongPredicate;

/** Works out from a history's records where it is complete, and where knowledge ends. */
public final class Coverage {
    /** Jobs start and are killed up to this long after they could have. */
    private static final long SLACK = 10 * 60;

    /** If so many events were to be expected, then seeing none is no chance. */
    private static final double EXPECTED = 10;

    private final Optional<Site> site;
    private final long exportedAt;
    private final List<JobRecord> running = new ArrayList<>();

    /** Every job that was submitted before the first end, and until they are pruned some others. */
    private final List<JobRecord> early = new ArrayList<>();

    /** The finished jobs, by the number of bits in their seconds from submission to end. */
    private final long[] turnarounds = new long[Long.SIZE + 1];

    /** The ends that may lie after the last submission, and until they are pruned some others. */
    private final PriorityQueue<Long> lateEnds = new PriorityQueue<>();

    /** For each array, the tasks that have a row of their own. */
    private final Map<Long, RangeSet<Long>> ownRows = new HashMap<>();

    private int pruneAt = 1024;
    private long firstEnd = Times.NEVER;
    private long lastSubmit = Times.UNKNOWN;
    private long lastKnown = Times.UNKNOWN;
    private long previousSubmit = Times.UNKNOWN;
    private long arrivals;
    private long finished;
    private boolean anyStarted;
    private boolean anyPending;

    /** {@code exportedAt} is {@link Times#UNKNOWN} unless the export says. */
    Coverage(Optional<Site> site, long exportedAt) {
        this.exportedAt = exportedAt;
        this.site = site;
    }

    public void add(JobRecord job) {
        lastSubmit =
                job.restarts() == 0 || lastSubmit == Times.UNKNOWN ? Math.max(lastSubmit, job.submit()) : lastSubmit;
        lastKnown = Math.max(lastKnown, Math.max(job.submit(), Math.max(job.start(), job.end())));
        anyStarted |= job.started();
        if (job.displayId().indexOf('_') > 0) {
            noteTask(JobId.parse(job.displayId()));
        }
        anyPending |= job.state() == JobState.PENDING;
        arrivals += job.submit() == previousSubmit ? 0 : 1;
        previousSubmit = job.submit();
        if (isRunning(job)) {
            running.add(job);
            long seen = job.start() + Amounts.elapsed(job) + Amounts.suspended(job);
            lastKnown = seen <= overdueAt(job) ? Math.max(lastKnown, seen) : lastKnown;
        } else if (job.end() != Times.UNKNOWN && job.submit() != Times.UNKNOWN && job.started()) {
            firstEnd = Math.min(firstEnd, job.end());
            turnarounds[bits(job.end() - job.submit())]++;
            finished++;
            keepIfLate(job.end());
        }
        if (job.submit() != Times.UNKNOWN && job.submit() <= firstEnd) {
            keepEarly(job);
        }
    }

    /** Whether only the whole history can tell if the record is true, so that it must wait for {@link #bounded}. */
    public static boolean isInDoubt(JobRecord job) {
        return isRunning(job) || job.displayId().endsWith("]");
    }

    private static boolean isRunning(JobRecord job) {
        return job.started() && !job.state().isEnded();
    }

    private void noteTask(JobId id) {
        if (id.task() >= 0) {
            ownRows.computeIfAbsent(id.number(), absent -> TreeRangeSet.create())
                    .add(Range.closedOpen(id.task(), id.task() + 1));
        }
    }

    /** slurmdbd hears late that a task has left its array, so the row of the rest may still list it. */
    private JobRecord withoutOwnRows(JobRecord job) {
        JobId id = JobId.parse(job.displayId());
        RangeSet<Long> own = ownRows.get(id.number());
        String rest = own == null ? id.tasks() : withoutFirst(id.tasks(), own::contains);
        if (rest.isEmpty() || rest.equals(id.tasks())) {
            return job;
        }
        Map<String, String> columns = new LinkedHashMap<>(job.columns());
        columns.put("JobID", job.displayId());
        return job.toBuilder()
                .displayId(id.number() + "_[" + rest + "]")
                .columns(columns)
                .build();
    }

    private void keepEarly(JobRecord job) {
        early.add(job);
        if (early.size() >= pruneAt) {
            early.removeIf(one -> one.submit() > firstEnd);
            pruneAt = Math.max(pruneAt, 2 * early.size());
        }
    }

    private void keepIfLate(long end) {
        if (end > lastSubmit) {
            lateEnds.add(end);
        }
        while (!lateEnds.isEmpty() && lateEnds.element() <= lastSubmit) {
            lateEnds.remove();
        }
    }

    private static int bits(long seconds) {
        return Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, seconds));
    }

    /** The latest moment of which a record tells. */
    public long lastKnown() {
        return lastKnown;
    }

    /** The record as far as it is true: a runaway ends at its limit, and no task stands in two rows. */
    public JobRecord bounded(JobRecord job) {
        if (!isRunaway(job)) {
            return job.displayId().endsWith("]") ? withoutOwnRows(job) : job;
        }
        Map<String, String> columns = new LinkedHashMap<>(job.columns());
        // sacct still shows what was exported.
        columns.putIfAbsent("State", job.state().name());
        columns.putIfAbsent("End", "Unknown");
        return job.toBuilder()
                .state(JobState.TIMEOUT)
                .timeLimit(limit(job))
                .end(job.start() + limit(job))
                .columns(columns)
                .build();
    }

    /** Whether the job shows as running long after Slurm would have killed it: slurmdbd never heard of its end. */
    boolean isRunaway(JobRecord job) {
        return job.state() == JobState.RUNNING
                && job.started()
                && Math.max(Math.max(lastKnown, exportedAt), job.start() + Amounts.elapsed(job)) > overdueAt(job);
    }

    void warnOfRunaways(Location file, Warnings warnings) {
        List<String> ids = running.stream()
                .filter(this::isRunaway)
                .map(JobRecord::displayId)
                .toList();
        if (!ids.isEmpty()) {
            warnings.warn(
                    file,
                    (ids.size() == 1
                                    ? "job " + ids.get(0) + " is a runaway record"
                                    : ids.size() + " jobs are runaway records ("
                                            + Excerpts.brief(String.join(", ", ids)) + ")")
                            + ": RUNNING long after the time limit, where the figures end it. 'sacctmgr show runawayjobs' mends the database");
        }
    }

    private long limit(JobRecord job) {
        return job.timeLimit() > 0
                ? job.timeLimit()
                : partition(job).map(Partition::maxTime).orElse(Durations.UNLIMITED);
    }

    private long overdueAt(JobRecord job) {
        int minutes = partition(job)
                .map(Partition::options)
                .filter(options -> options.has("OverTimeLimit"))
                .or(() -> site.map(Site::settings))
                .map(settings -> settings.count("OverTimeLimit", 0))
                .orElse(0);
        return limit(job) >= Durations.UNLIMITED
                ? Times.NEVER
                : job.start() + limit(job) + Amounts.suspended(job) + 60L * minutes + SLACK;
    }

    private Optional<Partition> partition(JobRecord job) {
        return site.flatMap(known -> known.cluster().partition(job.partition()));
    }

    /** The jobs that may have run before the window's {@code since}. */
    List<JobRecord> early() {
        return early.stream()
                .filter(job -> job.submit() <= firstEnd && !isRunaway(job))
                .toList();
    }

    /** The window that an export states, or else the one that its records show. */
    public Window window(Optional<Window> stated) {
        List<JobRecord> jobs = early();
        long first = firstSubmit(jobs);
        if (stated.isPresent()) {
            return stated.get().narrowed(first, Times.NEVER);
        }
        if (!anyStarted) {
            return new Window(first, first, Times.NEVER, Times.NEVER);
        }
        long from = firstEnd <= lastSubmit && (endsExpected(jobs) > EXPECTED || waitedForNothing(jobs))
                ? firstEnd
                : Math.max(first, lastBlindStart(jobs));
        long until = Math.max(from + 1, isCutShort(from) ? lastSubmit + 1 : Math.max(lastKnown, lastSubmit + 1));
        boolean unfinished = anyPending || running.stream().anyMatch(job -> !isRunaway(job));
        return new Window(from, from, until, unfinished ? Math.max(until, lastKnown) + Export.GRACE : Times.NEVER);
    }

    /** A job that was held for ages does not show that the history reaches back so far. */
    private long firstSubmit(List<JobRecord> jobs) {
        long queued = jobs.stream()
                .filter(JobRecord::started)
                .mapToLong(job -> job.start() - job.waitSeconds())
                .min()
                .orElse(Times.UNKNOWN);
        long earliest = queued == Times.UNKNOWN ? 0 : queued - Math.max(86_400, (lastKnown - queued) / 10);
        return jobs.stream()
                .mapToLong(JobRecord::submit)
                .filter(submit -> submit >= earliest)
                .min()
                .orElse(Math.max(0, Math.min(queued == Times.UNKNOWN ? Times.NEVER : queued, lastSubmit)));
    }

    /** sacct -S leaves out what had ended by then. Had it not, so many of the first jobs would have ended sooner. */
    private double endsExpected(List<JobRecord> jobs) {
        // Jobs that came in one second tend to be alike, and count once.
        return jobs.stream()
                .filter(JobRecord::started)
                .mapToLong(JobRecord::submit)
                .distinct()
                .mapToDouble(submit -> (double) Arrays.stream(turnarounds, 0, bits(firstEnd - submit))
                                .sum()
                        / finished)
                .sum();
    }

    /** A wait that ends before any job does was for jobs that the history lacks, unless nodes came back just then. */
    private long lastBlindStart(List<JobRecord> jobs) {
        NavigableSet<Long> reliefs = site.map(Coverage::reliefs).orElseGet(TreeSet::new);
        return jobs.stream()
                .filter(job -> job.waitSeconds() > SLACK
                        && job.start() < firstEnd
                        && job.start() <= lastSubmit
                        && job.reservation().isEmpty())
                .mapToLong(JobRecord::start)
                .filter(start ->
                        reliefs.subSet(start - SLACK, true, start, true).isEmpty())
                .max()
                .orElse(Times.UNKNOWN);
    }

    /** Whether a job that outlasted the first end was already waiting when, by the history, nothing ran at all. */
    private boolean waitedForNothing(List<JobRecord> jobs) {
        List<JobRecord> started = jobs.stream().filter(JobRecord::started).toList();
        long firstStart = started.stream().mapToLong(JobRecord::start).min().orElse(Times.UNKNOWN);
        NavigableSet<Long> reliefs = site.map(Coverage::reliefs).orElseGet(TreeSet::new);
        return started.stream()
                .filter(job -> job.start() >= firstEnd && job.reservation().isEmpty())
                .anyMatch(job -> job.start() - job.waitSeconds() + SLACK < firstStart
                        && reliefs.subSet(job.start() - job.waitSeconds(), true, job.start(), true)
                                .isEmpty());
    }

    private static NavigableSet<Long> reliefs(Site site) {
        NavigableSet<Long> times = new TreeSet<>();
        for (AdminCommand command : site.commands()) {
            if (!command.options().text("State", "").matches("(?i)DOWN|DRAIN")) {
                times.add(command.time());
            }
            ReservationLog.span(command, site.zone()).ifPresent(span -> times.add(span.end()));
        }
        return times;
    }

    /** Whether a steady flow of jobs stops long before the last end, as when sacct -E leaves out later ones. */
    private boolean isCutShort(long from) {
        double rate = (double) arrivals / Math.max(1, lastSubmit - from);
        long draining = lateEnds.stream().filter(end -> end > lastSubmit).count();
        return 2 * draining < finished && arrivals > EXPECTED && rate * (double) (lastKnown - lastSubmit) > EXPECTED;
    }

    /** A list of tasks without the lowest ones, for as long as those are {@code gone}. */
    private static String withoutFirst(String tasks, LongPredicate gone) {
        int at = 0;
        for (TaskRange range : TaskRange.findAll(tasks).toList()) {
            int end = CharMatcher.noneOf("0123456789-:").indexIn(tasks + ",", at);
            OptionalLong kept = range.indices().dropWhile(gone).findFirst();
            if (kept.isPresent()) {
                return kept.getAsLong()
                        + tasks.substring(kept.getAsLong() == range.last() ? end : tasks.indexOf('-', at));
            }
            if (!tasks.startsWith(",", end)) {
                break;
            }
            at = end + 1;
        }
        return "";
    }
}
