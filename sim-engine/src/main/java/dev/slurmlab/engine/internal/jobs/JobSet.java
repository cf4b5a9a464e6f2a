package dev.slurmlab.engine.internal.jobs;

import static java.util.Objects.requireNonNull;

import java.util.AbstractSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Jobs in the order of their adding. Nearly every family has one, for which a hash set would be most of its memory. */
final class JobSet extends AbstractSet<LiveJob> {
    private @Nullable LiveJob only;

    /** Made for the second job, and then used for all. */
    private @Nullable Set<LiveJob> several;

    @Override
    @SuppressWarnings("ReferenceEquality") // A job is a live object.
    public boolean add(LiveJob job) {
        if (several == null && (only == null || only == job)) {
            boolean added = only == null;
            only = job;
            return added;
        }
        if (several == null) {
            several = new LinkedHashSet<>(List.of(requireNonNull(only)));
            only = null;
        }
        return several.add(job);
    }

    @Override
    public boolean remove(Object job) {
        if (several != null) {
            return several.remove(job);
        }
        boolean removed = job.equals(only);
        only = removed ? null : only;
        return removed;
    }

    @Override
    public int size() {
        return several != null ? several.size() : only == null ? 0 : 1;
    }

    @Override
    public Iterator<LiveJob> iterator() {
        return several != null
                ? several.iterator()
                : only == null ? Collections.emptyIterator() : List.of(only).iterator();
    }
}
