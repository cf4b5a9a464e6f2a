package dev.slurmlab.inspect.sacct;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.inspect.printing.TableStyle;
import dev.slurmlab.inspect.printing.TableStyle.Column;
import dev.slurmlab.store.query.Database;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Slurm's sacct over a stored run. */
public final class Sacct {

    private Sacct() {}

    public static void print(Path dir, SacctOptions options, ZoneId zone, PrintWriter out, Warnings warnings) {
        try (Database run = Database.open(dir)) {
            PrintContext spelling = new PrintContext(run, options, zone);
            Selection selection = new Selection(options, zone, spelling.now);
            Filters filters = new Filters(options);
            List<Column> columns = fields(run).parse(format(options));
            List<String> names = columns.stream().map(Column::header).toList();
            if (spelling.imported) {
                warnOfGaps(Stream.concat(names.stream(), filters.fields().stream()), spelling, selection, warnings);
            }
            Optional<TimeSpan> clip = options.truncate ? selection.window() : Optional.empty();
            Stream<JobRow> rows = run.jobs(selection.query())
                    .map(job -> new JobRow(job, spelling, clip))
                    .filter(filters);
            if (options.json) {
                new SacctJson(spelling).print(rows, out);
                return;
            }
            boolean steps = !options.allocationsOnly && !options.completion && !spelling.imported;
            TableStyle layout = new TableStyle(columns, options.style(), out);
            layout.printHeader();
            rows.forEach(row -> {
                if (selection.wantsAllocation(row.job())) {
                    layout.printRow(Lists.transform(names, row::text));
                }
                if (steps && row.hasRun() && selection.wantsBatchStep(row.job())) {
                    layout.printRow(Lists.transform(names, new BatchStep(row, spelling)::text));
                }
            });
        }
    }

    /** Lists the fields of the run's release of Slurm, or with no run those of the newest. */
    public static void printFields(Optional<Path> dir, PrintWriter out) {
        if (dir.isEmpty()) {
            new Fields(Release.NEWEST, List.of()).printNames(out);
            return;
        }
        try (Database run = Database.open(dir.get())) {
            fields(run).printNames(out);
        }
    }

    private static void warnOfGaps(
            Stream<String> fields, PrintContext spelling, Selection selection, Warnings warnings) {
        List<String> missing = fields.filter(spelling::lacks).distinct().toList();
        if (!missing.isEmpty()) {
            warnings.warn(
                    Location.NONE,
                    "the export had no " + String.join(", ", missing) + "; taken as blank"
                            + (missing.stream().anyMatch(name -> name.matches(".*Comment|Extra"))
                                    ? " (an import keeps no comments)"
                                    : ""));
        }
        if (selection.wants(JobState.SUSPENDED)) {
            warnings.warn(
                    Location.NONE,
                    spelling.lacks("Suspended")
                            ? "the export had no Suspended, so no job is known to have been suspended"
                            : "an export does not say when a job was suspended; these were, at some time in their run");
        }
    }

    private static Fields fields(Database run) {

        return new Fields(run.release().orElse(Release.NEWEST), run.exportedColumns());
    }

    private static String format(SacctOptions options) {
        String chosen = String.join(",", options.format)
                + (options.brief ? "," + Fields.BRIEF : "")
                + (options.longFormat ? "," + Fields.LONG : "");
        if (!chosen.isEmpty()) {
            return chosen;
        }
        String usual = options.completion ? Fields.COMPLETION : Fields.DEFAULT;
        return Objects.requireNonNullElse(Strings.emptyToNull(System.getenv("SACCT_FORMAT")), usual);
    }
}
