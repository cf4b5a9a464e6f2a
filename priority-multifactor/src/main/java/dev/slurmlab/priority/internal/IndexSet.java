package dev.slurmlab.priority.internal;

/** A set of small numbers with constant-time changes, in an order that depends only on those changes. */
final class IndexSet {
    private final int[] members;

    /** One more than the place in {@link #members}; 0 for a number that is absent. */
    private final int[] places;

    private int size;

    IndexSet(int bound) {
        members = new int[bound];
        places = new int[bound];
    }

    int size() {
        return size;
    }

    int get(int place) {
        return members[place];
    }

    void add(int number) {
        if (places[number] == 0) {
            members[size++] = number;
            places[number] = size;
        }
    }

    /** Removes a member, putting the last in its place. */
    void remove(int number) {
        int last = members[--size];
        members[places[number] - 1] = last;
        places[last] = places[number];
        places[number] = 0;
    }

    void clear() {
        while (size > 0) {
            places[members[--size]] = 0;
        }
    }
}
