package dev.slurmlab.formats.text;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/**
 * Text as people save it: packed or not, in any encoding, with any line ends. It can be opened many times, from several
 * threads. Every failure to read it is an {@link InputException}.
 */
public final class TextFile {
    private static final int BUFFER = 1 << 16;

    /** Twice what xz -9 needs. */
    private static final int UNPACKING_KB = 128 << 10;

    // The library knows more, but their signatures are short enough to begin a text or a binary trace.
    private static final Set<String> PACKINGS = Set.of(
            CompressorStreamFactory.GZIP,
            CompressorStreamFactory.BZIP2,
            CompressorStreamFactory.XZ,
            CompressorStreamFactory.ZSTANDARD);

    @FunctionalInterface
    private interface Source {
        InputStream open() throws IOException;
    }

    private final String name;
    private final Source source;
    private final Function<InputStream, Reader> decoding;

    private TextFile(String name, Source source, Function<InputStream, Reader> decoding) {
        this.name = name;
        this.source = source;
        this.decoding = decoding;
    }

    /** A file whose encoding is to be detected. */
    public static TextFile of(Path path) {
        return of(path, Optional.empty());
    }

    /** A pipe can be read only once, so its bytes are first copied to a temporary file. */
    static TextFile of(Path path, Optional<Charset> encoding) {
        String name = path.toString();
        if (Files.isDirectory(path)) {
            throw new InputException(Location.of(name), "this is a folder, not a file", "name a file in it");
        }
        Path regular = Files.isRegularFile(path) || !Files.exists(path) ? path : spool(path);
        return new TextFile(name, () -> Files.newInputStream(regular), new Decoder(encoding)::open);
    }

    static TextFile ofBytes(String name, byte[] bytes, Optional<Charset> encoding) {
        return new TextFile(name, () -> new ByteArrayInputStream(bytes), new Decoder(encoding)::open);
    }

    /** A file that slurmlab wrote, which is UTF-8. */
    public static TextFile ofStored(Path path) {
        return new TextFile(path.toString(), () -> Files.newInputStream(path), TextFile::utf8);
    }

    /** Text in memory; {@code name} stands for the file in messages. */
    public static TextFile ofText(String name, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return ofStream(name, () -> new ByteArrayInputStream(bytes));
    }

    /** A resource beside a class. */
    public static TextFile ofResource(Class<?> owner, String name) {
        return ofStream(name, () -> Objects.requireNonNull(owner.getResourceAsStream(name)));
    }

    /** UTF-8 that {@code streams} gives afresh at each call. */
    public static TextFile ofStream(String name, Supplier<InputStream> streams) {
        return new TextFile(name, streams::get, TextFile::utf8);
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
        return new Lines(name, reader());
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
        return decoding.apply(bytes());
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
            return unpacked(raw);
        } catch (IOException e) {
            throw closing(raw, e);
        } catch (LinkageError e) {
            throw closing(raw, new IOException("zstd's library cannot be loaded; unpack the file with zstd -d", e));
        }
    }

    private static Reader utf8(InputStream bytes) {
        return new InputStreamReader(bytes, StandardCharsets.UTF_8);
    }

    private InputStream unpacked(InputStream raw) throws IOException {
        try {
            return new BufferedInputStream(
                    new CompressorStreamFactory(true, UNPACKING_KB).createCompressorInputStream(raw, PACKINGS), BUFFER);
        } catch (CompressorException e) {
            // Without a cause, it says that the bytes are not packed.
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
        }
        if (Arrays.equals(peek(raw, 4), new byte[] {'P', 'K', 3, 4})) {
            raw.close();
            throw new InputException(
                    location(),
                    "the file is a zip archive or a spreadsheet such as .xlsx, which is not read",
                    "unzip it, or save the sheet as CSV");
        }
        return raw;
    }

    private static byte[] peek(InputStream bytes, int count) throws IOException {
        bytes.mark(count);
        byte[] start = bytes.readNBytes(count);
        bytes.reset();
        return start;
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

    /** Closes what was opened of the file of that name. */
    public static void close(Closeable open, String name) {
        try {
            open.close();
        } catch (IOException e) {
            throw unreadable(Location.of(name), e);
        }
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
            if (Arrays.equals(peek(bytes, 64), new byte[64])) {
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
