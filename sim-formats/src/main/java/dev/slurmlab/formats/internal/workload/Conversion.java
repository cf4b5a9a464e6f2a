package dev.slurmlab.formats.internal.workload;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.internal.text.ReadOptions;
import dev.slurmlab.formats.internal.text.Tally;
import dev.slurmlab.formats.internal.text.TextFile;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;

/** Writes a workload in another form, saying what that form cannot hold. */
public final class Conversion {
    /** The forms that can be written. */
    public enum Form {
        EVENTS,
        CSV,
        SWF;

        /** The form that a file's name stands for, such as {@code jobs.swf.gz}. */
        public static Form of(Path file) {
            String name =
                    String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
            return Arrays.stream(values())
                    .filter(form -> name.endsWith("." + form.name().toLowerCase(Locale.ROOT)))
                    .findFirst()
                    .orElseThrow(() -> new InputException(
                            Location.of(file.toString()),
                            "the name does not say which form to write",
                            "end it in .events, .csv or .swf, or give --to"));
        }
    }

    private final Workload workload;
    private final Optional<SwfHeader> machine;
    private final ReadOptions options;

    /** Reads and checks {@code source}. If reading is strict, so is writing: a loss is an error. */
    public Conversion(Path source, ReadOptions options) {
        TextFile file = options.files().open(source);
        this.workload = Workloads.read(file, options);
        this.machine = Workloads.swfHeader(file);
        this.options = options;
    }

    public long jobs() {
        return workload.submissions();
    }

    public void write(Form form, Writer out) throws IOException {
        Tally losses = new Tally(options);
        switch (form) {
            case EVENTS -> EventsWriter.write(workload, out);
            case CSV -> CsvWriter.write(workload, out, losses);
            case SWF -> SwfWriter.write(workload, machine, out, losses);
        }
        losses.report();
    }

    /** Writes a file, gzipped if its name says so. It appears whole or not at all. */
    public void write(Form form, Path target) throws IOException {
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new InputException(Location.of(target.toString()), "this is not a plain file", "name a file");
        }
        Path draft = target.resolveSibling(
                "." + target.getFileName() + "." + ProcessHandle.current().pid());
        try {
            try (OutputStream file = Files.newOutputStream(draft);
                    OutputStream bytes =
                            target.toString().endsWith(".gz") ? new GZIPOutputStream(file, 1 << 16) : file;
                    Writer out = new BufferedWriter(
                            new java.io.OutputStreamWriter(bytes, StandardCharsets.UTF_8), 1 << 16)) {
                write(form, out);
            }
            Files.move(draft, target, java.nio.file.StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
