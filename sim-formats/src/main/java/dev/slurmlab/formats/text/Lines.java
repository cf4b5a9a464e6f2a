package dev.slurmlab.formats.text;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The lines of a {@link TextFile}, one at a time, without their ends (LF, CRLF or CR). */
public final class Lines implements AutoCloseable {
    private final String name;
    private final Reader source;
    private char[] buffer = new char[1 << 16];
    private int position;
    private int limit;
    private boolean afterCarriageReturn;
    private long number;

    Lines(String name, Reader source) {
        this.name = name;
        this.source = source;
    }

    /** The next line, or null at the end. */
    public @Nullable String next() {
        if (afterCarriageReturn && (position < limit || fill()) && buffer[position] == '\n') {
            position++;
        }
        afterCarriageReturn = false;
        int length = 0;
        do {
            int end = endOfLine(position + length);
            length = end - position;
            if (end < limit) {
                afterCarriageReturn = buffer[end] == '\r';
                return take(length, 1);
            }
        } while (fill());
        return length == 0 ? null : take(length, 0);
    }

    /** The next line that is neither blank nor begun by one of {@code commentMarks}, or null at the end. */
    public @Nullable String nextRecord(String commentMarks) {
        long filler = 0;
        for (String line = next(); line != null; line = next()) {
            int first = 0;
            while (first < line.length() && line.charAt(first) <= ' ' && line.charAt(first) != 0) {
                first++;
            }
            if (first < line.length() && commentMarks.indexOf(line.charAt(first)) < 0) {
                return line;
            }
            filler += line.length() + 1;
            checkFiller(filler);
        }
        return null;
    }

    /** Refuses a file that has gone on for {@code bytes} without a record. */
    public void checkFiller(long bytes) {
        if (bytes > InputLimits.FILLER_BYTES) {
            throw new InputException(
                    location(),
                    "blank lines and comments go on past the limit of 16 MiB between records",
                    "check that it is the file you meant");
        }
    }

    /** The number of the line last returned, from 1. */
    public long number() {
        return number;
    }

    /** The place of the line last returned. */
    public Location location() {
        return new Location(name, number);
    }

    @Override
    public void close() {
        TextFile.close(source, name);
    }

    private int endOfLine(int from) {
        char[] text = buffer;
        int end = limit;
        for (int at = from; at < end; at++) {
            char next = text[at];
            if (next <= '\r' && (next == '\n' || next == '\r')) {
                return at;
            }
        }
        return end;
    }

    private String take(int length, int ending) {
        String line = length == 0 ? "" : new String(buffer, position, length);
        position += length + ending;
        number++;
        if (number == 1 && line.indexOf(0) >= 0) {
            throw new InputException(
                    location(),
                    "the file has zero bytes, so it is not text, or is UTF-16 without a byte-order mark",
                    "if it is text, give --encoding UTF-16LE or --encoding UTF-16BE");
        }
        return line;
    }

    private boolean fill() {
        int kept = limit - position;
        Location where = new Location(name, number + 1);
        if (kept > InputLimits.RECORD_BYTES) {
            throw new InputException(
                    where, "the line is longer than the limit of 4 MiB", "check that this is a text file");
        }
        if (kept == buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(2 * kept, InputLimits.RECORD_BYTES + 1));
        } else if (position > 0) {
            System.arraycopy(buffer, position, buffer, 0, kept);
        }
        position = 0;
        limit = kept;
        try {
            int count = source.read(buffer, limit, buffer.length - limit);
            limit += Math.max(0, count);
            return count > 0;
        } catch (IOException e) {
            throw TextFile.unreadable(where, e);
        }
    }
}
