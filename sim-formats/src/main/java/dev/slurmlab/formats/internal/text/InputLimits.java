package dev.slurmlab.formats.internal.text;

/** Bounds on input, each far above real use. They keep a broken file from exhausting time or memory. */
public final class InputLimits {
    /** Bytes in one line, or characters in one record that spans lines, after decompression. */
    public static final int RECORD_BYTES = 4 << 20;

    /** Bytes of blank lines and comments between two records, after decompression. */
    public static final int FILLER_BYTES = 16 << 20;

    /** Characters in a file that is read whole, such as slurm.conf, after decompression. */
    public static final int WHOLE_FILE_CHARS = 32 << 20;

    private InputLimits() {}
}
