package dev.slurmlab.inspect.internal.moment;

import com.google.common.base.Splitter;
import dev.slurmlab.api.HostList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** Lists of array indices as squeue prints them, such as {@code 1,4-10:2%3}. */
public final class TaskRanges {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,7})(?:-(\\d{1,7})(?::([1-9]\\d{0,6}))?)?");

    private TaskRanges() {}

    /** The indices, without any item that cannot be read, as when sacct has cut a long list short. */
    public static LongStream expand(String text) {
        return Splitter.on(',')
                .splitToStream(text.replaceFirst("%.*", ""))
                .map(RANGE::matcher)
                .filter(Matcher::matches)
                .flatMapToLong(range -> {
                    long low = Long.parseLong(range.group(1));
                    long high = range.group(2) == null ? low : Long.parseLong(range.group(2));
                    long step = range.group(3) == null ? 1 : Long.parseLong(range.group(3));
                    return LongStream.iterate(low, index -> index <= high, index -> index + step);
                });
    }

    static String compress(List<Long> ascending) {
        String folded =
                HostList.compress(ascending.stream().map(index -> "t" + index).toList());
        return folded.replaceAll("[t\\[\\]]", "");
    }
}
