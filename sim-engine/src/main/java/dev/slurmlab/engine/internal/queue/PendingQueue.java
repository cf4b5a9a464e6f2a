package dev.slurmlab.engine.internal.queue;

import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.jobs.Refreshes;
import dev.slurmlab.engine.internal.jobs.SortedArray;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The eligible entries in the order of Slurm's {@code sort_job_queue2}. Changes wait for {@link #update}, so a scheduler can walk the list while it
 * starts jobs.
 */
public final class PendingQueue extends AbstractList<Entry> implements RandomAccess {
    /** From this length on, the queue's depths may be kept in {@link Cohorts}. */
    static final int DEEP = 256;

    private static final int LEAST_DRAWN = 64;

    public final RequestKinds kinds = new RequestKinds();

    private final PendingJobs pending;
    private final SortedArray<Entry> order = new SortedArray<>(PendingQueue::compare, new Entry[64]);
    /** The same entries as if their priorities were equal, from which a stable sort by priority gives their order. */
    private final SortedArray<Entry> byAge = new SortedArray<>(PendingQueue::compareWithoutPriority, new Entry[64]);

    private final @Nullable PreemptPolicy preemption;
    private final PrioritySort sort = new PrioritySort();
    private final List<Entry> touched = new ArrayList<>();
    private final List<Entry> moving = new ArrayList<>();
    private final int[] perPartition;
    private int withReservation;
    private int preemptors;
    private final @Nullable PreemptionOrder preemptionOrder;

    /** The order, where preemption makes it differ from {@link #order}. */
    private Entry @Nullable [] overtaking;

    private boolean keysChanged;

    /** The entries that are in neither array. */
    private final Cohorts cohorts = new Cohorts();

    private final List<Entry> drawn = new ArrayList<>();
    /** So many of {@link #order} are known to come before all that are in cohorts. */
    private int settled;
    /** The furthest place that was read since the last refresh, and the refreshes in a row before which it was near the head. */
    private int deepestRead;

    private int shallowPeriods;

    public PendingQueue(int partitions, @Nullable PreemptPolicy preemption, PendingJobs pending) {
        this.pending = pending;
        this.preemption = preemption;
        preemptionOrder = preemption == null ? null : new PreemptionOrder(preemption);
        perPartition = new int[partitions];
    }

    public static int compare(Entry a, Entry b) {
        return a.rank == b.rank && a.rawPriority() != b.rawPriority()
                ? Long.compare(b.rawPriority(), a.rawPriority())
                : compareWithoutPriority(a, b);
    }

    static int compareWithoutPriority(Entry a, Entry b) {
        if (a.rank != b.rank) {
            return Long.compare(b.rank, a.rank);
        }
        if (a.job.submitTime != b.job.submitTime) {
            return Long.compare(a.job.submitTime, b.job.submitTime);
        }
        if (a.job.family.id != b.job.family.id) {
            return Long.compare(a.job.family.id, b.job.family.id);
        }
        return a.taskKey != b.taskKey ? Integer.compare(a.taskKey, b.taskKey) : Integer.compare(a.ordinal, b.ordinal);
    }

    @Override
    public Entry get(int index) {
        deepestRead = Math.max(deepestRead, index);
        if (index >= settled) {
            settle(Objects.checkIndex(index, size()));
        }
        return overtaking != null ? overtaking[index] : order.get(Objects.checkIndex(index, order.size()));
    }

    @Override
    public int size() {
        return order.size() + cohorts.size();
    }

    private void settle(int index) {
        while (cohorts.size() > 0 && !keysChanged && (settled = order.placeOf(cohorts.first())) <= index) {
            draw(Math.max(LEAST_DRAWN, settled / 2));
        }
        if (cohorts.size() == 0 || keysChanged) {
            draw(cohorts.size());
            settled = Integer.MAX_VALUE;
        }
    }

    /** Moves entries from the cohorts to the arrays, which changes no one's place in the queue. */
    private void draw(int count) {
        cohorts.take(count, drawn);
        drawn.forEach(Entry::stopDeferring);
        order.addAll(drawn);
        byAge.addAll(drawn);
        drawn.clear();
    }

    /** Something about a job is about to change, so refreshes must not pass it over. */
    void attend(LiveJob job) {
        for (int i = 0; i < job.entries.size(); i++) {
            Entry entry = job.entries.get(i);
            if (entry.isDeferred() && entry.listed) {
                deepestRead = size();
                draw(cohorts.size());
            }
            entry.stopDeferring();
        }
        pending.watch(job);
    }

