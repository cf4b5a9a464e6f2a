package dev.slurmlab.engine;

import java.util.Arrays;

/** Hands out small numbers, and takes them back for reuse. */
final class Slots {
    private int[] free = new int[64];
    private int freeCount;
    private int next;

    int take() {
        return freeCount > 0 ? free[--freeCount] : next++;
    }

    void giveBack(int slot) {
        if (freeCount == free.length) {
            free = Arrays.copyOf(free, 2 * freeCount);
        }
        free[freeCount++] = slot;
    }
}
