package dev.slurmlab.formats.internal.workload;

import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.text.Cursor;
import java.util.OptionalLong;

/** One pass over a file's events, in the file's order. */
public interface EventReader extends Cursor<WorkloadEvent> {
    /** The epoch second from which times count, if the file says. Asked after the last event. */
    default OptionalLong origin() {
        return OptionalLong.empty();
    }

    /** Whether times are epoch seconds, so that the earliest is the origin. Asked after the last event. */
    default boolean hasEpochTimes() {
        return false;
    }
}
