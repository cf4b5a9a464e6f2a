package dev.slurmlab.analysis.metrics;

import java.util.Arrays;

/**
 * A sum of each {@link Amount}, for one job or many.
 *
 * <p>The window ends with the last submission, and a run that streams does not know which one that is. Use after the
 * latest one is therefore kept apart, and moves into the window when another comes.
 */
@SuppressWarnings("EnumOrdinal") // An array, because every job of a run is added to several of these.
public final class Sums {
    private static final int COUNT = Amount.values().length;
    private static final int FIRST_LATE = Amount.LATE_CPU.ordinal();
    private static final int LATE_OFFSET = FIRST_LATE - Amount.BUSY_CPU.ordinal();

    private final double[] sums = new double[COUNT];
    private long windowEnd;

    /** {@code windowEnd} is where the window ends as far as is known. */
    public Sums(long windowEnd) {
        this.windowEnd = windowEnd;
    }

    public long windowEnd() {
        return windowEnd;
    }

    public double get(Amount amount) {
        return sums[amount.ordinal()];
    }

    public Sums add(Amount amount, double value) {
        sums[amount.ordinal()] += value;
        return this;
    }

    /** Adds to one of the amounts that are split at the window's end. */
    void add(Amount amount, double level, long secondsWithin, long secondsLate) {
        sums[amount.ordinal()] += level * secondsWithin;
        sums[amount.ordinal() + LATE_OFFSET] += level * secondsLate;
    }

    /** Where its amounts are not 0. For one job that is under a third of them. */
    int[] placesInUse() {
        int[] places = new int[COUNT];
        int count = 0;
        for (int i = 0; i < COUNT; i++) {
            places[count] = i;
            count += sums[i] == 0 ? 0 : 1;
        }
        return Arrays.copyOf(places, count);
    }

    /** Adds other sums, given their {@link #placesInUse}. */
    void add(Sums other, int[] places) {
        extendTo(other.windowEnd);
        boolean passed = other.windowEnd < windowEnd;
        for (int i : places) {
            sums[passed && i >= FIRST_LATE ? i - LATE_OFFSET : i] += other.sums[i];
        }
    }

    void extendTo(long end) {
        if (end > windowEnd) {
            windowEnd = end;
            for (int i = FIRST_LATE; i < COUNT; i++) {
                sums[i - LATE_OFFSET] += sums[i];
                sums[i] = 0;
            }
        }
    }

    boolean touchesWindow() {
        return get(Amount.BUSY_CPU) + get(Amount.QUEUED) > 0;
    }
}
