package dev.slurmlab.cli;

import dev.slurmlab.analysis.generate.Description;
import dev.slurmlab.analysis.generate.GeneratedWorkload;
import dev.slurmlab.analysis.generate.Generator;
import dev.slurmlab.analysis.generate.IdleCluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.formats.workload.Workloads;
import dev.slurmlab.store.output.Output;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code slurmlab generate}. */
@Command(
        name = "generate",
        description = "Make a seeded workload for a cluster, from a description or after a history.",
        sortOptions = false)
final class GenerateCommand extends SiteCommand {

    @Option(
            names = "--description",
            paramLabel = "FILE",
            converter = Bundled.class,
            description = "The job mix, users and rhythm. Default: a general mix.")
    @Nullable
    Path descriptionFile;

    @Option(
            names = "--fit",
            paramLabel = "FILE",
            converter = Bundled.class,
            description = "Imitate this history or workload.")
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

        require(
                target == null || accountsTarget == null || !whole(target).equals(whole(accountsTarget)),
                "--out and --write-accounts name one file",
                "name two");
        require(config.workloadFile == null, "generate makes a workload, and takes none", "use --fit to imitate one");
        Description description = description();
        SiteInputs inputs = config.inputs(plugins, warnings());
        Site site = inputs.presentSite();
        IdleCluster idle = new IdleCluster(tried -> plugins.load(tried, warnings()), warnings());
        Generator generator = history == null
                ? Generator.of(site, description, warnings())
                : idle.fit(site, description, config.sources(inputs).workload(Optional.of(history)), keepNames);
        Output output = config.output(force);
        Stream.of(target, accountsTarget).filter(Objects::nonNull).forEach(output::check);
        GeneratedWorkload workload = generator.workload(description.seed());
        if (history == null) {
            idle.warnOfImpossibleJobs(generator.site(), workload);
        } else if (!keepNames) {
            idle.warnOfUnknownNames(site, generator.site(), workload, accountsTarget != null);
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
        err().println(workload.totals().describe());
    }

    private Description description() {
        Description written = descriptionFile == null
                ? Description.parse("", "")
                : Description.parse(descriptionFile.toString(), config.reading.text(descriptionFile));
        return written.with(Stream.of(
                        GivenOption.of("Load", load),
                        GivenOption.of("Days", days),
                        GivenOption.of("Jobs", jobs),
                        GivenOption.of("Users", users),
                        GivenOption.of("Seed", seed))
                .flatMap(Optional::stream)
                .toList());
    }
}
