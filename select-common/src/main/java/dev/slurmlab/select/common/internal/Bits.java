package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;

/**
 * Arithmetic on the words of a {@link NodeMask}, in which node {@code n} is bit {@code n % 64} of word {@code n / 64}.
 * Throughout the selectors, {@code bits &= bits - 1} drops a word's lowest node, {@code node >>> 6} is a node's word,
 * and {@code 1L << node} is its bit there, since Java takes a shift modulo 64.
 */
public final class Bits {
    /** Shifted left by each of 0 to 63, this number has different top six bits, which index {@link #POSITIONS}. */
    private static final long DE_BRUIJN = 0x03F79D71B4CB0A89L;

    private static final byte[] POSITIONS = new byte[Long.SIZE];

    static {
        for (int bit = 0; bit < Long.SIZE; bit++) {
            POSITIONS[(int) ((DE_BRUIJN << bit) >>> 58)] = (byte) bit;
        }
    }

    private Bits() {}

    /**
     * The lowest node among some {@code bits} of a word. Short runs have only the quick compiler, for which {@link
     * Long#numberOfTrailingZeros} is two calls and five branches.
     */
    public static int lowest(int word, long bits) {
        // bits & -bits is the lowest bit alone, so the product is DE_BRUIJN shifted left by its position.
        return word << 6 | POSITIONS[(int) (((bits & -bits) * DE_BRUIJN) >>> 58)];
    }

    /** The highest node among some {@code bits} of a word. */
    public static int highest(int word, long bits) {
        return word << 6 | (63 - Long.numberOfLeadingZeros(bits));
    }

    static boolean has(long[] mask, int node) {
        return (mask[node >>> 6] & (1L << node)) != 0;
    }

    /** The bits in one word of the nodes from {@code from} up to {@code to}, of which the word must have some. */
    static long range(int word, int from, int to) {
        // -1L << from has the bits from that node on, and -1L >>> -to those below the other.
        long above = word == from >>> 6 ? -1L << from : -1L;
        return word == (to - 1) >>> 6 ? above & (-1L >>> -to) : above;
    }

    /** Fibonacci hashing: spreads keys evenly over {@code 1 << slotBits} slots, by the top bits of a product. */
    static int slot(long key, int slotBits) {
        return (int) ((key * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - slotBits));
    }
}
