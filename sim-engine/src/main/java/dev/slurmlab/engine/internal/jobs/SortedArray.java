package dev.slurmlab.engine.internal.jobs;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** Items in a sorted array. Its head moves along, because jobs mostly leave at the front and join at the back. */
public final class SortedArray<T> {
    private final Comparator<T> comparator;
    private T[] order;
    private int[] positions = new int[16];
    private int head;
    private int tail;

    /** Takes over {@code room}, which must not be empty, as its first array. */
    public SortedArray(Comparator<T> comparator, T[] room) {
        order = room;
        this.comparator = comparator;
    }

    public int size() {
        return tail - head;
    }

    public T get(int index) {
        return order[head + index];
    }

    /** Puts an item in a place, for a caller that has worked out the whole order itself. */
    public void set(int index, T item) {
        order[head + index] = item;
    }

    /** How many come before an item that it does not hold. */
    public int placeOf(T item) {
        return -Arrays.binarySearch(order, head, tail, item, comparator) - 1 - head;
    }

    /** A view, good until the next change. */
    public List<T> toList() {
        return Arrays.asList(order).subList(head, tail);
    }

    public void removeIf(Predicate<T> leaves) {
        int kept = head;
        for (int i = head; i < tail; i++) {
            order[kept] = order[i];
            kept += leaves.test(order[i]) ? 0 : 1;
        }
        Arrays.fill(order, kept, tail, null);
        tail = kept;
    }

    /** Restores the order after keys have changed, and says whether it had to. */
    public boolean sort() {
        for (int i = head + 1; i < tail; i++) {
            if (comparator.compare(order[i - 1], order[i]) > 0) {
                Arrays.sort(order, head, tail, comparator);
                return true;
            }
        }
        return false;
    }

    /** Closes the gaps in one sweep, from whichever end is nearer. */
    @SuppressWarnings("ReferenceEquality")
    public void removeAll(List<T> leavers) {
        int count = leavers.size();
        if (count == 0) {
            return;
        }
        positions = count <= positions.length ? positions : new int[2 * count];
        for (int i = 0; i < count; i++) {
            // Jobs mostly leave in a row, from the front.
            int guess = i == 0 ? head : positions[i - 1] + 1;
            positions[i] = guess < tail && order[guess] == leavers.get(i)
                    ? guess
                    : Arrays.binarySearch(order, head, tail, leavers.get(i), comparator);
        }
        if (count > 1) {
            Arrays.sort(positions, 0, count);
        }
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

    public void addAll(List<T> joiners) {
        if (joiners.size() > 1) {
            joiners.sort(comparator);
        }
        makeRoom(joiners.size());
        int end = tail;
        for (int i = joiners.size() - 1; i >= 0; i--) {
            boolean last = end == head || comparator.compare(order[end - 1], joiners.get(i)) < 0;
            int at = last ? end : -Arrays.binarySearch(order, head, end, joiners.get(i), comparator) - 1;
            move(at, end, i + 1);
            order[at + i] = joiners.get(i);
            end = at;
        }
        tail += joiners.size();
    }

    private void move(int from, int to, int distance) {
        if (from < to) {
            System.arraycopy(order, from, order, from + distance, to - from);
        }
    }

    private void makeRoom(int more) {
        if (tail + more > order.length) {
            order = Arrays.copyOfRange(order, head, head + 2 * (size() + more));
            tail -= head;
            head = 0;
        }
    }
}
