package dev.slurmlab.testkit;

import java.util.List;
import java.util.Locale;

/**
 * The moment at which a job was given resources.
 *
 * @param holders every job that then held any, this one included
 */
record Start(long time, Holding job, List<Holding> holders) {
    /** Fails unless a condition held at this start. */
    void require(boolean condition, String problem, Object... arguments) {
        if (!condition) {
            throw new AssertionError(
                    "job " + job.displayId() + " started although " + String.format(Locale.ROOT, problem, arguments));
        }
    }
}
