package dev.slurmlab.engine.internal.reservations;

import dev.slurmlab.api.NodeMask;

/** Recent answers of {@link ReservationIndex#take}. Cycle after cycle tries the same spans, so most questions repeat. */
final class TrialCache {
    private static final int CELLS = 1 << 20;

    // A row is these cells, then the words of the nodes before, then those after.
    private static final int STAMP = 0;
    private static final int START = 1;
    private static final int DURATION = 2;
    private static final int ANSWER = 3;
    private static final int NODES = 4;

    private final ReservationIndex index;
    private long[] cells = new long[0];
    private long stamp = 1;
    private long floatedAt;

    TrialCache(ReservationIndex index) {
        this.index = index;
    }

    /** Something has changed, other than that a reservation is over. */
    void forget() {
        stamp++;
    }

    long take(NodeMask mask, long now, long start, long duration) {
        if (floatedAt != now && !index.floating().isEmpty()) {
            floatedAt = now;
            forget();
        }
        long[] nodes = mask.words();
        int row = rowOf(nodes, start, duration);
        int after = row + NODES + nodes.length;
        if (holds(row, nodes, start, duration)) {
            for (int w = 0; w < nodes.length; w++) {
                nodes[w] = cells[after + w];
            }
        } else {
            cells[row + STAMP] = stamp;
            cells[row + START] = start;
            cells[row + DURATION] = duration;
            System.arraycopy(nodes, 0, cells, row + NODES, nodes.length);
            cells[row + ANSWER] = index.take(mask, now, start, duration, null);
            System.arraycopy(nodes, 0, cells, after, nodes.length);
        }
        return cells[row + ANSWER];
    }

    private int rowOf(long[] nodes, long start, long duration) {
        if (cells.length == 0) {
            cells = new long[CELLS];
        }
        long kind = duration;
        for (long word : nodes) {
            kind = (kind + word) * 0x9E37_79B9_7F4A_7C15L;
        }
        int width = NODES + 2 * nodes.length;
        int rows = Integer.highestOneBit(CELLS / width);
        // Trials mostly fall on a minute or a second after it. In order of time they get neighbouring rows.
        int minute = (int) start / 60;
        int place = (int) (kind >>> 40) + minute + 4099 * ((int) start - 60 * minute);
        return (place & (rows - 1)) * width;
    }

    private boolean holds(int row, long[] nodes, long start, long duration) {
        boolean same = cells[row + STAMP] == stamp && cells[row + START] == start && cells[row + DURATION] == duration;
        for (int w = 0; same && w < nodes.length; w++) {
            same = cells[row + NODES + w] == nodes[w];
        }
        return same;
    }
}
