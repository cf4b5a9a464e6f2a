package dev.slurmlab.engine;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * The eligible entries in Slurm's order. Changes wait for {@link #update}, so a scheduler can walk the list while it
 * starts jobs. Its head moves along the array, because jobs mostly leave at the front and join at the back.
 */
final class PendingQueue extends AbstractList<Entry> implements RandomAccess {
    final Likenesses likenesses = new Likenesses();

    private final List<Entry> touched = new ArrayList<>();
    private final List<Entry> joiners = new ArrayList<>();
 private final int[] perPartition;
    private Entry[] order = new Entry[64];
    private int[] positions = new int[16];
 private int head;
 private int tail;
    private int withReservation;
    private boolean keysChanged;

    PendingQueue(int partitions) {
        perPartition = new int[partitions];
    }

    static int compare(Entry a, Entry b) {
        if (a.rank != b.rank) {
            return Long.compare(b.rank, a.rank);
        }
        if (a.priority != b.priority) {
            return Long.compare(b.priority, a.priority);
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
        return order[head + Objects.checkIndex(index, size())];
    }

    @Override
    public int size() {
        return tail - head;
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
            Arrays.sort(order, head, tail, PendingQueue::compare);
        }
        if (!touched.isEmpty()) {
            removeLeavers();
            insertJoiners();
            touched.clear();
        }
    }

    /** Restores the order after priorities were refreshed, and says whether it had changed. */
    boolean sortAgain() {
        for (int i = head + 1; i < tail; i++) {
            if (compare(order[i - 1], order[i]) > 0) {
                Arrays.sort(order, head, tail, PendingQueue::compare);
                return true;
            }
        }
        return false;
    }

    /** Closes the gaps in one sweep, from whichever end is nearer. */
    private void removeLeavers() {
        int count = 0;
        for (Entry entry : touched) {
            if (entry.listed && !entry.waiting) {
                positions = count < positions.length ? positions : Arrays.copyOf(positions, 2 * count);
                positions[count++] = Arrays.binarySearch(order, head, tail, entry, PendingQueue::compare);
                count(entry, false);
            }
        }
        if (count == 0) {
            return;
        }
        Arrays.sort(positions, 0, count);
        if (positions[count - 1] - head < tail - positions[0]) {
            for (int i = count - 1; i >= 0; i--) {
                move(i == 0 ? head : positions[i - 1] + 1, positions[i], count - i);
            }
            Arrays.fill(order, head, head + count, null);
            head += count;
        } else {
            for (int i = 0; i < count; i++) {
                move(positions[i] + 1, i == count - 1 ? tail : positions[i + 1], -i - 1);
            }
            Arrays.fill(order, tail - count, tail, null);
            tail -= count;
        }
    }

    
    

    private void insertJoiners() {
        joiners.clear();
        for (Entry entry : touched) {
            if (entry.waiting && !entry.listed) {
                joiners.add(entry);
                count(entry, true);
            }
        }
        joiners.sort(PendingQueue::compare);
        makeRoom(joiners.size());
        int end = tail;
        for (int i = joiners.size() - 1; i >= 0; i--) {
            int at = -Arrays.binarySearch(order, head, end, joiners.get(i), PendingQueue::compare) - 1;
            move(at, end, i + 1);
            order[at + i] = joiners.get(i);
            end = at;
        }
        tail += joiners.size();
    }

    private void move(int from, int to, int distance) {
        System.arraycopy(order, from, order, from + distance, to - from);
    }

    private void makeRoom(int more) {
        if (tail + more > order.length) {
            order = Arrays.copyOfRange(order, head, head + 2 * (size() + more));
            tail -= head;
            head = 0;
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
        if (entry.reservation() != null) {
            withReservation += listed ? 1 : -1;
        }
    }
}
