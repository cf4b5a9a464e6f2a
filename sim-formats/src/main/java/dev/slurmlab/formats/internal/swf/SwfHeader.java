package dev.slurmlab.formats.internal.swf;

import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.TextFile;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the comments at the head of a log in the Standard Workload Format say.
 *
 * @param computer the machine's name, or empty
 * @param nodes MaxNodes, or 0
 * @param processors MaxProcs, or MaxNodes if that is absent, or 0
 * @param partsRepeatJobs whether a preempted job has a line of its own besides those of its parts
 */
public record SwfHeader(String computer, int nodes, int processors, OptionalLong startTime, boolean partsRepeatJobs) {
    private static final Pattern ENTRY = Pattern.compile("\\s*;\\s*(\\w+)\\s*:\\s*(.*)");
    private static final Pattern LEADING_NUMBER = Pattern.compile("\\d{1,11}(?!\\d)");

    public static SwfHeader read(TextFile file) {
        Map<String, String> entries = new HashMap<>();
        try (Lines lines = file.open()) {
            long size = 0;
            for (String line = lines.next(); line != null && SwfReader.isFiller(line); line = lines.next()) {
                Matcher entry = ENTRY.matcher(line);
                if (entry.matches() && entries.size() < 1000) {
                    entries.putIfAbsent(
                            entry.group(1).toLowerCase(Locale.ROOT),
                            entry.group(2).strip());
                }
                size += line.length() + 1;
                lines.checkFiller(size);
            }
        }
        long nodes = Math.min(Integer.MAX_VALUE, number(entries, "maxnodes").orElse(0));
        long processors =
                Math.min(Integer.MAX_VALUE, number(entries, "maxprocs").orElse(nodes));
        return new SwfHeader(
                entries.getOrDefault("computer", ""),
                (int) nodes,
                (int) processors,
                number(entries, "unixstarttime"),
                entries.getOrDefault("preemption", "").equalsIgnoreCase("double"));
    }

    private static OptionalLong number(Map<String, String> entries, String key) {
        Matcher number = LEADING_NUMBER.matcher(entries.getOrDefault(key, ""));
        return number.lookingAt() ? OptionalLong.of(Long.parseLong(number.group())) : OptionalLong.empty();
    }
}
