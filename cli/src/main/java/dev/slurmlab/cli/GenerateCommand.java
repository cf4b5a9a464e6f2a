package dev.slurmlab.cli;

import dev.slurmlab.analysis.generate.Description;
import dev.slurmlab.analysis.generate.GeneratedWorkload;
import dev.slurmlab.analysis.generate.Generator;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.formats.workload.Workloads;
import dev.slurmlab.store.output.Output;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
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

    @Option(names = "--keep-names", description = "With --fit, use the history's users and accounts, not made-up ones.")
    boolean keepNames;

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
    void execute() {

        if (target != null
                && accountsTarget != null
                && target.toAbsolutePath()
                        .normalize()
                        .equals(accountsTarget.toAbsolutePath().normalize())) {
            throw new InputException("--out and --write-accounts name one file", "name two");
        }
        if (config.workloadFile != null) {
            throw new InputException("generate makes a workload, and takes none", "use --fit to imitate one");
        }
        Description description = description();
        SiteInputs inputs = config.inputs(plugins, warnings());
        Generator generator = generator(inputs, description);
        Output output = config.output(force);
        Stream.of(target, accountsTarget).filter(Objects::nonNull).forEach(output::check);
        GeneratedWorkload workload = generator.workload(description.seed());
        if (history == null) {
            warnOfImpossibleJobs(generator.site(), workload);
        } else if (!keepNames) {
            warnOfUnknownNames(inputs.presentSite(), generator.site(), workload);
        }
        if (target == null) {
            Workloads.writeEvents(workload, out());
        } else {
            output.write(target, out -> Workloads.writeEvents(workload, out));
        }
        if (accountsTarget != null) {
            String script = SlurmFiles.write(generator.site()).getOrDefault("sacctmgr.script", "");
            output.write(accountsTarget, out -> out.write(script));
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
                    site, description, model, request -> idle.whyNever(request).isEmpty(), keepNames, warnings());
        }
    }

    private Simulation idle(Site site, Workload workload) {
        return Simulation.of(site, workload)
                .plugins(plugins.load(site, warnings()))
                .warnings(Warnings.IGNORE)
                .build();
    }

    private void warnOfImpossibleJobs(Site site, Workload workload) {
        refusals(site, workload).stream()
                .map(refusal ->
                        "some jobs of class " + refusal.getKey().name() + " could never run: " + refusal.getValue())
                .forEach(message -> warnings().warn(Location.NONE, message));
    }

    private void warnOfUnknownNames(Site real, Site renamed, Workload workload) {
        if (!refusals(renamed, workload).isEmpty()) {
            warnings()
                    .warn(
                            Location.NONE,
                            "this site's partitions admit accounts by name, and refuse some made-up ones; use --keep-names for this site");
        } else if (accountsTarget == null && !real.accounts().equals(renamed.accounts())) {
            warnings()
                    .warn(
                            Location.NONE,
                            "this site does not know the made-up users; add --write-accounts FILE and give that to run --accounts, or use --keep-names");
        }
    }

    /** Those of the first jobs that the idle cluster could never run, and why. */
    private List<Map.Entry<JobRequest, String>> refusals(Site site, Workload workload) {
        List<WorkloadEvent> first = workload.events().limit(TRIED_JOBS).toList();
        try (Simulation idle = idle(site, Workload.of(first))) {
            return first.stream()
                    .map(event -> ((Submission) event).request())
                    .flatMap(request -> idle.whyNever(request).map(why -> Map.entry(request, why)).stream())
                    .toList();
        }
    }
}
