package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.formats.text.TextFile;
import java.io.IOException;
import java.io.Reader;
import java.util.List;

/** The first lines of a file, by which its kind is recognised. */
public final class FileHead {
    private static final int LINES = 200;
    private static final int CHARS = 1 << 15;

    private FileHead() {}

    /** Text copied from a web page has no-break spaces. */
    public static String withPlainBlanks(String text) {
        return text.replace('\u00A0', ' ');
    }

    /** Reads no more than it needs, so a line of any length, such as a whole JSON document, does no harm. */
    public static List<String> lines(TextFile file) {
        java.nio.CharBuffer head = java.nio.CharBuffer.allocate(CHARS);
        try (Reader reader = file.reader()) {
            for (int read = 0; read >= 0 && head.hasRemaining(); ) {
                read = reader.read(head);
            }
        } catch (IOException e) {
            throw TextFile.unreadable(file.location(), e);
        }
        return withPlainBlanks(head.flip().toString()).lines().limit(LINES).toList();
    }
}
