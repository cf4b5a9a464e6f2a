package dev.slurmlab.engine;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.ToLongFunction;

/**
 * The eligible entries in Slurm's order. Changes wait for {@link #update}, so a scheduler can walk the list while it
 * starts jobs.
 */
final class PendingQueue extends AbstractList<Entry> implements RandomAccess {
    final Likenesses likenesses = new Likenesses();

    private final SortedArray<Entry> order = new SortedArray<>(PendingQueue::compare, new Entry[64]);
    /** The same entries as if their priorities were equal, from which a stable sort by priority gives their order. */
    private final SortedArray<Entry> byAge = new SortedArray<>(PendingQueue::compareWithoutPriority, new Entry[64]);

    private final PrioritySort sort = new PrioritySort();
    private final List<Entry> touched = new ArrayList<>();
    private final List<Entry> moving = new ArrayList<>();
    private final int[] perPartition;
    private int withReservation;
    private int preemptors;
    private int withPrecedence;
    private boolean byPrecedence;
    private boolean keysChanged;

    PendingQueue(int partitions) {
        perPartition = new int[partitions];
    }

    static int compare(Entry a, Entry b) {
        return a.rank == b.rank && a.priority != b.priority
                ? Long.compare(b.priority, a.priority)
                : compareWithoutPriority(a, b);
    }

    private static int compareWithoutPriority(Entry a, Entry b) {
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
        return order.get(Objects.checkIndex(index, size()));
    }

    @Override
    public int size() {
        return order.size();
    }

    /** Says whether that changed anything. */
    boolean setWaiting(Entry entry, boolean waiting) {
        if (entry.waiting == waiting) {
            return false;
        }
        entry.waiting = waiting;
        touched.add(entry);
        return true;
    }

    /** A job's priority or submit time is about to change. */
    void rekey(LiveJob job) {
        keysChanged |= job.listedEntries > 0;
    }

    int entriesIn(int partition) {
        return perPartition[partition];
    }

    boolean hasReservationEntries() {
        return withReservation > 0;
    }

    void update() {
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
            if (byPrecedence != preemptors > 0) {
                byPrecedence = !byPrecedence;
                reorder();
            }
            moving.forEach(this::setRank);
            order.addAll(moving);
            byAge.addAll(moving);
            touched.clear();
        }
    }

    /** Slurm puts a job ahead of those that it can preempt. With no such job in the queue, they take their usual places. */
    private void reorder() {
        if (withPrecedence > 0) {
            forEach(this::setRank);
            order.sort();
            byAge.sort();
        }
    }

    private void setRank(Entry entry) {
        entry.rank = (byPrecedence ? (long) entry.precedence << 32 : 0) + (entry.rank & 0xFFFF_FFFFL);
    }

    /** Gives every entry a new priority, and says whether that changed the order. The queue must be up to date. */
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
            entry.priority = priority.applyAsLong(entry);
            sort.add(entry.priority);
        }
        return arrange(from, byAge.size()) || changed;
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
            likenesses.add(entry);
        } else {
            likenesses.remove(entry);
        }
        entry.job.listedEntries += listed ? 1 : -1;
        perPartition[entry.partitionIndex] += listed ? 1 : -1;
        preemptors += !entry.canPreempt ? 0 : listed ? 1 : -1;
        withPrecedence += entry.precedence == 0 ? 0 : listed ? 1 : -1;
        if (entry.reservation() != null) {
            withReservation += listed ? 1 : -1;
        }
    }
}
