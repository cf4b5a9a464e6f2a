package dev.slurmlab.testkit;

import java.util.List;
import java.util.Locale;

/**
 * The moment at which a job started.
 *
 * @param allocated the earliest that the decision can have been made: before {@code time} if nodes may have had to boot
 * @param holders every job that had then started and still held resources, this one included
 */
record Start(long time, long allocated, HeldJob job, List<HeldJob> holders) {
    /** This job, and the holders that were certainly there when the decision was made. */
    List<HeldJob> counted() {
        return holders.stream()
                .filter(other -> allocated == time || other.start() < allocated || other.id() == job.id())
                .toList();
    }
    /** Fails unless a condition held at this start. */
    void require(boolean condition, String problem, Object... arguments) {
        if (!condition) {
            throw new AssertionError(
                    "job " + job.displayId() + " started although " + String.format(Locale.ROOT, problem, arguments));
        }
    }
}
