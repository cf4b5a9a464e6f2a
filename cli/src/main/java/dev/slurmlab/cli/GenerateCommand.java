package dev.slurmlab.cli;

import dev.slurmlab.analysis.internal.generate.Description;
import dev.slurmlab.analysis.internal.generate.GeneratedWorkload;
import dev.slurmlab.analysis.internal.generate.Generator;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.internal.replay.SiteInputs;
import dev.slurmlab.formats.internal.workload.Workloads;
import dev.slurmlab.inspect.internal.output.Figures;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code slurmlab generate}. */
@Command(
        name = "generate",
        description = "Make a seeded workload for a cluster, from a description or after a history.",
        sortOptions = false)
final class GenerateCommand extends Subcommand {
    /** How many of the first jobs are tried on the idle cluster. */
    private static final int TRIED_JOBS = 300;

    @Mixin
    ConfigOptions config = new ConfigOptions();

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Option(
            names = "--description",
            paramLabel = "FILE",
            description = "The job mix, users and rhythm. Default: a general mix.")
    @Nullable
    Path descriptionFile;

    @Option(names = "--fit", paramLabel = "FILE", description = "Imitate this history or workload.")
    @Nullable
    Path history;

    @Option(names = "--load", paramLabel = "SHARE", description = "The share of the CPUs to ask for. Default: 0.9.")
    @Nullable
    String load;

    @Option(names = "--days", paramLabel = "N", description = "How long jobs keep coming. Default: 7.")
    @Nullable
    String days;

    @Option(names = "--jobs", paramLabel = "N", description = "How many submissions to make.")
    @Nullable
    String jobs;

    @Option(names = "--users", paramLabel = "N", description = "Make up this many users. Default: the site's own.")
    @Nullable
    String users;

    @Option(names = "--seed", paramLabel = "N", description = "Default: 1.")
    @Nullable
    String seed;

    @Option(names = "--out", paramLabel = "FILE", description = "Gzipped if it ends in .gz. Default: standard output.")
    @Nullable
    Path target;

    @Option(
            names = "--write-accounts",
            paramLabel = "FILE",
            description = "Also write a sacctmgr script of the users, accounts and QOS.")
    @Nullable
    Path accountsTarget;

    @Option(names = "--force", description = "Replace files that exist.")
    boolean force;

    @Override
    void execute() throws IOException {
        Stream.of(target, accountsTarget).filter(Objects::nonNull).forEach(this::requireFree);
        if (config.workloadFile != null) {
            throw new InputException("generate makes a workload, and takes none", "use --fit to imitate one");
        }
        Description description = description();
        Generator generator = generator(config.inputs(warnings()), description);
        GeneratedWorkload workload = generator.workload(description.seed());
        if (history == null) {
            warnOfImpossibleJobs(generator.site(), workload);
        }
        if (target == null) {
            Workloads.writeEvents(workload, out());
        } else {
            write(target, out -> Workloads.writeEvents(workload, out));
        }
        if (accountsTarget != null) {
            String script = SlurmFiles.write(generator.site()).getOrDefault("sacctmgr.script", "");
            write(accountsTarget, out -> new PrintWriter(out).append(script).flush());
        }
        GeneratedWorkload.Totals totals = workload.totals();
        err().println(Figures.count(totals.submissions(), "submission") + " over " + Figures.duration(totals.seconds())
                + ", asking for "
                + Figures.percent(totals.cpuLoad()) + " of the CPUs"
                + (totals.gpuLoad() > 0 ? " and " + Figures.percent(totals.gpuLoad()) + " of the GPUs" : ""));
    }

    private Description description() {
        Description written = descriptionFile == null
                ? Description.parse("", "")
                : Description.parse(
                        descriptionFile.toString(),
                        config.reading.files().open(descriptionFile).text());
        return written.with(Stream.of(
                        GivenOption.of("Load", load),
                        GivenOption.of("Days", days),
                        GivenOption.of("Jobs", jobs),
                        GivenOption.of("Users", users),
                        GivenOption.of("Seed", seed))
                .flatMap(Optional::stream)
                .toList());
    }

    private Generator generator(SiteInputs inputs, Description description) {
        Site site = inputs.presentSite();
        if (history == null) {
            return Generator.of(site, description, warnings());
        }
        Workload model = config.workload(inputs.with(Optional.empty(), Optional.empty(), Optional.of(history)));
        try (Simulation idle = idle(site, model)) {
            return Generator.fitted(
                    site, description, model, request -> idle.whyNever(request).isEmpty(), warnings());
        }
    }

    private Simulation idle(Site site, Workload workload) {
        return Simulation.of(site, workload)
                .plugins(plugins.load(site, warnings()))
                .warnings(Warnings.IGNORE)
                .build();
    }

    private void warnOfImpossibleJobs(Site site, Workload workload) {
        List<WorkloadEvent> first = workload.events().limit(TRIED_JOBS).toList();
        try (Simulation idle = idle(site, Workload.of(first))) {
            first.stream()
                    .map(event -> ((Submission) event).request())
                    .flatMap(request -> idle
                            .whyNever(request)
                            .map(why -> "some jobs of class " + request.name() + " could never run: " + why)
                            .stream())
                    .distinct()
                    .forEach(message -> warnings().warn(Location.NONE, message));
        }
    }

    private void requireFree(Path file) {
        if (Files.exists(file) && !(force && Files.isRegularFile(file))) {
            throw new InputException(
                    Location.of(file.toString()),
                    "already exists",
                    "name another file, or add --force to replace a plain file");
        }
    }

    /** The file appears whole or not at all. */
    private static void write(Path file, Consumer<Writer> content) throws IOException {
        Path partial = file.toAbsolutePath().resolveSibling(".generate-" + UUID.randomUUID());
        Files.createDirectories(partial.getParent());
        try {
            try (OutputStream bytes = Files.newOutputStream(partial);
                    Writer out = new BufferedWriter(
                            new OutputStreamWriter(
                                    file.toString().endsWith(".gz") ? new GZIPOutputStream(bytes, 1 << 16) : bytes,
                                    StandardCharsets.UTF_8),
                            1 << 16)) {
                content.accept(out);
            }
            Files.move(partial, file, StandardCopyOption.REPLACE_EXISTING);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
