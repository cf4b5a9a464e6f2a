package dev.slurmlab.formats.history;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.Memo;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.internal.rows.SpreadsheetDurations;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.sbatch.KeptOptions;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.InputLimits;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Turns rows into records, keeping the text of each cell that the typed values would not reproduce. One thread only. */
final class RecordParser {
    static final String NO_NODES = "None assigned";

    /** How far Elapsed may pass End - Start, in seconds, where a spreadsheet has dropped theirs. */
    private static final int SLACK = 60;

    private static final int HOUR = 3600;
    private static final int DAY = 86_400;

    private record Resources(Tres amounts, boolean reproduced) {}

    private final ColumnLayout layout;
    private final DateReader moments;
    private final Tally tally;
    private final List<Integer> uninterpreted;
    private final Memo<String> strings = Memo.strings();

    private final Memo<Amounts.Memory> memories = new Memo<>(Amounts::memory);
    private final Memo<Optional<JobState>> states = new Memo<>(RecordParser::stateOf);
    private final Memo<Long> limits = new Memo<>(text -> Amounts.limit(text, 60));
    private final Memo<Resources> resources = new Memo<>(text -> {
        Tres amounts = Amounts.tres(text);
        return new Resources(amounts, amounts.toString().equals(text));
    });

    private Row row = new Row(List.of(), Location.NONE);
    private Map<String, String> kept = Map.of();
    private Column reading = Column.JOB_ID;

    RecordParser(ColumnLayout layout, DateReader moments, Tally tally) {
        this.layout = layout;
        this.moments = moments;
        this.tally = tally;
        Set<Column> asText = EnumSet.of(Column.CLUSTER, Column.DERIVED_EXIT_CODE, Column.NTASKS, Column.REQ_GRES);
        asText.addAll(EnumSet.range(Column.LICENSES, Column.WCKEY_ID));
        asText.add(Column.FLAGS);
        asText.remove(Column.CONSTRAINTS);
        asText.remove(Column.SUBMIT_LINE);
        this.uninterpreted = IntStream.range(0, layout.names().size())
                .filter(index -> {
                    String name = layout.names().get(index);
                    return Column.isKept(name) && (Column.named(name) == null || asText.contains(Column.named(name)));
                })
                .boxed()
                .toList();
    }

    /** The name of the column that was being read when {@link #parse} failed. */
    String failedColumn() {
        return reading.title;
    }

    JobRecord parse(Row next, String displayId, Repeats.Verdict verdict) {
        row = next.cut();
        while (true) {
            try {
                return record(displayId, verdict);
            } catch (InputException e) {
                if (!e.location().equals(Location.NONE) || !isSpare(reading)) {
                    throw e;
                }
                tally.guess(
                        row.location(), reading.title + " cannot be read", "the row is read from its other columns");
                replace(reading, "");
            }
        }
    }

    /** Whether the cell plays no part, or another says the same. */
    private boolean isSpare(Column column) {
        return !text(column).isEmpty()
                && switch (column) {
                    case RESTARTS -> true;
                    case ELAPSED, ELAPSED_RAW ->
                        !DateReader.isUnset(text(Column.START)) && !DateReader.isUnset(text(Column.END));
                    case SUSPENDED ->
                        !text(Column.ELAPSED).isEmpty()
                                || !text(Column.ELAPSED_RAW).isEmpty();
                    case TIME_LIMIT_RAW -> !text(Column.TIME_LIMIT).isEmpty();
                    case NCPUS, ALLOC_CPUS -> text(Column.ALLOC_TRES).contains("cpu=");
                    case NNODES, ALLOC_NODES -> text(Column.ALLOC_TRES).contains("node=");
                    case REQ_CPUS -> text(Column.REQ_TRES).contains("cpu=");
                    case REQ_NODES -> text(Column.REQ_TRES).contains("node=");
                    case REQ_MEM -> text(Column.REQ_TRES).contains("mem=");
                    default -> false;
                };
    }

