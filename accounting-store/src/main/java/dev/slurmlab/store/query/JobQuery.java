package dev.slurmlab.store.query;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.result.JobState;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Chooses records by sacct's rules for time, state and id. With nothing set, it takes the latest record of each job. */
public final class JobQuery {
    /**
     * A job as {@code sacct -j} names it.
     *
     * @param part {@code _3} for an array task, {@code +1} for a component, or empty for the job and all its parts
     */
    public record Id(long job, String part) {}

    private enum Rule {
        ANY_TIME,
        SACCT,
        PRESENT
    }

    // Submit order, in which sacct puts plain jobs first and an array's unstarted rest last.
    static final String ORDER = """
             ORDER BY j.submit_time, CASE WHEN instr(j.display_id, '_') THEN CAST(j.display_id AS INTEGER) END,
              instr(j.display_id, '['), CAST(substr(j.display_id, nullif(instr(j.display_id, '_'), 0) + 1) AS INTEGER),
              j.job_id, j.record""";

    private Rule rule = Rule.ANY_TIME;
    private long from;
    private long to;
    private List<JobState> states = List.of();
    private List<Id> ids = List.of();
    private boolean everyRun;

    /** Takes every matching record of a job, not only the latest: {@code sacct -D}. */
    public JobQuery everyRun() {
        everyRun = true;
        return this;
    }

    public JobQuery ids(List<Id> wanted) {
        ids = List.copyOf(wanted);
        return this;
    }

    /** Takes the jobs that were in one of {@code wanted} during the window; with none, the eligible or running ones. */
    public JobQuery window(TimeSpan window, List<JobState> wanted) {
        states = List.copyOf(wanted);
        return during(Rule.SACCT, window);
    }

    /** Takes the jobs that were submitted and not yet over at some time in the span, whose ends are both included. */
    public JobQuery present(TimeSpan span) {
        return during(Rule.PRESENT, span);
    }

    /** The condition on {@code job_rows j}. It holds only numbers and names of ours, so it needs no parameters. */
    String condition(boolean imported) {
        String condition = matches("j", imported);
        if (!ids.isEmpty()) {
            condition = "j.record IN (" + named() + ") AND " + condition;
        } else if (rule != Rule.ANY_TIME) {
            condition = "j.record IN (" + SpanIndex.touching(phases(), from, to) + ") AND " + condition;
        }
        return everyRun ? condition : condition + " AND NOT EXISTS (" + laterRun(imported) + ")";
    }

    private JobQuery during(Rule how, TimeSpan span) {
        rule = how;
        from = span.start();
        to = span.end();
        return this;
    }

    private String laterRun(boolean imported) {
        // Imported jobs that merely share an id do not hide each other.
        String requeued = imported ? " AND (SELECT requeued FROM outcome_kinds WHERE id = j.outcome)" : "";
        return "SELECT 1 FROM job_rows k WHERE " + Overlaps.sameJob("k", "j") + requeued
                + " AND (k.submit_time, k.record) > (j.submit_time, j.record) AND " + matches("k", imported);
    }

    private String named() {
        StringJoiner wholes = new StringJoiner(",");
        StringJoiner parents = new StringJoiner(",");
        StringJoiner parts = new StringJoiner(",");
        for (Id id : ids) {
            parents.add(Long.toString(id.job()));
            if (id.part().isEmpty()) {
                wholes.add(Long.toString(id.job()));
            } else {
                parts.add("'" + id.job() + id.part().replace("'", "''") + "'");
            }
        }
        return "SELECT record FROM job_rows WHERE job_id IN (" + wholes + ") UNION ALL SELECT record FROM job_rows"
                + " WHERE display_id IS NOT NULL AND CAST(display_id AS INTEGER) IN (" + parents + ")"
                + " AND (+CAST(display_id AS INTEGER) IN (" + wholes + ") OR display_id IN (" + parts + "))";
    }

    /** The phases of which a matching record must have a span that touches the window. */
    private Set<Phase> phases() {
        Set<Phase> life = EnumSet.of(Phase.INELIGIBLE, Phase.PENDING, Phase.RUNNING);
        Set<Phase> phases = states.isEmpty() ? life : EnumSet.noneOf(Phase.class);
        for (JobState state : states) {
            switch (state) {
                case PENDING -> phases.add(Phase.PENDING);
                case RUNNING -> phases.add(Phase.RUNNING);
                case SUSPENDED -> phases.add(Phase.SUSPENDED);
                default -> phases.addAll(life);
            }
        }
        return phases;
    }

    /** The exact rule, for the table called {@code alias}. */
    private String matches(String alias, boolean imported) {
        String notOver = " AND (@end_time IS NULL OR @end_time >= " + from + ")";
        String text;
        if (rule == Rule.ANY_TIME) {
            text = "1";
        } else if (rule == Rule.PRESENT) {
            text = "coalesce(@submit_time, @eligible_time, @start_time) <= " + to + notOver;
        } else if (states.isEmpty()) {
            text = (ids.isEmpty() ? "@eligible_time < " : "@submit_time < ") + to + notOver;
        } else {
            text = states.stream().map(state -> inState(state, imported)).collect(Collectors.joining(" OR "));
        }
        return "(" + text.replace("@", alias + ".") + ")";
    }

    private String inState(JobState state, boolean imported) {
        if (imported && state == JobState.SUSPENDED) {
            return inState(JobState.RUNNING, true)
                    + " AND EXISTS (SELECT 1 FROM suspensions p WHERE p.record = @record)";
        }
        return switch (state) {
            case PENDING -> "@eligible_time < " + to + " AND coalesce(@start_time, @end_time, 1e18) > " + from;
            case RUNNING -> "@start_time < " + to + " AND coalesce(@end_time, 1e18) > " + from;
            case SUSPENDED ->
                "EXISTS (SELECT 1 FROM suspensions p WHERE p.record = @record AND p.start_time <= " + to
                        + " AND coalesce(p.end_time, 1e18) >= " + from + ")";
            default ->
                "@end_time BETWEEN " + from + " AND " + to
                        + " AND (SELECT state FROM outcome_kinds WHERE id = @outcome) = '" + state.name() + "'";
        };
    }
}
