package dev.slurmlab.engine.internal.jobs;

import static java.util.Objects.requireNonNull;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/** The running jobs by expected end and id. Starts and ends wait until the order is asked for, and are merged at once. */
public final class RunningJobs extends AbstractList<LiveJob> implements RandomAccess {
    /** A job under the expected end that it had when it was listed. */
    static final class Listing {
        private final LiveJob job;
        private final long end;

        /** Its place among the joiners, or -1 once it is merged. */
        private int joinsAt;

        private Listing(LiveJob job, int joinsAt) {
            this.job = job;
            this.joinsAt = joinsAt;
            end = job.expectedEnd();
        }
    }

    private final SortedArray<Listing> order = new SortedArray<>(
            (a, b) -> a.end != b.end ? Long.compare(a.end, b.end) : Long.compare(a.job.id, b.job.id), new Listing[64]);
    private final List<Listing> joiners = new ArrayList<>();
    private final List<Listing> leavers = new ArrayList<>();

    public void join(LiveJob job) {
        Listing listing = new Listing(job, joiners.size());
        job.run().listing = listing;
        joiners.add(listing);
        modCount++;
    }

    public void leave(LiveJob job) {
        Listing listing = requireNonNull(job.run().listing);
        job.run().listing = null;
        modCount++;
        if (listing.joinsAt < 0) {
            leavers.add(listing);
            return;
        }
        Listing last = joiners.remove(joiners.size() - 1);
        if (listing.joinsAt < joiners.size()) {
            joiners.set(listing.joinsAt, last);
            last.joinsAt = listing.joinsAt;
        }
    }

    @Override
    public LiveJob get(int index) {
        if (!leavers.isEmpty() || !joiners.isEmpty()) {
            settle();
        }
        return order.get(Objects.checkIndex(index, order.size())).job;
    }

    @Override
    public int size() {
        return order.size() - leavers.size() + joiners.size();
    }

    private void settle() {
        order.removeAll(leavers);
        order.addAll(joiners);
        for (Listing listing : joiners) {
            listing.joinsAt = -1;
        }
        leavers.clear();
        joiners.clear();
    }
}
