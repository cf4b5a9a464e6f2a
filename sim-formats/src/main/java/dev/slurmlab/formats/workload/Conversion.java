package dev.slurmlab.formats.workload;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.csv.CsvWriter;
import dev.slurmlab.formats.internal.events.EventsWriter;
import dev.slurmlab.formats.internal.events.Losses;
import dev.slurmlab.formats.internal.forms.WorkloadForms;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.internal.swf.SwfHeader;
import dev.slurmlab.formats.internal.swf.SwfWriter;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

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

    private final Location source;
    private final Workload workload;
    private final Optional<SwfHeader> machine;
    private final ReadOptions options;

    /** Reads and checks {@code source}. If reading is strict, so is writing: a loss is an error. */
    public Conversion(Path source, ReadOptions options) {
        TextFile file = options.files().open(source);
        this.workload = Workloads.read(file, options);
        this.machine = WorkloadForms.swfHeader(file);
        this.options = options;
        this.source = file.location();
    }

    public long jobs() {
        return workload.submissions();
    }

    /** Warns of what the form cannot hold, or refuses it, before anything is written. */
    public void check(Form form, boolean lossy) throws IOException {
        if (form == Form.EVENTS) {
            return;
        }
        Tally tally = new Tally(options);
        Losses losses = new Losses(form.name(), lossy, tally);
        if (dependsOnWindow()) {
            losses.ofSchedule(source, "a history's window", "it starts cold, and runs on past the export");
        }
        write(form, Writer.nullWriter(), losses);
        tally.report();
    }

    public void write(Form form, Writer out) throws IOException {
        write(form, out, new Losses(form.name(), true, Tally.silent()));
    }

    private void write(Form form, Writer out, Losses losses) throws IOException {
        switch (form) {
            case EVENTS -> EventsWriter.write(workload, out);
            case CSV -> CsvWriter.write(workload, out, losses);
            case SWF -> SwfWriter.write(workload, machine, out, losses);
        }
    }

    /** Whether a job came before the window, or was not over at its end. */
    private boolean dependsOnWindow() {
        Optional<Window> window = workload.window();
        if (window.isEmpty()) {
            return false;
        }
        long origin = workload.origin().orElse(0);
        try (Stream<WorkloadEvent> events = workload.events()) {
            return events.anyMatch(event -> event instanceof Submission job
                    && (origin + job.time() < window.get().from()
                            || job.recorded()
                                    .filter(run -> run.end() > window.get().until() - origin)
                                    .isPresent()));
        }
    }
}
