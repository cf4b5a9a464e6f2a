package dev.slurmlab.inspect.sreport;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.inspect.printing.Commas;
import dev.slurmlab.inspect.printing.TimeFormat;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The words after sreport's options: the name of a report, and conditions such as {@code start=...}. */
final class Request {
    enum Report {
        ACCOUNTS_BY_USER("cluster", "AccountUtilizationByUser"),
        UTILIZATION("cluster", "Utilization"),
        USERS_BY_ACCOUNT("cluster", "UserUtilizationByAccount"),
        TOP_USERS("user", "TopUsage");

        private final String subject;
        private final String title;

        Report(String subject, String title) {
            this.subject = subject;
            this.title = title;
        }
    }

    private static final List<String> KEYS =
            List.of("accounts", "end", "format", "group", "start", "topcount", "tree", "users");
    private static final int HOUR = 3600;

    final Report report;
    private final Map<String, String> conditions = new HashMap<>();

    Request(List<String> words) {
        report = Stream.of(Report.values())
                .filter(each -> words.size() >= 2
                        && abbreviates(words.get(0), each.subject)
                        && abbreviates(words.get(1), each.title))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "sreport has no report '" + String.join(" ", words.subList(0, Math.min(2, words.size()))) + "'",
                        "use cluster Utilization, cluster AccountUtilizationByUser, cluster UserUtilizationByAccount"
                                + " or user Top"));
        for (String word : words.subList(2, words.size())) {
            String[] parts = word.split("=", 2);
            String key = KEYS.stream()
                    .filter(each -> abbreviates(parts[0], each))
                    .findFirst()
                    .orElseThrow(
                            () -> new InputException("Unknown condition: " + word, "use " + String.join(", ", KEYS)));
            conditions.put(key, parts.length > 1 ? parts[1] : "");
        }
    }

    static boolean abbreviates(String word, String name) {
        return !word.isEmpty() && name.regionMatches(true, 0, word, 0, word.length());
    }

    boolean has(String key) {
        return conditions.containsKey(key);
    }

    List<String> list(String key) {
        return Commas.items(conditions.getOrDefault(key, ""));
    }

    /** Whether a condition such as {@code users=} is absent or lists the name. */
    boolean admits(String key, String name) {
        return !has(key) || list(key).stream().anyMatch(name::equalsIgnoreCase);
    }

    int topCount() {
        return new Setting("topcount", conditions.getOrDefault("topcount", "10"), Location.NONE).parse(text ->
                (int) Math.min(Integer.MAX_VALUE, Math.max(0, Tres.parseCount(text))));
    }

    /** Whole hours, at least one: the nearest to the times given, or else those that cover the run. */
    TimeSpan period(long began, long ended, ZoneId zone) {
        String from = conditions.get("start");
        String to = conditions.get("end");
        long start =
                TimeFormat.roundDown(from == null ? began : Times.parsePast(from, ended, zone) + HOUR / 2, HOUR, zone);
        long end = TimeFormat.roundDown(
                to == null ? ended + HOUR - 1 : Times.parsePast(to, ended, zone) + HOUR / 2, HOUR, zone);
        return new TimeSpan(start, Math.max(end, start + HOUR));
    }
}