    private JobRecord record(String displayId, Repeats.Verdict verdict) {
        kept = new LinkedHashMap<>();
        JobRecord.Builder job = identity(displayId);
        JobState state = state();
        boolean started = times(job, state);
        outcome(job, state);
        resources(job, started);
        for (int index : uninterpreted) {
            String text = row.cells().get(index);
            if (!text.isEmpty()) {
                kept.put(layout.names().get(index), text);
            }
        }
        String options = KeptOptions.of(cell(Column.SUBMIT_LINE));
        if (!options.isEmpty()) {
            kept.put(Column.SUBMIT_LINE.title, options);
        }
        long restarts = Math.max(verdict.restarts(), Math.min(Integer.MAX_VALUE, count(Column.RESTARTS)));
        return job.restarts((int) restarts)
                .requeued(verdict.requeued())
                .columns(kept)
                .build();
    }

    private JobRecord.Builder identity(String displayId) {
        long raw = Numbers.digits(cell(Column.JOB_ID_RAW));
        long number = raw >= 0 ? raw : JobId.parse(displayId).number();
        if (number < 0) {
            reading = Column.JOB_ID;
            throw new InputException(Excerpts.quote(displayId) + " is not a job id", "check the columns and delimiter");
        }
        int name = layout.index(Column.JOB_NAME);
        String nodes = cell(Column.NODE_LIST);
        return JobRecord.builder(number)
                .displayId(displayId)
                .label(number)
                .name(name < 0 ? "" : row.cells().get(name))
                .user(word(Column.USER))
                .uid(ownerId(Column.UID))
                .group(word(Column.GROUP))
                .gid(ownerId(Column.GID))
                .account(word(Column.ACCOUNT))
                .partition(word(Column.PARTITION))
                .qos(word(Column.QOS))
                .reservation(word(Column.RESERVATION))
                .constraints(word(Column.CONSTRAINTS))
                .nodeList(nodes.equalsIgnoreCase(NO_NODES) ? "" : nodes);
    }

    private long ownerId(Column column) {
        long id = Numbers.digits(cell(column));
        keepIf(column, id < 0);
        return id;
    }

    /** Returns whether the job ran. */
    private boolean times(JobRecord.Builder job, JobState state) {
        long submit = moment(Column.SUBMIT, 0);
        long eligible = moment(Column.ELIGIBLE, submit);
        long start = moment(Column.START, Math.max(submit, eligible));
        boolean rewritten = text(Column.ELAPSED_RAW).isEmpty() && SpreadsheetDurations.is(text(Column.ELAPSED));
        long elapsed = rewritten ? -1 : elapsed();
        long end = moment(Column.END, Math.max(submit, start + Math.max(0, elapsed)));
        long suspended = suspended();
        long span = start == Times.UNKNOWN || end == Times.UNKNOWN ? -1 : end - start;
        if (rewritten || (span >= DAY && Numbers.digits(text(Column.ELAPSED)) == span / DAY && span % DAY == 0)) {
            elapsed = restoredElapsed(rewritten, span < 0 ? -1 : span - suspended);
        }
        if (end == Times.UNKNOWN && start != Times.UNKNOWN && state.isEnded() && elapsed >= 0) {
            keepIf(Column.END, true);
            end = start + elapsed;
        }
        if (start != Times.UNKNOWN && neverRan(state, start, end)) {
            keepAsDate(Column.START, start);
            start = Times.UNKNOWN;
        } else if (start == Times.UNKNOWN) {
            keepIf(Column.START, !cell(Column.START).equals("0"));
        }
        if (start != Times.UNKNOWN && end != Times.UNKNOWN && end < start) {
            reading = Column.END;
            throw new InputException("the job ends before it starts", "check TZ, and the order of the columns");
        }
        if (start != Times.UNKNOWN && state.isEnded() && span >= 0 && elapsed > span + SLACK) {
            checkLongElapsed(elapsed, span);
            keepAsDate(Column.END, end);
            end = start + elapsed + suspended;
        }
        long reproduced = start == Times.UNKNOWN ? 0 : end == Times.UNKNOWN ? -1 : end - start;
        keepIf(Column.ELAPSED, elapsed != reproduced);
        keepIf(Column.ELAPSED_RAW, elapsed != reproduced);
        keepIf(Column.SUSPENDED, !cell(Column.SUSPENDED).equals("00:00:00"));
        checkLimitInDays(Math.max(elapsed, span - suspended), state);
        job.submit(submit).eligible(eligible).start(start).end(end).timeLimit(timeLimit());
        return start != Times.UNKNOWN || (!layout.has(Column.START) && elapsed > 0);
    }

