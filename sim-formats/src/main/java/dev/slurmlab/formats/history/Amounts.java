package dev.slurmlab.formats.history;

import com.google.common.base.Splitter;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.internal.rows.SpreadsheetDurations;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The spellings of durations, counts and memory in an export. */
public final class Amounts {
    /** Old releases print a per-CPU amount with this bit set, and call it per node. */
    private static final long PER_CPU_BIT = 1L << 31;

    /** What the accounting database holds for a limit that is unset; one more is unlimited. */
    private static final long NO_VALUE = 0xFFFFFFFEL;

    private static final Pattern DURATION = Pattern.compile("\\d{1,9}|(\\d{1,4}-)?\\d{1,6}(:\\d\\d){1,2}");

    /** Measured use, which decides nothing, and in which Slurm leaves its marks for "unknown". */
    private static final Pattern MEASURED =
            Pattern.compile("(?i)\\s*(?:energy|3|vmem|pages|(?:fs|ic)/[^=]*|gres/gpu(?:mem|util))=.*");

    private static final int MOST_TRES = 1000;

    private static final Pattern DAYS = Pattern.compile("(\\d{1,7}) days?,?(?: (.+))?");

    /** ReqMem, whose unit is {@code c} per CPU, {@code n} per node, or a space for the whole job.
     * It is reproduced if sacct would write that amount in the same way. */
    record Memory(long megabytes, char unit, boolean reproduced) {}

    private Amounts() {}

    /** Reads {@code [D-]HH:MM:SS} or {@code MM:SS} as seconds. A bare number counts in {@code unit} seconds. */
    static long seconds(String text, long unit) {
        int end = text.length();
        if (end == 8 && text.charAt(2) == ':' && text.charAt(5) == ':') {
            long hours = Numbers.digits(text, 0, 2);
            long minutes = Numbers.digits(text, 3, 5);
            long seconds = Numbers.digits(text, 6, 8);
            if ((hours | minutes | seconds) >= 0) {
                return hours * 3600 + minutes * 60 + seconds;
            }
        }
        Numbers.checkUngrouped("the duration", text);
        if (Numbers.isDecimal(text)) {
            return Math.round((double) unit * Numbers.decimal("the duration", text, 0, Numbers.MOST_SECONDS / unit));
        }
        Matcher days = DAYS.matcher(text);
        if (days.matches()) {
            return Durations.parse(days.group(1) + "-" + (days.group(2) == null ? "0" : days.group(2)));
        }
        return Durations.parse(text.indexOf('.') > 0 ? text.substring(0, text.indexOf('.')) : text);
    }

    /** As {@link #seconds}, for a cell that nothing else can check. */
    static long unchecked(String text, long unit) {
        if (SpreadsheetDurations.is(text)) {
            throw SpreadsheetDurations.ambiguous(text);
        }
        return seconds(text, unit);
    }

    /** Reads a time limit as seconds, or 0 if it is not the job's own. */
    static long limit(String text, long unit) {
        String lower = text.toLowerCase(Locale.ROOT);
        if (DateReader.isUnset(text) || lower.startsWith("partition") || lower.equals("invalid")) {
            return 0;
        }
        long number = Numbers.digits(text);
        return number == NO_VALUE ? 0 : number == NO_VALUE + 1 ? Durations.UNLIMITED : unchecked(text, unit);
    }

    /** Reads a count, which sacct may have written as {@code 1.50K}; 0 if it is unset. */
    static long count(String text) {
        long plain = Numbers.digits(text);
        if (plain >= 0 || DateReader.isUnset(text)) {
            return Math.max(0, plain);
        }
        Numbers.checkUngrouped("the count", text);
        if (text.contains("E+") || text.contains("e+")) {
            return Numbers.whole("the count", text, 0, Integer.MAX_VALUE);
        }
        int dash = text.indexOf('-');
        return Math.max(0, Tres.parseCount(dash > 0 ? text.substring(0, dash) : text));
    }

    static Memory memory(String text) {
        if (DateReader.isUnset(text) || text.endsWith("?")) {
            return new Memory(0, ' ', false);
        }
        Numbers.checkUngrouped("the size", text);
        char last = text.charAt(text.length() - 1);
        boolean suffixed = last == 'c' || last == 'n';
        long megabytes = Math.max(0, Tres.parseMegabytes(suffixed ? text.substring(0, text.length() - 1) : text));
        if (suffixed && megabytes >= PER_CPU_BIT) {
            return new Memory(megabytes % PER_CPU_BIT, 'c', false);
        }
        return new Memory(
                megabytes, suffixed ? last : ' ', megabytes > 0 && text.equals(Tres.formatMegabytes(megabytes)));
    }

    /** Reads a TRES list, in which the database's own dumps number the four built-in kinds. */
    static Tres tres(String text) {
        if (DateReader.isUnset(text)) {
            return Tres.NONE;
        }
        List<String> items = Splitter.on(',').limit(MOST_TRES + 1).splitToList(text);
        if (items.size() > MOST_TRES) {
            throw new InputException("the list is past the limit of 1,000 TRES", "check the columns");
        }
        Tres parsed = readable(text, items);
        List<String> numbered = List.of("", Tres.CPU, Tres.MEM, "energy", Tres.NODE, Tres.BILLING);
        for (int id = 1; id < numbered.size(); id++) {
            if (parsed.has(Integer.toString(id))) {
                parsed = parsed.with(numbered.get(id), parsed.get(Integer.toString(id)))
                        .with(Integer.toString(id), -1);
            }
        }
        return withUntyped(Tres.NONE.merge(parsed));
    }

    private static Tres readable(String text, List<String> items) {
        try {
            return Tres.parse(text);
        } catch (InputException e) {
            return Tres.parse(
                    items.stream().filter(MEASURED.asMatchPredicate().negate()).collect(Collectors.joining(",")));
        }
    }

    /** A site may track gres/gpu:a100 and not gres/gpu, under which GPUs are counted. */
    private static Tres withUntyped(Tres listed) {
        Tres all = listed;
        for (String name : listed.names()) {
            String untyped = name.substring(0, Math.max(0, name.indexOf(':')));
            if (untyped.startsWith("gres/") && !listed.has(untyped)) {
                all = all.with(untyped, Math.min(Integer.MAX_VALUE, all.get(untyped) + listed.get(name)));
            }
        }
        return all;
    }

    /** The seconds that a job had run when its row was written; 0 for an unfinished one whose row does not say. */
    public static long elapsed(JobRecord job) {
        String text = elapsedText(job);
        if (!text.isEmpty()) {
            return Math.min(Numbers.MOST_SECONDS, seconds(text, 1));
        }
        return Math.max(0, job.elapsed(job.start()) - (job.suspensions().isEmpty() ? suspended(job) : 0));
    }

    private static String elapsedText(JobRecord job) {
        Map<String, String> kept = job.columns();
        String text = kept.getOrDefault(Column.ELAPSED_RAW.title, kept.getOrDefault(Column.ELAPSED.title, ""));
        return text.equals("INVALID") ? "" : text;
    }

    /** The seconds for which a job was suspended: what Elapsed leaves of End - Start, or else what its row says. */
    public static long suspended(JobRecord job) {
        if (job.started()
                && job.state().isEnded()
                && job.end() != Times.UNKNOWN
                && !elapsedText(job).isEmpty()) {
            return Math.max(0, job.end() - job.start() - elapsed(job));
        }
        String text = job.columns().getOrDefault(Column.SUSPENDED.title, "");
        return !text.isEmpty() && DURATION.matcher(text).matches() ? seconds(text, 1) : 0;
    }
}
