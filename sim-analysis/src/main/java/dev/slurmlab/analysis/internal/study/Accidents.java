package dev.slurmlab.analysis.internal.study;

import dev.slurmlab.analysis.internal.metrics.Group;
import dev.slurmlab.analysis.internal.metrics.Metric;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells a group's change in wait from the accidents of one trace. Any change, however idle, lets a few jobs catch or miss
 * a gap, and does so in every replica. So a group's change counts only if it is of many jobs or of much waiting.
 */
final class Accidents {
    /** The standard errors to ask of one group that was chosen beforehand, of many beside an effect, and of many without. */
    static final double IF_CHOSEN = 2.5;

    static final double BESIDE_AN_EFFECT = 3;
    static final double OTHERWISE = 5;

    private static final double SHARE_OF_ALL_WAITING = 0.01;

    /** The jobs of each group whose change is too little of all waiting to speak for itself. */
    private final Map<Group, Double> slight = new HashMap<>();

    /** {@code sameJobs} is false if each replica has its own workload, and so its own accidents. */
    Accidents(Samples before, Samples after, Metric wait, boolean sameJobs) {
        double all = before.mean(Group.ALL, Metric.STARTED)
                * Math.max(before.mean(Group.ALL, wait), after.mean(Group.ALL, wait));
        for (Group group : before.groups()) {
            double jobs = before.mean(group, Metric.STARTED);
            if (sameJobs
                    && !group.equals(Group.ALL)
                    && jobs * Math.abs(after.mean(group, wait) - before.mean(group, wait))
                            < SHARE_OF_ALL_WAITING * all) {
                slight.put(group, jobs);
            }
        }
    }

    /** Withdraws a change that accidents could make, if each can move a job's wait by about its own size. */
    Change screened(Group group, Change change, double errors) {
        Double jobs = slight.get(group);
        boolean doubtful = jobs != null
                && change.verdict().isReal()
                && Math.abs(change.difference()) * Math.sqrt(jobs) < errors * Math.max(change.before(), change.after());
        return doubtful ? change.with(Change.Verdict.WITHIN_NOISE, 0) : change;
    }
}
