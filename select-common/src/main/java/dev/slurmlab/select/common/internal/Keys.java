package dev.slurmlab.select.common.internal;

/** Searches ascending {@link ReleaseOrder} keys, none of which is negative. */
final class Keys {
    private Keys() {}

    /** The first position in {@code [from, to)} whose key is above {@code key}, or {@code to}. */
    static int firstAbove(long[] keys, int from, int to, long key) {
        int base = from;
        // A binary search that adds half only if the key there is at most the one sought: a negative difference,
        // shifted by 63, is all ones. The processor would guess a branch wrong half the time.
        for (int length = to - from; length > 0; ) {
            int half = (length + 1) >>> 1;
            base += half & ~(int) ((key - keys[base + half - 1]) >> 63);
            length -= half;
        }
        return base;
    }
}
