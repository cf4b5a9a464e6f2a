package dev.slurmlab.formats.internal.text;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import java.nio.charset.StandardCharsets;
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

    /** Cuts cells of fixed width, which begin at {@code starts}. */
    public static List<String> atWidths(String line, int[] starts) {
        // sacct pads by bytes, not by characters.
        byte[] bytes = line.getBytes(StandardCharsets.UTF_8);
        List<String> cells = new ArrayList<>(starts.length);
        for (int column = 0; column < starts.length; column++) {
            int from = Math.min(starts[column], bytes.length);
            int to = column + 1 == starts.length ? bytes.length : Math.min(starts[column + 1], bytes.length);
            cells.add(Encodings.decode(bytes, from, to - from).strip());
        }
        return cells;
    }

    /** Splits a CSV row that begins with {@code line}, reading on while a quotation mark is open. */
    public static List<String> splitQuoted(String line, char delimiter, Lines more) {
        Location first = more.location();
        List<String> cells = new ArrayList<>();
        StringBuilder cell = new StringBuilder();
        boolean open = false;
        long length = 0;
        for (String text = line; text != null && length <= InputLimits.RECORD_BYTES; text = more.next()) {
            for (int at = 0; at < text.length(); at++) {
                char next = text.charAt(at);
                if (next == '"' && open && text.startsWith("\"", at + 1)) {
                    cell.append(text.charAt(++at));
                } else if (next == '"' && (open || cell.isEmpty())) {
                    open = !open;
                } else if (next == delimiter && !open) {
                    cells.add(cell.toString());
                    cell.setLength(0);
                    InputLimits.checkPieces(cells.size());
                } else if (next != ' ' || open || !cell.isEmpty()) {
                    cell.append(next);
                }
            }
            if (!open) {
                cells.add(cell.toString());
                return cells;
            }
            cell.append('\n');
            length += text.length() + 1;
        }
        throw new InputException(
                first, "a quotation mark is not closed within the limit of 4 MiB", "close it, and double those inside");
    }

    /** Whether a line holds nothing but delimiters, as a spreadsheet writes an empty row. */
    public static boolean isEmptyRow(String line, String delimiter) {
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
