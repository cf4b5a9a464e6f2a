package dev.slurmlab.analysis.internal.study;

import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;

/**
 * Allows for the accidents of one trace. Any change, however idle, lets a few jobs catch or miss a gap: two may happen to
 * end a bf_interval apart. That is so in every replica of the same jobs, and no number of them averages it away.
 *
 * @param sameJobs false if each replica has its own workload, and so its own accidents
 */
record Accidents(Samples before, boolean sameJobs) {
    /** What accidents do to a figure of many jobs, in scatters of one pair. On examples/micro that is 5% of the mean wait. */
    private static final double SCATTERS = 0.5;

    private static final double MOST_SCATTERS = 1;
    private static final double MANY_JOBS = 500;

    /** The standard errors to ask of one among hundreds of users, if an accident moves a wait by about its own size. */
    private static final double ERRORS = 5;

    private static final double SHARE_OF_ALL_WAITING = 0.01;

    /** The change that accidents can make in a chosen group's figure, in scatters. It grows as fewer jobs decide that. */
    double scatters(Group group, Metric metric) {
        double jobs = before.mean(group, Metric.STARTED);
        if (metric.key().contains("gpu")) {
            jobs = Math.min(jobs, before.mean(Group.of(Dimension.GPUS, Dimension.WITH_GPUS), Metric.STARTED));
        } else if (metric.equals(Metric.MAX_WAIT) || metric.equals(Metric.P99_WAIT)) {
            jobs = metric.equals(Metric.MAX_WAIT) ? 1 : jobs / 10;
        }
        return jobs < MANY_JOBS
                ? Math.min(MOST_SCATTERS, scatters() * Math.sqrt(MANY_JOBS / Math.max(1, jobs)))
                : scatters();
    }

    double scatters() {
        return sameJobs ? SCATTERS : 0;
    }

    /** Whether a user's change in wait is of too few jobs, and too little of all waiting, to stand without other evidence. */
    boolean couldMake(Group group, Change change) {
        double jobs = before.mean(group, Metric.STARTED);
        double size = Math.abs(change.difference());
        return sameJobs
                && jobs * size
                        < SHARE_OF_ALL_WAITING
                                * before.mean(Group.ALL, Metric.STARTED)
                                * before.mean(Group.ALL, Metric.MEAN_WAIT)
                && size * Math.sqrt(jobs) < ERRORS * Math.max(change.before(), change.after());
    }
}
