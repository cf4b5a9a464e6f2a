package dev.slurmlab.inspect.timeline;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Csv;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.inspect.printing.TimeFormat;
import dev.slurmlab.store.query.Database;
import dev.slurmlab.store.query.JobQuery;
import dev.slurmlab.store.query.Phase;
import java.io.Writer;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Counts the jobs and resources in each phase at regular moments. It sweeps the records once, in submit order, and
 * remembers only the changes still to come, so that memory follows the queue and not the run.
 */
public final class Timeline {
    /** What the counts may be split by. */
    public enum Grouping {
        PARTITION,
        ACCOUNT,
        QOS,
        USER;

        String of(JobRecord job) {
            return switch (this) {
                case PARTITION -> job.partition();
                case ACCOUNT -> job.account();
                case QOS -> job.qos();
                case USER -> job.user();
            };
        }
    }

    private static final List<Phase> PHASES = List.of(Phase.PENDING, Phase.RUNNING, Phase.SUSPENDED, Phase.INELIGIBLE);
    private static final List<String> MEASURES = List.of("jobs", "cpus", "nodes", "mem_mb", "gpus");
    private static final List<String> RESOURCES = List.of(Tres.CPU, Tres.NODE, Tres.MEM, Tres.GPU);
    private static final long MOST_ROWS = 50_000_000;
    private static final int WIDTH = PHASES.size() * MEASURES.size();

    @SuppressWarnings("ArrayRecordComponent") // The counts are shared on purpose.
    private record Change(long time, long[] counts, Phase phase, Tres amounts, long jobs) {}

    private final Optional<Grouping> grouping;
    private final long step;
    private final ZoneId zone;
    private final Map<String, long[]> groups = new TreeMap<>();
    private final PriorityQueue<Change> changes = new PriorityQueue<>(Comparator.comparingLong(Change::time));
    private long next;

    /** {@code step} is in seconds. */
    public Timeline(Optional<Grouping> grouping, long step, ZoneId zone) {
        this.grouping = grouping;
        this.step = step;
        this.zone = zone;
    }

    /** Reads {@code 90s}, {@code 15m}, {@code 1h}, {@code 1d}, {@code 1w} or one of Slurm's durations. */
    public static long parseStep(String text) {
        Matcher simple = Pattern.compile("(\\d{1,9})(s|m|min|h|d|w)").matcher(text);
        long seconds = 0;
        if (simple.matches()) {
            long[] units = {1, 60, 3600, 86_400, 604_800};
            seconds = Long.parseLong(simple.group(1))
                    * units["smhdw".indexOf(simple.group(2).charAt(0))];
        } else if (text.matches("\\d[-:\\d]*")) {
            seconds = Durations.parse(text);
        }
        if (seconds == 0) {
            throw new InputException("'" + text + "' is not a step", "write one such as 30s, 15m, 1h, 1d or 12:00:00");
        }
        return seconds;
    }

    /** Prints CSV. {@code start} and {@code end} are spelled as for sacct, and empty for the run's own. */
    public void print(Path dir, String start, String end, Writer out) {
        try (Database run = Database.open(dir)) {
            next = start.isEmpty() ? roundDown(run.began()) : Times.parsePast(start, run.ended(), zone);
            long last = end.isEmpty() ? run.ended() : Math.min(run.ended(), Times.parsePast(end, run.ended(), zone));
            if (next > last) {
                throw new InputException(
                        "the timeline would begin after it ends",
                        "the run lasts from " + Times.format(run.began(), zone) + " to "
                                + Times.format(run.ended(), zone));
            }
            JobQuery query = new JobQuery().everyRun();
            if (!start.isEmpty() || !end.isEmpty()) {
                query.present(new TimeSpan(next, last));
            }
            grouping.ifPresentOrElse(by -> run.owners().forEach(owner -> countsOf(by.of(owner))), () -> countsOf(""));
            checkRows((last - next) / step + 1);
            sweep(run.jobs(query), last, out);
        }
    }

    private void checkRows(long moments) {
        if (moments > MOST_ROWS / Math.max(1, groups.size())) {
            throw new InputException(
                    "the timeline would have " + Figures.count((double) moments * groups.size())
                            + " rows, past the limit of 50,000,000",
                    "give a longer --step, or a shorter time with -S and -E");
        }
    }

    private void sweep(Stream<JobRecord> jobs, long last, Writer out) {
        try (Csv csv = new Csv(out)) {
            csv.row(header());
            jobs.forEach(job -> {
                printUntil(Math.min(job.submit() - 1, last), csv);
                add(job);
            });
            printUntil(last, csv);
        }
    }

    // So that hourly rows fall on the hour, and daily ones on midnight.
    private long roundDown(long time) {
        return Math.max(0, TimeFormat.roundDown(time, Math.min(step, 86_400), zone));
    }

    private List<String> header() {
        List<String> header = new ArrayList<>(List.of("time"));
        grouping.ifPresent(by -> header.add(by.name().toLowerCase(Locale.ROOT)));
        for (Phase phase : PHASES) {
            MEASURES.forEach(measure -> header.add(phase.name().toLowerCase(Locale.ROOT) + "_" + measure));
        }
        return header;
    }

    private long[] countsOf(String group) {
        return groups.computeIfAbsent(group, name -> new long[WIDTH]);
    }

    private void add(JobRecord job) {
        long[] counts = countsOf(grouping.map(by -> by.of(job)).orElse(""));
        long end = job.end() == Times.UNKNOWN ? Times.NEVER : job.end();
        long leftQueue = job.started() ? job.start() : end;
        long eligible = job.eligible() == Times.UNKNOWN ? leftQueue : Math.min(job.eligible(), leftQueue);
        // The tasks of an array that have not started share a record.
        long jobs = job.jobId().count();
        add(counts, jobs, Phase.INELIGIBLE, job.requested(), job.submit(), eligible);
        add(counts, jobs, Phase.PENDING, job.requested(), eligible, leftQueue);
        long resumed = leftQueue;
        for (TimeSpan suspension : job.suspensions()) {
            add(counts, jobs, Phase.RUNNING, job.allocated(), resumed, suspension.start());
            resumed = Math.min(suspension.end(), end);
            add(counts, jobs, Phase.SUSPENDED, job.allocated(), suspension.start(), resumed);
        }
        add(counts, jobs, Phase.RUNNING, job.allocated(), resumed, end);
    }

    private void add(long[] counts, long jobs, Phase phase, Tres amounts, long from, long to) {
        if (from != Times.UNKNOWN && from < to && to > next) {
            changes.add(new Change(from, counts, phase, amounts, jobs));
            changes.add(new Change(to, counts, phase, amounts, -jobs));
        }
    }

    private void printUntil(long time, Csv csv) {
        for (; next <= time; next += step) {
            while (!changes.isEmpty() && changes.element().time() <= next) {
                apply(changes.remove());
            }
            String moment = Times.format(next, zone);
            groups.forEach((group, counts) -> {
                List<Object> row = new ArrayList<>(grouping.isPresent() ? List.of(moment, group) : List.of(moment));
                Arrays.stream(counts).forEach(row::add);
                csv.row(row);
            });
        }
    }

    private static void apply(Change change) {
        int at = PHASES.indexOf(change.phase()) * MEASURES.size();
        change.counts()[at] += change.jobs();
        for (String resource : RESOURCES) {
            change.counts()[++at] += change.jobs() * change.amounts().get(resource);
        }
    }
}
