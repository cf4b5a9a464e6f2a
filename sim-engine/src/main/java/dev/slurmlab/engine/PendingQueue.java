package dev.slurmlab.engine;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * The eligible entries in Slurm's order. Changes wait for {@link #update}, so a scheduler can walk the list while it
 * starts jobs. The array has room at both ends, because jobs mostly leave at the front and join at the back.
 */
final class PendingQueue extends AbstractList<Entry> implements RandomAccess {
    private static final int MOST_SINGLE_MOVES = 64;

    private final List<Entry> touched = new ArrayList<>();
    private final int[] perPartition;
    private Entry[] order = new Entry[64];
    private int head = 32;
    private int tail = 32;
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
        for (Entry entry : job.entries) {
            keysChanged |= entry.listed;
        }
    }

    int entriesIn(int partition) {
        return perPartition[partition];
    }

    boolean hasReservationEntries() {
        return withReservation > 0;
    }

    void update() {
        if (keysChanged || touched.size() > MOST_SINGLE_MOVES) {
            rebuild();
        } else {
            for (Entry entry : touched) {
                if (entry.listed && !entry.waiting) {
                    removeAt(position(entry));
                    count(entry, false);
                }
            }
            for (Entry entry : touched) {
                if (entry.waiting && !entry.listed) {
                    insert(entry);
                }
            }
        }
        touched.clear();
        keysChanged = false;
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

    private void rebuild() {
        int kept = head;
        for (int i = head; i < tail; i++) {
            if (order[i].waiting) {
                order[kept++] = order[i];
            } else {
                count(order[i], false);
            }
        }
        Arrays.fill(order, kept, tail, null);
        tail = kept;
        for (Entry entry : touched) {
            if (entry.waiting && !entry.listed) {
                makeRoom();
                order[tail++] = entry;
                count(entry, true);
            }
        }
        Arrays.sort(order, head, tail, PendingQueue::compare);
    }

    private int position(Entry entry) {
        return Arrays.binarySearch(order, head, tail, entry, PendingQueue::compare);
    }

    private void insert(Entry entry) {
        makeRoom();
        int at = -position(entry) - 1;
        if (at - head < tail - at) {
            System.arraycopy(order, head, order, head - 1, at - head);
            head--;
            order[at - 1] = entry;
        } else {
            System.arraycopy(order, at, order, at + 1, tail - at);
            tail++;
            order[at] = entry;
        }
        count(entry, true);
    }

    @SuppressWarnings("NullAway") // Slots outside head and tail are cleared so that ended jobs can be collected.
    private void removeAt(int at) {
        if (at - head < tail - at) {
            System.arraycopy(order, head, order, head + 1, at - head);
            order[head++] = null;
        } else {
            System.arraycopy(order, at + 1, order, at, tail - at - 1);
            order[--tail] = null;
        }
    }

    private void makeRoom() {
        if (head == 0 || tail == order.length) {
            int size = size();
            Entry[] larger = new Entry[2 * size + 64];
            int from = (larger.length - size) / 2;
            System.arraycopy(order, head, larger, from, size);
            order = larger;
            head = from;
            tail = from + size;
        }
    }

    private void count(Entry entry, boolean listed) {
        entry.listed = listed;
        perPartition[entry.partitionIndex] += listed ? 1 : -1;
        if (entry.reservation() != null) {
            withReservation += listed ? 1 : -1;
        }
    }
}
