package dev.slurmlab.engine.internal.jobs;

import java.util.Arrays;

/** Hands out small numbers, and takes them back for reuse. */
public final class Slots {
    private int[] free = new int[64];
    private int freeCount;
    private int next;

    public int take() {
        return freeCount > 0 ? free[--freeCount] : next++;
    }

    public void giveBack(int slot) {
        if (freeCount == free.length) {
            free = Arrays.copyOf(free, 2 * freeCount);
        }
        free[freeCount++] = slot;
    }
}
