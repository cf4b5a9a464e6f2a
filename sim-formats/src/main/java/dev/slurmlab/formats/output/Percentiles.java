package dev.slurmlab.formats.output;

import java.util.List;

/** The one method of percentiles, by nearest rank: the least value that so many in 100 do not exceed. */
public final class Percentiles {
    private Percentiles() {}

    /** The position, from 0, among {@code count} sorted values. 0 gives the least of them and 100 the greatest. */
    public static long index(long count, int percent) {
        return Math.max(0, (count * percent + 99) / 100 - 1);
    }

    public static <T> T of(List<T> sorted, int percent) {
        return sorted.get((int) index(sorted.size(), percent));
    }
}
