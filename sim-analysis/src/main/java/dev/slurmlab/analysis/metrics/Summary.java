package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.result.JobState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The figures of a whole run. Maps and lists have a fixed order.
 *
 * @param focus the groups that were asked for, which are among the {@code groups}
 * @param rowsLeftOut the rows of the input that could not be read, and so are in no figure
 * @param states the accepted jobs by their last state
 * @param rejections the refused submissions by cause, the commonest first
 * @param neverStartedReasons the accepted jobs that never started by reason, the commonest first
 * @param suspenders the suspensions by the user for whose job they were, the commonest first
 */
public record Summary(
        Scope scope,
        Map<Group, Measures> groups,
        List<Group> focus,
        long rowsLeftOut,
        Map<JobState, Long> states,
        List<Cause> rejections,
        List<Cause> neverStartedReasons,
        List<Cause> suspenders) {
    /** Why some jobs did not run; the example is the first one's {@code file:line} or job id, and may be empty. */
    public record Cause(String cause, long jobs, String example) {}

    public Measures total() {
        return of(Group.ALL);
    }

    public Measures of(Group group) {
        return groups.getOrDefault(group, Measures.UNKNOWN);
    }

    /** The figures of each group of a dimension, by its name. */
    public Map<String, Measures> by(Dimension dimension) {
        Map<String, Measures> found = new LinkedHashMap<>();
        groups.forEach((group, figures) -> {
            if (group.isOf(dimension)) {
                found.put(group.name(), figures);
            }
        });
        return found;
    }
}
