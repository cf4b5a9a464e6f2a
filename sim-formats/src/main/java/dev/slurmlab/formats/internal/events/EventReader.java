package dev.slurmlab.formats.internal.events;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.rows.Cursor;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;

/** One pass over a file's events, in the file's order. */
public interface EventReader extends Cursor<WorkloadEvent> {
    /** The epoch second from which times count, if the file says. Asked after the last event. */
    default OptionalLong origin() {
        return OptionalLong.empty();
    }

    /** The window of a history, if the file has one. Asked after the last event. */
    default Optional<Window> window() {
        return Optional.empty();
    }

    /** Whether times are epoch seconds, so that the earliest is the origin. Asked after the last event. */
    default boolean hasEpochTimes() {
        return false;
    }

    /** The order in which the events happen: by time, then by number. Those that it leaves equal keep the file's. */
    default Comparator<WorkloadEvent> order() {
        return Comparator.comparingLong(WorkloadEvent::time)
                .thenComparing(event -> (Submission) event, EventReader::byNumber);
    }

    /** The tasks of an array stay together, in the order of their indices. */
    private static int byNumber(Submission one, Submission other) {
        int order = Long.compare(
                one.arrayJob() > 0 ? one.arrayJob() : one.label(),
                other.arrayJob() > 0 ? other.arrayJob() : other.label());
        return order != 0 ? order : HostList.NATURAL_ORDER.compare(tasks(one), tasks(other));
    }

    private static String tasks(Submission job) {
        return job.arrayJob() == 0 ? "" : job.request().array();
    }
}
