package dev.slurmlab.formats.history;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decides which cells of a row hold its surplus delimiters: the likeliest way in which every typed cell fits. */
final class Alignment {
    private static final int MOST_WORK = 200_000;

    /** The best way to read the columns from one on, and how many ways are possible. */
    private record Reading(int cost, int pieces, int ways) {}

    private static final Reading DONE = new Reading(0, 0, 1);
    private static final Reading NONE = new Reading(Kind.IMPOSSIBLE, 0, 0);

    private final List<Kind> kinds;
    private final List<String> pieces;
    private final String delimiter;
    private final int lastHolder;
    private final Map<Long, Reading> readings = new HashMap<>();
    private int work;

    Alignment(List<Kind> kinds, List<String> pieces, String delimiter) {
        this.kinds = kinds;
        this.pieces = pieces;
        this.delimiter = delimiter;
        int last = kinds.size() - 1;
        while (last >= 0 && !kinds.get(last).mayHold(delimiter)) {
            last--;
        }
        this.lastHolder = last;
    }

    boolean isPossible() {
        return read(0, 0).ways() > 0;
    }

    boolean isCertain() {
        return read(0, 0).ways() == 1 && work <= MOST_WORK;
    }

    /** One cell for each column. The row must be possible. */
    List<String> cells() {
        List<String> cells = new ArrayList<>();
        int piece = 0;
        for (int column = 0; column < kinds.size(); column++) {
            int count =
                    kinds.get(column).mayHold(delimiter) ? read(column, piece).pieces() : 1;
            cells.add(String.join(delimiter, pieces.subList(piece, piece + count)));
            piece += count;
        }
        return cells;
    }

    private Reading read(int firstColumn, int firstPiece) {
        int column = firstColumn;
        int piece = firstPiece;
        for (; column < kinds.size() && !kinds.get(column).mayHold(delimiter); column++, piece++) {
            if (!kinds.get(column).fits(pieces.get(piece))) {
                return NONE;
            }
        }
        if (column == kinds.size()) {
            return piece == pieces.size() ? DONE : NONE;
        }
        long key = (long) column << 32 | piece;
        Reading reading = readings.get(key);
        if (reading == null) {
            reading = choose(column, piece);
            readings.put(key, reading);
        }
        return reading;
    }

    private Reading choose(int column, int piece) {
        int most = pieces.size() - piece - (kinds.size() - column - 1);
        Reading best = NONE;
        int ways = 0;
        for (int count = column == lastHolder ? most : 1; count <= most && work <= MOST_WORK; count++) {
            work += count;
            Reading rest = read(column + 1, piece + count);
            if (rest.ways() > 0) {
                int cost = rest.cost() + kinds.get(column).cost(pieces.subList(piece, piece + count), delimiter);
                ways += cost < Kind.IMPOSSIBLE ? rest.ways() : 0;
                best = cost < best.cost() ? new Reading(cost, count, 0) : best;
            }
        }
        return new Reading(best.cost(), best.pieces(), Math.min(2, ways));
    }
}
