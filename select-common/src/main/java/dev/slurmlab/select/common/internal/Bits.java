package dev.slurmlab.select.common.internal;

/** Walks the nodes of a bitmap word. */
public final class Bits {
    /** Each six bits in a row of this number are different. */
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
        return word << 6 | POSITIONS[(int) (((bits & -bits) * DE_BRUIJN) >>> 58)];
    }
}
