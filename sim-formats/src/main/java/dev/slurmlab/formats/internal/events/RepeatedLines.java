package dev.slurmlab.formats.internal.events;

import com.google.common.base.CharMatcher;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.rows.Numbers;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lines that differ only in their time and run time are parsed once, and their jobs share one request. */
final class RepeatedLines {
    private static final String TIME = "-dt ";
    private static final String RUN_TIME = "-sim-walltime ";
    private static final int MOST_KEPT = 1 << 12;
    private static final int LONGEST_KEPT = 400;

    /** With these, a word may not be what it looks like. */
    private static final CharMatcher QUOTES = CharMatcher.anyOf("'\"\\");

    private final EventLine parser;
    private final Map<String, Submission> known = new HashMap<>();

    RepeatedLines(EventLine parser) {
        this.parser = parser;
    }

    @Nullable
    WorkloadEvent parse(String line, Location location) {
        int timeEnd = line.startsWith(TIME) ? line.indexOf(' ', TIME.length()) : -1;
        int runFrom = line.indexOf(RUN_TIME) + RUN_TIME.length();
        int runEnd = runFrom < RUN_TIME.length() ? -1 : line.indexOf(' ', runFrom);
        long time = Numbers.digits(line, TIME.length(), timeEnd);
        long runTime = Numbers.digits(line, runFrom, runEnd);
        // A line that numbers its job cannot repeat.
        if (Math.min(time, runTime) < 0
                || Math.max(time, runTime) > Numbers.MOST_SECONDS
                || line.length() > LONGEST_KEPT
                || line.contains(EventLine.LABEL_PREFIX)
                || line.contains("-jid")) {
            return parser.parse(line, 0, location);
        }
        String rest = line.substring(timeEnd, runFrom).concat(line.substring(runEnd));
        Submission alike = known.get(rest);
        if (alike != null) {
            return alike.toBuilder()
                    .time(time)
                    .runTime(runTime)
                    .location(location)
                    .build();
        }
        long notes = parser.notes();
        WorkloadEvent event = parser.parse(line, 0, location);
        if (event instanceof Submission job
                && job.runTime() == runTime
                && parser.notes() == notes
                && givesRunTimeOnce(line)) {
            if (known.size() == MOST_KEPT) {
                known.clear();
            }
            known.put(rest, job);
        }
        return event;
    }

    private static boolean givesRunTimeOnce(String line) {
        return line.indexOf(RUN_TIME.strip()) == line.lastIndexOf(RUN_TIME.strip())
                && !line.contains("-sleep")
                && QUOTES.matchesNoneOf(line);
    }
}