    /** Old releases give a job that was cancelled while pending a start, at its end. */
    private boolean neverRan(JobState state, long start, long end) {
        boolean noNodes = layout.has(Column.NODE_LIST)
                ? cell(Column.NODE_LIST).isEmpty() || cell(Column.NODE_LIST).regionMatches(true, 0, NO_NODES, 0, 6)
                : state == JobState.CANCELLED;
        return state == JobState.PENDING || (start == end && noNodes && state != JobState.COMPLETED);
    }

    private long elapsed() {
        String raw = cell(Column.ELAPSED_RAW);
        String text = raw.isEmpty() ? cell(Column.ELAPSED) : raw;
        return text.isEmpty() || text.equals("INVALID") ? -1 : Math.min(Numbers.MOST_SECONDS, Amounts.seconds(text, 1));
    }

    private long suspended() {
        String text = cell(Column.SUSPENDED);
        boolean none =
                text.equals("00:00:00") || text.equals("INVALID") || DateReader.isUnset(text) || text.matches("[0:.]+");
        return none ? 0 : Amounts.unchecked(text, 1);
    }

    /** Puts back the Elapsed that a spreadsheet rewrote. {@code ran} is what Start and End say, or negative. */
    private long restoredElapsed(boolean inDoubt, long ran) {
        String text = cell(Column.ELAPSED);
        boolean zero = text.matches("[0:.]+") && ran < 0;
        if (inDoubt && !zero && (ran < 0 || !SpreadsheetDurations.canMean(text, ran))) {
            InputException fault = SpreadsheetDurations.ambiguous(text);
            reading = ran < 0 ? Column.ELAPSED : Column.END;
            throw ran < 0
                    ? fault
                    : new InputException(
                            "Elapsed " + fault.problem() + ", and neither fits End - Start", fault.remedy());
        }
        replace(Column.ELAPSED, Durations.format(Math.max(0, ran)));
        return Math.max(0, ran);
    }

    /** No job runs for longer than from its start to its end, unless the clocks were put back or its end is unknown. */
    private void checkLongElapsed(long elapsed, long span) {
        if (span > 0 && Math.abs(elapsed - span - HOUR) > SLACK) {
            reading = Column.END;
            throw new InputException(
                    "it is " + Durations.format(span) + " after Start, but Elapsed is " + Durations.format(elapsed),
                    "use the export as sacct wrote it");
        }
        tally.guess(
                row.location(),
                span == 0
                        ? "End equals Start, though time has elapsed"
                        : "Elapsed is an hour longer than End - Start, so TZ may not be the cluster's",
                "the job ends Elapsed after its start");
    }

    /** A spreadsheet saves a limit of one day as 1, which in TimelimitRaw is a minute. */
    private void checkLimitInDays(long ran, JobState state) {
        long number = text(Column.TIME_LIMIT_RAW).isEmpty() ? Numbers.digits(cell(Column.TIME_LIMIT)) : -1;
        if (state.isEnded()
                && number > 0
                && number <= 365
                && ran > 10 * 60 * number + HOUR
                && ran <= DAY * number + HOUR) {
            throw new InputException(
                    "the job ran for far more than " + number
                            + " minutes, so this may be days, as a spreadsheet saves a duration",
                    "save durations as [h]:mm:ss, or name a column of minutes TimelimitRaw");
        }
    }

