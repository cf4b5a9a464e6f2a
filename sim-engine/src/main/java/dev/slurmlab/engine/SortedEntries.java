package dev.slurmlab.engine;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Entries in a sorted array. Its head moves along, because jobs mostly leave at the front and join at the back. */
final class SortedEntries {
    private final Comparator<Entry> comparator;
    private Entry[] order = new Entry[64];
    private int[] positions = new int[16];
    private int head;
    private int tail;

    SortedEntries(Comparator<Entry> comparator) {
        this.comparator = comparator;
    }

    int size() {
        return tail - head;
    }

    Entry get(int index) {
        return order[head + index];
    }

    /** Puts an entry in a place, for a caller that has worked out the whole order itself. */
    void set(int index, Entry entry) {
        order[head + index] = entry;
    }

    /** Restores the order after keys have changed, and says whether it had to. */
    boolean sort() {
        for (int i = head + 1; i < tail; i++) {
            if (comparator.compare(order[i - 1], order[i]) > 0) {
                Arrays.sort(order, head, tail, comparator);
                return true;
            }
        }
        return false;
    }

    /** Closes the gaps in one sweep, from whichever end is nearer. */
    void removeAll(List<Entry> leavers) {
        int count = leavers.size();
        if (count == 0) {
            return;
        }
        positions = count <= positions.length ? positions : new int[2 * count];
        for (int i = 0; i < count; i++) {
            positions[i] = Arrays.binarySearch(order, head, tail, leavers.get(i), comparator);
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

    void addAll(List<Entry> joiners) {
        joiners.sort(comparator);
        makeRoom(joiners.size());
        int end = tail;
        for (int i = joiners.size() - 1; i >= 0; i--) {
            int at = -Arrays.binarySearch(order, head, end, joiners.get(i), comparator) - 1;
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
}
