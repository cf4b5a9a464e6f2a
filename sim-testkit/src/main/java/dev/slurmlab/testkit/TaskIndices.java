package dev.slurmlab.testkit;

import dev.slurmlab.api.result.JobRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** The task indices that a request or a record stands for. A plain job is one task, numbered 0. */
final class TaskIndices {
    private static final Pattern RANGE = Pattern.compile("(\\d+)(?:-(\\d+)(?::(\\d+))?)?");

    private TaskIndices() {}

    static List<Long> of(JobRecord record) {
        int underscore = record.displayId().indexOf('_');
        return of(underscore < 0 ? "" : record.displayId().substring(underscore + 1));
    }

    /** Reads {@code --array}. */
    static List<Long> of(String indices) {
        List<Long> tasks = new ArrayList<>();
        Matcher range = RANGE.matcher(indices.isEmpty() ? "0" : indices.replaceFirst("%\\d+", ""));
        while (range.find()) {
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
            long step = range.group(3) == null ? 1 : Long.parseLong(range.group(3));
            LongStream.iterate(first, task -> task <= last, task -> task + step).forEach(tasks::add);
        }
        return tasks;
    }
}
