package dev.slurmlab.api;

import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One item of a list of array indices such as {@code 1,4-10:2%3}. It has no index if {@code last} is below {@code first}. */
public record TaskRange(int first, int last, int step) {
    /** Slurm's own ceiling on MaxArraySize. */
    public static final int MOST_TASKS = 4_000_001;

    private static final Pattern FORM = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9})(?::(?!0+\\b)(\\d{1,9}))?)?");

    /** Reads exactly one item, such as {@code 7} or {@code 4-10:2}; empty if it is anything else or its step is 0. */
    public static Optional<TaskRange> parse(String item) {
        Matcher form = FORM.matcher(item);
        return form.matches() ? Optional.of(of(form)) : Optional.empty();
    }

    /** The items that can be made out before any {@code %}, even if sacct has cut the list short. */
    public static Stream<TaskRange> findAll(String list) {
        return list.isEmpty()
                ? Stream.empty()
                : FORM.matcher(list.split("%", 2)[0]).results().map(TaskRange::of);
    }

    private static TaskRange of(MatchResult form) {
        return new TaskRange(
                Integer.parseInt(form.group(1)),
                Integer.parseInt(form.group(form.group(2) == null ? 1 : 2)),
                form.group(3) == null ? 1 : Integer.parseInt(form.group(3)));
    }

    public boolean contains(long index) {
        return index >= first && index <= last && (index - first) % step == 0;
    }

    public LongStream indices() {
        return LongStream.iterate(first, index -> index <= last, index -> index + step);
    }
}
