package dev.slurmlab.cli;

import dev.slurmlab.analysis.validate.Validation;
import dev.slurmlab.analysis.validate.ValidationReport;
import dev.slurmlab.analysis.variant.Setups;
import dev.slurmlab.analysis.variant.Sources;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.output.Output;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "validate",
        description = "Replay a site's history with several seeds, and set the result beside what really happened.")
final class ValidateCommand extends SiteCommand {
    private static final int MOST_SEEDS = 1000;

    @Mixin
    WindowOptions window = new WindowOptions();

    @Option(
            names = "--history",
            paramLabel = "EXPORT",
            converter = Bundled.class,
            description = "A sacct export or a jobcomp log. Default: the workload beside CONFIG.")
    @Nullable
    Path export;

    @Mixin
    FocusOptions focus = new FocusOptions();

    @Option(names = "--seeds", paramLabel = "N", description = "How many replays. The default is 5.")
    int seeds = 5;

    @Option(names = "--seed", paramLabel = "N", description = "The first seed. The default is 1.")
    long seed = 1;

    @Option(
            names = "--restarts",
            paramLabel = "N",
            description = "How many short replays from the real state. The default is 20.")
    int restarts = 20;

    @Option(names = "--json", description = "Print the comparison as JSON.")
    boolean json;

    @Option(names = "--out", paramLabel = "FILE", description = "Also write an HTML page.")
    @Nullable
    Path page;

    @Option(
            names = "--idle-events",
            paramLabel = "FILE",
            description =
                    "Write the spans in which nodes stood idle while jobs waited, to review and give to --events.")
    @Nullable
    Path idleFile;

    @Option(names = "--force", description = "Replace files that exist.")
    boolean force;

    @Override
    void execute() {
        checkOptions();
        SiteInputs files = window.applyTo(config.beforeChanges(plugins, warnings()))
                .workload(Optional.ofNullable(export == null ? config.workloadFile : export));
        History history = files.history()
                .orElseThrow(
                        () -> new InputException(
                                Location.of((export == null ? config.path() : export).toString()),
                                "there is no history of real jobs to compare with",
                                "give a sacct export or a jobcomp log with --history, or export the cluster with the script of 'slurmlab init'"));
        Output output = config.output(force);
        Optional.ofNullable(page).ifPresent(output::checkPage);
        Optional.ofNullable(idleFile).ifPresent(output::check);
        Sources sources = config.sources(files);
        Site site = new Setups(sources, warnings()).site(config.changes());
        RunInputs inputs =
                new RunInputs(site, sources.workload(Optional.empty()), seed, plugins.load(site, warnings()));
        Validation validation =
                new Validation(inputs, history, sources.rowsLeftOut(), seeds, restarts, focus.groups(), warnings());
        ValidationReport report = new ValidationReport(validation);
        if (json) {
            report.json().print(out());
        } else {
            out().print(report.text());
        }
        if (page != null) {
            output.writePage(page, report.page().html());
        }
        if (idleFile != null) {
            writeIdleSpans(validation.idleEvents(), idleFile, output);
        }
    }

    private void checkOptions() {
        if (config.changes().changesJobs()) {
            throw new InputException(
                    Location.of("--set"),
                    "validate replays the history's own jobs",
                    "change the jobs with run or sweep");
        }
        if (seeds < 1 || seeds > MOST_SEEDS) {
            throw new InputException(
                    Location.of("--seeds"), seeds + " is out of range", "give a number from 1 to 1,000");
        }
        if (restarts < 0 || restarts > MOST_SEEDS) {
            throw new InputException(
                    Location.of("--restarts"), restarts + " is out of range", "give a number from 0 to 1,000");
        }
        if (config.workloadFile != null && export != null) {
            throw new InputException(
                    Location.of("--workload"), "validate replays the jobs of --history", "leave it out");
        }
    }

    private void writeIdleSpans(Optional<String> events, Path file, Output output) {
        if (events.isPresent()) {
            output.write(file, out -> out.write(events.get()));
        } else {
            warnings().warn(Location.of(file.toString()), "not written, for no idle node could be named");
        }
    }
}
