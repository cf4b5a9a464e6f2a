package dev.slurmlab.store.query;

import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;

/**
 * The interval index. A span of class {@code c} is shorter than {@code 4^c} seconds, so those that reach a window are
 * among the few of each class that start less than {@code 4^c} seconds before it. A span that is still open has length
 * -1 and the last class.
 */
public final class SpanIndex {
    private static final int FIRST_CLASS = 3;
    private static final int LAST_CLASS = 14;

    private SpanIndex() {}

    /** The statements that fill the index. Records come roughly in time order, so sorting first would not pay. */
    public static List<String> build(boolean imported) {
        // An export does not say when in its run a job was suspended.
        String suspended = imported ? "job_rows WHERE record IN (SELECT record FROM suspensions)" : "suspensions";
        String afterIneligible = "coalesce(eligible_time, start_time, end_time)";
        return List.of(
                fill(
                        Phase.INELIGIBLE,
                        "coalesce(submit_time, end_time)",
                        afterIneligible,
                        "job_rows WHERE eligible_time IS NULL OR eligible_time > submit_time"),
                fill(Phase.PENDING, "eligible_time", "coalesce(start_time, end_time)", "job_rows"),
                fill(Phase.RUNNING, "start_time", "end_time", "job_rows"),
                fill(Phase.SUSPENDED, "start_time", "end_time", suspended));
    }

    /** A query for every record that has a span of one of the phases touching {@code from} to {@code to}, inclusive. */
    static String touching(Collection<Phase> phases, long from, long to) {
        StringJoiner ranges = new StringJoiner(",");
        for (Phase phase : phases) {
            for (int size = FIRST_CLASS; size <= LAST_CLASS; size++) {
                long earliest = size == LAST_CLASS ? 0 : from - limit(size);
                ranges.add("(" + phase.code + "," + size + "," + earliest + ")");
            }
        }
        return "SELECT s.record FROM (VALUES " + ranges + ") r CROSS JOIN span_rows s"
                + " WHERE s.phase = r.column1 AND s.class = r.column2 AND s.start_time BETWEEN r.column3 AND " + to
                + " AND (s.length < 0 OR s.start_time + s.length >= " + from + ")";
    }

    // Real records sometimes end before they begin. Such a span is stored as an instant at its end.
    // LIMIT keeps SQLite from copying the expression for the length into every branch of the CASE.
    private static String fill(Phase phase, String start, String end, String source) {
        StringBuilder size = new StringBuilder("CASE WHEN length < 0 THEN " + LAST_CLASS);
        for (int i = FIRST_CLASS; i < LAST_CLASS; i++) {
            size.append(" WHEN length < ").append(limit(i)).append(" THEN ").append(i);
        }
        return "INSERT OR IGNORE INTO span_rows SELECT " + phase.code + ", " + size + " ELSE " + LAST_CLASS + " END,"
                + " first, record, length FROM (SELECT record, coalesce(min(" + start + ", " + end + "), " + start
                + ") AS first, coalesce(max(0, " + end + " - " + start + "), -1) AS length FROM " + source
                + " LIMIT -1) WHERE first IS NOT NULL ";
    }

    private static long limit(int size) {
        return 1L << (2 * size);
    }
}
