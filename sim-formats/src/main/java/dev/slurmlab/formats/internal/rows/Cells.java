package dev.slurmlab.formats.internal.rows;

import dev.slurmlab.formats.text.InputLimits;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/** The cells of one row. They are cut from its text only when asked for, since most passes want few. */
public final class Cells extends AbstractList<String> implements RandomAccess {
    private final String text;
    private final int[] ends;
    private final int size;
    private final int gap;

    private Cells(String text, int[] ends, int size, int gap) {
        this.text = text;
        this.ends = ends;
        this.size = size;
        this.gap = gap;
    }

    /** Splits at every delimiter. */
    public static List<String> split(String text, String delimiter) {
        int[] ends = new int[40];
        int size = 0;
        char first = delimiter.charAt(0);
        int gap = delimiter.length();
        for (int at = text.indexOf(first); at >= 0; at = text.indexOf(first, at + 1)) {
            if (gap == 1 || text.startsWith(delimiter, at)) {
                ends = size + 1 == ends.length ? Arrays.copyOf(ends, 4 * size) : ends;
                ends[size++] = at;
                at += gap - 1;
                InputLimits.checkPieces(size);
            }
        }
        ends[size++] = text.length();
        return new Cells(text, ends, size, gap);
    }

    /** Cuts cells of fixed width, which begin at {@code starts}. They keep their indentation. */
    public static List<String> atWidths(String line, int[] starts) {
        // Slurm pads by bytes of UTF-8, and an editor by characters.
        int[] byBytes = atBytes(line, starts);
        int[] cuts = followBlanks(line, starts) && !followBlanks(line, byBytes) ? starts : byBytes;
        List<String> cells = new ArrayList<>(cuts.length);
        for (int column = 0; column < cuts.length; column++) {
            int to = column + 1 == cuts.length ? line.length() : Math.min(cuts[column + 1], line.length());
            cells.add(line.substring(Math.min(cuts[column], to), to).stripTrailing());
        }
        return cells;
    }

    /** The indices of the characters that stand at these offsets in UTF-8. */
    private static int[] atBytes(String line, int[] offsets) {
        int[] indices = new int[offsets.length];
        int at = 0;
        int bytes = 0;
        for (int column = 0; column < offsets.length; column++) {
            for (; at < line.length() && bytes < offsets[column]; at++) {
                char next = line.charAt(at);
                bytes += next < 0x80 || next == '\uFFFD' ? 1 : next < 0x800 || Character.isSurrogate(next) ? 2 : 3;
            }
            indices[column] = at;
        }
        return indices;
    }

    private static boolean followBlanks(String line, int[] cuts) {
        for (int cut : cuts) {
            if (cut > 0 && cut < line.length() && line.charAt(cut - 1) != ' ') {
                return false;
            }
        }
        return true;
    }

    /** Whether a line holds nothing but delimiters, as a spreadsheet writes an empty row. */
    static boolean isEmptyRow(String line, String delimiter) {
        for (int at = 0; at < line.length(); at++) {
            char next = line.charAt(at);
            if (next != ' ' && next != '\t' && next != '"' && delimiter.indexOf(next) < 0) {
                return false;
            }
        }
        return true;
    }

    @Override
    public String get(int index) {
        Objects.checkIndex(index, size);
        return text.substring(index == 0 ? 0 : ends[index - 1] + gap, ends[index]);
    }

    @Override
    public int size() {
        return size;
    }
}
