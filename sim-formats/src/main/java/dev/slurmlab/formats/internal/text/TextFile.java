package dev.slurmlab.formats.internal.text;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;

/**
 * Text as people save it: gzipped or not, in UTF-8, UTF-16 or Latin-1, with any line ends. It can be opened many times,
 * from several threads. Every failure to read it is an {@link InputException}.
 */
public final class TextFile {
    private static final int BUFFER = 1 << 16;

    @FunctionalInterface
    private interface Source {
        InputStream open() throws IOException;
    }

    private final String name;
    private final Source source;

    private TextFile(String name, Source source) {
        this.name = name;
        this.source = source;
    }

    /** A file. A pipe can be read only once, so its bytes are first copied to a temporary file. */
    public static TextFile of(Path path) {
        String name = path.toString();
        if (Files.isDirectory(path)) {
            throw new InputException(Location.of(name), "this is a folder, not a file", "name a file in it");
        }
        Path regular = Files.isRegularFile(path) || !Files.exists(path) ? path : spool(path);
        return new TextFile(name, () -> Files.newInputStream(regular));
    }

    /** Text in memory; {@code name} stands for the file in messages. */
    public static TextFile ofText(String name, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return new TextFile(name, () -> new ByteArrayInputStream(bytes));
    }

    /** Bytes that {@code streams} gives afresh at each call. */
    public static TextFile ofStream(String name, Supplier<InputStream> streams) {
        return new TextFile(name, streams::get);
    }

    public String name() {
        return name;
    }

    /** The file as a whole. */
    public Location location() {
        return Location.of(name);
    }

    /** Opens the lines from the beginning. The caller closes them. */
    public Lines open() {
        InputStream bytes = bytes();
        try {
            return new Lines(name, Encodings.withoutUtf16(bytes));
        } catch (IOException e) {
            throw closing(bytes, e);
        }
    }

    /** All lines of a small file; line N is at index N - 1. */
    public List<String> readLines() {
        return text().lines().toList();
    }

    /** The whole of a small file, each line ended by {@code \n}. */
    public String text() {
        StringBuilder text = new StringBuilder();
        try (Lines lines = open()) {
            for (String line = lines.next(); line != null; line = lines.next()) {
                text.append(line).append('\n');
                if (text.length() > InputLimits.WHOLE_FILE_CHARS
                        || lines.number() > InputLimits.WHOLE_FILE_CHARS / 32) {
                    throw new InputException(
                            lines.location(),
                            "the file is past the limit of 32 MiB or 1,048,576 lines for its kind",
                            "check that it is the file you meant");
                }
            }
        }
        return text.toString();
    }

    /** Opens the characters, for formats such as JSON in which a line may be the whole file. The caller closes them. */
    public Reader reader() {
        InputStream bytes = bytes();
        try {
            return Encodings.lenientReader(Encodings.withoutUtf16(bytes));
        } catch (IOException e) {
            throw closing(bytes, e);
        }
    }

    /** Up to {@code count} of the first bytes, decompressed. */
    public byte[] head(int count) {
        try (InputStream bytes = bytes()) {
            return bytes.readNBytes(count);
        } catch (IOException e) {
            throw unreadable(location(), e);
        }
    }

    /** Opens the bytes, decompressed and buffered. The caller closes them. */
    public InputStream bytes() {
        InputStream raw;
        try {
            raw = new BufferedInputStream(source.open(), BUFFER);
        } catch (IOException e) {
            throw unreadable(location(), e);
        }
        try {
            String packer = Encodings.packer(raw);
            if (packer.equals("gzip")) {
                return new BufferedInputStream(new GZIPInputStream(raw, BUFFER), BUFFER);
            }
            if (packer.isEmpty()) {
                return raw;
            }
            raw.close();
            throw new InputException(
                    location(),
                    "the file is packed with " + packer + ", which is not read",
                    "unpack it or use gzip; save a spreadsheet as CSV");
        } catch (IOException e) {
            throw closing(raw, e);
        }
    }

    /** Explains a failure to read. */
    public static InputException unreadable(Location where, IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return new InputException(where, "no such file", "check the path");
        }
        if (cause instanceof AccessDeniedException) {
            return new InputException(where, "permission to read the file is denied", "check its owner and mode");
        }
        String detail = Objects.requireNonNullElse(cause.getMessage(), "it ends too early");
        return new InputException(where, "the file cannot be read: " + detail, "check that it was copied whole");
    }

    private InputException closing(InputStream open, IOException cause) {
        try {
            open.close();
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
        return unreadable(location(), cause);
    }

    private static Path spool(Path pipe) {
        try (InputStream bytes = new BufferedInputStream(new java.io.FileInputStream(pipe.toFile()))) {
            if (Encodings.peek(bytes, 64).length == 64 && Arrays.equals(Encodings.peek(bytes, 64), new byte[64])) {
                throw new InputException(Location.of(pipe.toString()), "this is not text", "name a file or a pipe");
            }
            Path copy = Files.createTempFile("slurmlab", ".input");
            copy.toFile().deleteOnExit();
            try (OutputStream out = Files.newOutputStream(copy)) {
                bytes.transferTo(out);
            }
            return copy;
        } catch (IOException e) {
            throw unreadable(Location.of(pipe.toString()), e);
        }
    }
}