    private long timeLimit() {
        String raw = cell(Column.TIME_LIMIT_RAW);
        long limit = limits.get(raw.isEmpty() ? cell(Column.TIME_LIMIT) : raw);
        keepIf(Column.TIME_LIMIT_RAW, limit == 0);
        keepIf(Column.TIME_LIMIT, limit == 0);
        return limit == 0 ? Amounts.limit(cell(Column.TIME_LIMIT_SECONDS), 1) : limit;
    }

    private long moment(Column column, long expected) {
        String text = cell(column);
        long moment = moments.parse(text, expected, row.location());
        InputLimits.checkDate(moment);
        keepIf(column, moment == Times.UNKNOWN && text.equals("None"));
        return moment;
    }

    private JobState state() {
        String text = cell(Column.STATE);
        Optional<JobState> state = states.get(text);
        keepIf(Column.STATE, state.isEmpty() || !state.get().name().equals(text));
        if (state.isPresent()) {
            return state.get();
        }
        if (!text.isEmpty()) {
            tally.guess(row.location(), "unknown state " + Excerpts.quote(text), "it is judged by the job's times");
        }
        boolean ended = !layout.has(Column.END) || !DateReader.isUnset(cell(Column.END));
        if (layout.has(Column.START) && DateReader.isUnset(cell(Column.START))) {
            return ended ? JobState.CANCELLED : JobState.PENDING;
        }
        return ended ? JobState.COMPLETED : JobState.RUNNING;
    }

    private static Optional<JobState> stateOf(String text) {
        String name = text.split("[ ,]", 2)[0].toUpperCase(Locale.ROOT);
        if (name.length() > 3 && name.endsWith("+")) {
            String beginning = name.substring(0, name.length() - 1);
            return Arrays.stream(JobState.values())
                    .filter(state -> state.name().startsWith(beginning))
                    .findFirst();
        }
        return JobState.parse(name.replace("CANCELED", "CANCELLED"));
    }

    private void outcome(JobRecord.Builder job, JobState state) {
        String exit = cell(Column.EXIT_CODE);
        int colon = exit.indexOf(':');
        long code = Numbers.digits(exit, 0, colon < 0 ? exit.length() : colon);
        long signal = colon < 0 ? -1 : Numbers.digits(exit, colon + 1, exit.length());
        keepIf(Column.EXIT_CODE, code < 0 || signal < 0 || Math.max(code, signal) > Integer.MAX_VALUE);
        long priority = Numbers.digits(cell(Column.PRIORITY));
        keepIf(Column.PRIORITY, priority < 0);
        job.state(state)
                .exitCode(Math.max(0, (int) code))
                .signal(Math.max(0, (int) signal))
                .reason(word(Column.REASON))
                .priority(Math.max(0, priority))
                .startedBy(startedBy(cell(Column.FLAGS)));
    }

    private static JobRecord.StartedBy startedBy(String flags) {
        if (flags.contains("SchedBack")) {
            return JobRecord.StartedBy.BACKFILL;
        } else if (flags.contains("SchedMain")) {
            return JobRecord.StartedBy.MAIN;
        }
        return flags.contains("SchedSub") ? JobRecord.StartedBy.SUBMIT : JobRecord.StartedBy.UNKNOWN;
    }

