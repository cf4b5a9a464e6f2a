package dev.slurmlab.formats.internal.history;

import dev.slurmlab.formats.internal.text.Numbers;
import java.util.function.LongPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The parts of an id such as {@code 12}, {@code 12_3}, {@code 12_[4-9%2]} or {@code 12+1}.
 *
 * @param number the leading number, or -1 if the text is no id
 * @param task the array index, or -1
 * @param tasks the indices of an array's unstarted tasks, or empty
 * @param component the place in a heterogeneous job, or -1
 */
public record JobId(long number, long task, String tasks, long component) {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9})(?::([1-9]\\d{0,8}))?)?");
    private static final JobId NONE = new JobId(-1, -1, "", -1);

    static boolean isStep(String text) {
        int dot = text.indexOf('.');
        return dot > 0 && Character.isDigit(text.charAt(0)) && !text.startsWith("...", dot);
    }

    public static JobId parse(String text) {
        int mark = Math.max(text.indexOf('_'), 0);
        mark = mark > 0 ? mark : text.indexOf('+');
        long number = Numbers.digits(text, 0, mark < 0 ? text.length() : mark);
        if (mark < 0) {
            return new JobId(number, -1, "", -1);
        }
        if (text.startsWith("_[", mark)) {
            return new JobId(number, -1, text.substring(mark + 2, text.length() - (text.endsWith("]") ? 1 : 0)), -1);
        }
        long after = Numbers.digits(text, mark + 1, text.length());
        if (after < 0) {
            return NONE;
        }
        return text.charAt(mark) == '_' ? new JobId(number, after, "", -1) : new JobId(number, -1, "", after);
    }

    public boolean isArray() {
        return task >= 0 || !tasks.isEmpty();
    }

    /** How many jobs the id stands for: one, or the tasks of its ranges. */
    public long count() {
        return Math.max(
                1,
                ranges().mapToLong(range -> 1 + Math.max(0, last(range) - first(range)) / step(range))
                        .sum());
    }

    /** The indices of the unstarted tasks. */
    public LongStream indices() {
        return ranges().flatMapToLong(range ->
                LongStream.iterate(first(range), index -> index <= last(range), index -> index + step(range)));
    }

    /** The highest index, or -1. */
    public long lastTask() {
        return ranges().mapToLong(JobId::last).max().orElse(task);
    }

    /** The list of tasks without the lowest ones, for as long as those are {@code gone}. */
    public String tasksWithoutFirst(LongPredicate gone) {
        for (Matcher range = RANGE.matcher(tasks);
                range.lookingAt();
                range.region(Math.min(tasks.length(), range.end() + 1), tasks.length())) {

            long first = first(range);
            while (first <= last(range) && gone.test(first)) {
                first += step(range);
            }
            if (first <= last(range)) {
                return first + tasks.substring(first == last(range) ? range.end() : range.end(1));
            }
            if (!tasks.startsWith(",", range.end())) {
                break;
            }
        }
        return "";
    }

    private Stream<MatchResult> ranges() {
        return tasks.isEmpty()
                ? Stream.empty()
                : RANGE.matcher(tasks.split("%", 2)[0]).results();
    }

    private static long first(MatchResult range) {
        return Long.parseLong(range.group(1));
    }

    private static long step(MatchResult range) {
        return range.group(3) == null ? 1 : Long.parseLong(range.group(3));
    }

    private static long last(MatchResult range) {
        return Long.parseLong(range.group(range.group(2) == null ? 1 : 2));
    }
}