    /** Sets a new entry's keys ahead of priority. */
    public void classify(Entry entry) {

        entry.rank =
                (entry.reservation() == null ? 0 : 1L << 31) + entry.partition().priorityTier();
        entry.canPreempt = preemption != null && !entry.job.family.isHeterogeneous() && preemption.canPreempt(entry);
        entry.hasOwnVictims = preemption != null && entry.canPreempt && !preemption.goesByPartitionAndQos();
        if (preemptionOrder != null) {
            preemptionOrder.classify(entry);
        }
    }

    /** Says whether that changed anything. */
    public boolean setWaiting(Entry entry, boolean waiting) {
        if (entry.waiting == waiting) {
            return false;
        }
        entry.waiting = waiting;
        touched.add(entry);
        return true;
    }

    /** A job's priority or submit time is about to change. */
    public void rekey(LiveJob job) {
        attend(job);
        keysChanged |= pending.hasListedEntries(job);
        settled = keysChanged ? 0 : settled;
    }

    public int entriesIn(int partition) {
        return perPartition[partition];
    }

    public boolean hasReservationEntries() {
        return withReservation > 0;
    }

    public void update() {
        boolean changed = keysChanged || !touched.isEmpty();
        if (keysChanged) {
            keysChanged = false;
            order.sort();
            byAge.sort();
        }
        if (!touched.isEmpty()) {
            collect(false);
            order.removeAll(moving);
            byAge.removeAll(moving);
            collect(true);
            order.addAll(moving);
            byAge.addAll(moving);
            touched.clear();
        }
        if (changed) {
            settled = 0;
            applyPreemption();
        }
    }

    private void applyPreemption() {
        overtaking = preemptionOrder == null || preemptors == 0 ? null : preemptionOrder.of(order);
    }

    /** Whether to keep cohorts over the refresh to come: they pay only if little of the queue is read. If not, none are left. */
    boolean keepsCohorts(boolean allowed) {
        shallowPeriods = deepestRead < size() / 4 ? shallowPeriods + 1 : 0;
        deepestRead = 0;
        boolean keeps = allowed && preemption == null && size() >= DEEP && shallowPeriods > 1;
        if (!keeps && cohorts.size() > 0) {
            draw(cohorts.size());
        }
        return keeps;
    }

    /** Moves what it can into cohorts, before {@link #reprioritize}. */
    void fillCohorts(Function<Entry, @Nullable Object> keys, Refreshes refreshes) {
        cohorts.add(byAge.toList(), keys, entry -> entry.defer(refreshes));
        order.removeIf(Entry::isDeferred);
        byAge.removeIf(Entry::isDeferred);
        cohorts.rank();
        settled = 0;
    }

    /** Gives every entry outside the cohorts a new priority, and says whether that changed the order. The queue must be up to date. */
    boolean reprioritize(ToLongFunction<Entry> priority) {
        boolean changed = false;
        int from = 0;
        sort.clear();
        for (int i = 0; i < byAge.size(); i++) {
            Entry entry = byAge.get(i);
            if (entry.rank != byAge.get(from).rank) {
                changed |= arrange(from, i);
                from = i;
            }
            entry.setPriority(priority.applyAsLong(entry));
            sort.add(entry.rawPriority());
        }
        changed |= arrange(from, byAge.size());
        if (changed) {
            applyPreemption();
        }
        return changed;
    }

    /** Orders the entries of one rank, whose priorities {@link #sort} holds. */
    @SuppressWarnings("ReferenceEquality") // Comparing references spares a visit to each entry.
    private boolean arrange(int from, int to) {
        int[] places = sort.descending();
        boolean changed = false;
        for (int i = from; i < to; i++) {
            Entry entry = byAge.get(from + places[i - from]);
            if (order.get(i) != entry) {
                order.set(i, entry);
                changed = true;
            }
        }
        sort.clear();
        return changed;
    }

    /** Gathers the touched entries that are to join, or else to leave. */
    private void collect(boolean joining) {
        moving.clear();
        for (int i = 0; i < touched.size(); i++) {
            Entry entry = touched.get(i);
            if (entry.waiting == joining && entry.listed != joining) {
                moving.add(entry);
                count(entry, joining);
            }
        }
    }

    private void count(Entry entry, boolean listed) {
        entry.listed = listed;
        if (listed) {
            kinds.add(entry);
        } else {
            kinds.remove(entry);
        }
        pending.countListed(entry.job, listed ? 1 : -1);
        perPartition[entry.partitionIndex] += listed ? 1 : -1;
        preemptors += !entry.canPreempt ? 0 : listed ? 1 : -1;

        if (entry.reservation() != null) {
            withReservation += listed ? 1 : -1;
        }
    }
}
