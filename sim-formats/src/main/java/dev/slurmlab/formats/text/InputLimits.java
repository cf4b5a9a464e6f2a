package dev.slurmlab.formats.text;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Times;
import java.time.ZoneOffset;

/** Bounds on input, each far above real use. They keep a broken file from exhausting time or memory. */
public final class InputLimits {
    /** Characters in one line, or in one record that spans lines, after decompression. */
    public static final int RECORD_BYTES = 4 << 20;

    /** Bytes of blank lines and comments between two records, after decompression. */
    static final int FILLER_BYTES = 16 << 20;

    /** Characters in a file that is read whole, such as slurm.conf, after decompression. */
    static final int WHOLE_FILE_CHARS = 32 << 20;

    /** Cells in one row, or words in one line. */
    public static final int PIECES = 100_000;

    /** The first second of the year 2100. A job that comes later is a slip. */
    private static final long END_OF_TIME = 4_102_444_800L;

    private InputLimits() {}

    /** Refuses a moment, in epoch seconds, that is far off. */
    public static void checkDate(long moment) {
        if (moment >= END_OF_TIME) {
            throw new InputException(
                    "the date " + Times.format(moment, ZoneOffset.UTC) + " is past the limit of the year 2099",
                    "check the year, and that times are in seconds");
        }
    }

    /** Refuses a record that has come to {@code count} cells or words. */
    public static void checkPieces(int count) {
        if (count > PIECES) {
            throw new InputException(
                    "the line is past the limit of 100,000 cells or words", "check that it is the file you meant");
        }
    }
}