    /** Fills in the TRES lists from the older columns, where an export lacks them. */
    private void resources(JobRecord.Builder job, boolean started) {
        long cpus = Math.max(count(Column.NCPUS), count(Column.ALLOC_CPUS));
        long nodes = Math.max(count(Column.NNODES), count(Column.ALLOC_NODES));
        Tres asked = tres(Column.REQ_TRES);
        Tres given = tres(Column.ALLOC_TRES);
        Tres requested = fill(fill(asked, Tres.CPU, count(Column.REQ_CPUS)), Tres.NODE, count(Column.REQ_NODES));
        requested = fill(requested, Tres.CPU, cpus > 0 ? cpus : given.get(Tres.CPU));
        requested = fill(requested, Tres.NODE, nodes > 0 ? nodes : given.get(Tres.NODE));
        requested = fill(requested, Tres.GPU, count(Column.REQ_GPUS));
        Amounts.Memory memory = memories.get(cell(Column.REQ_MEM));
        long times = memory.unit() == ' ' ? 1 : requested.get(memory.unit() == 'c' ? Tres.CPU : Tres.NODE);
        requested =
                fill(requested, Tres.MEM, com.google.common.math.LongMath.saturatedMultiply(memory.megabytes(), times));
        Tres allocated = started ? fill(fill(given, Tres.CPU, cpus), Tres.NODE, nodes) : Tres.NONE;
        requested = fill(requested, Tres.GPU, gpusPerNode() * Math.max(1, requested.get(Tres.NODE)));
        if (started && given.isEmpty()) {
            allocated = requested.merge(allocated);
        }
        if (started) {
            allocated = fill(allocated, Tres.GPU, requested.get(Tres.GPU));
            requested = withGresAsGiven(requested, given);
        }
        keepIf(Column.REQ_TRES, !requested.equals(asked));
        keepIf(Column.ALLOC_TRES, !allocated.equals(given));
        keepIf(Column.REQ_MEM, !memory.reproduced() || memory.megabytes() != requested.get(Tres.MEM));
        keepCount(Column.REQ_CPUS, requested.get(Tres.CPU));
        keepCount(Column.REQ_NODES, requested.get(Tres.NODE));
        keepCount(Column.NCPUS, started ? allocated.get(Tres.CPU) : -2);
        keepCount(Column.ALLOC_CPUS, started ? allocated.get(Tres.CPU) : -2);
        keepCount(Column.NNODES, started ? allocated.get(Tres.NODE) : -2);
        keepCount(Column.ALLOC_NODES, started ? allocated.get(Tres.NODE) : -2);
        job.requested(requested).allocated(allocated);
    }

    /** Releases before 20.11 have GRES in a column of their own. */
    private long gpusPerNode() {
        String text = cell(Column.REQ_GRES);
        return !text.contains("gpu") || text(Column.REQ_TRES).contains(Tres.GPU)
                ? 0
                : RequestRecovery.perNode(text).stream()
                        .filter(gres -> gres.name().equals("gpu"))
                        .mapToLong(gres -> Math.min(Integer.MAX_VALUE, gres.count()))
                        .sum();
    }

    private static Tres withGresAsGiven(Tres requested, Tres given) {
        if (!given.has(Tres.GPU) || !RequestRecovery.omitsGres(requested, given)) {
            return requested;
        }
        Tres all = requested;
        for (String name : given.names()) {
            all = name.startsWith("gres/") ? fill(all, name, given.get(name)) : all;
        }
        return all;
    }

    private static Tres fill(Tres tres, String name, long amount) {
        return amount == 0 || tres.has(name) ? tres : tres.with(name, amount);
    }

    private Tres tres(Column column) {
        String text = cell(column);
        if (layout.isFixedWidth() && text.endsWith("+")) {
            keepIf(column, true);
            return Tres.NONE;
        }
        Resources parsed = resources.get(text);
        keepIf(column, !parsed.reproduced());
        return parsed.amounts();
    }

    private long count(Column column) {
        return Amounts.count(cell(column));
    }

    private String word(Column column) {
        return strings.get(cell(column));
    }

    private String cell(Column column) {
        reading = column;
        return text(column);
    }

    private String text(Column column) {
        return row.cell(layout.index(column));
    }

    private void replace(Column column, String text) {
        row.cells().set(layout.index(column), text);
    }

    private void keepCount(Column column, long reproduced) {
        keepIf(column, Numbers.digits(cell(column)) != reproduced);
    }

    private void keepAsDate(Column column, long moment) {
        kept.put(column.title, moments.format(moment));
    }

    private void keepIf(Column column, boolean differs) {
        if (differs && !cell(column).isEmpty()) {
            kept.put(column.title, word(column));
        }
    }
}
