package dev.slurmlab.engine.internal.jobs;

import java.util.function.Supplier;

/** What one part of the controller keeps about each job. It lives and dies with the job, and only its owner can reach it. */
public final class JobPart<T> {
    private final int index;
    private final Supplier<T> initial;

    JobPart(int index, Supplier<T> initial) {
        this.index = index;
        this.initial = initial;
    }

    @SuppressWarnings("unchecked") // Only this object writes to its place.
    public T of(LiveJob job) {
        Object value = job.parts[index];
        return value != null ? (T) value : set(job, initial.get());
    }

    public T set(LiveJob job, T value) {
        job.parts[index] = value;
        return value;
    }
}
