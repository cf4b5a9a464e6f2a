package dev.slurmlab.engine.internal.jobs;

import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one part of the controller keeps about each job, and only its owner can reach. A job that has the usual value of
 * every part takes no room for them, and most running jobs are such.
 */
public final class JobPart<T> {
    static final @Nullable Object[] NONE = {};

    private final int index;
    private final T usual;

    JobPart(int index, T usual) {
        this.index = index;
        this.usual = usual;
    }

    @SuppressWarnings("unchecked") // Only this object writes to its place.
    public T of(LiveJob job) {
        Object value = index < job.parts.length ? job.parts[index] : null;
        return value == null ? usual : (T) value;
    }

    /** A value that may be changed in place: the job's own, which is made if it has the usual one. */
    @SuppressWarnings("ReferenceEquality")
    public T own(LiveJob job, Supplier<T> maker) {
        T value = of(job);
        if (value == usual) {
            value = maker.get();
            set(job, value);
        }
        return value;
    }

    public void set(LiveJob job, T value) {
        if (usual.equals(value)) {
            reset(job);
            return;
        }
        if (index >= job.parts.length) {
            job.parts = Arrays.copyOf(job.parts, index + 1);
        }
        job.parts[index] = value;
    }

    /** Gives a job the usual value again. */
    public void reset(LiveJob job) {
        if (index < job.parts.length) {
            job.parts[index] = null;
            for (Object other : job.parts) {
                if (other != null) {
                    return;
                }
            }
            job.parts = NONE;
        }
    }
}
