package dev.slurmlab.cli;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.analysis.variant.Patches;
import dev.slurmlab.analysis.variant.Sources;
import dev.slurmlab.analysis.variant.Variant;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.patch.SitePatch;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.store.output.Output;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of every command that takes a configuration. */
abstract class ConfigOptions {
    static final String CONFIG = "A slurm.conf, its folder, a folder exported by the script of 'init', or an SWF log.";

    @Nullable
    Path config;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "Override a setting, such as PriorityWeightAge=1000, SchedulerParameters.bf_window=2880, "
                    + "PartitionName.debug.MaxTime=30 or QOS.long.Priority=10; for run, sweep and check also a change "
                    + "such as AddNodes.n4=8, Load=1.2 or Jobs[user=alice].QOS=short. May be repeated.")
    List<String> overrides = new ArrayList<>();

    @Option(
            names = "--accounts",
            paramLabel = "FILE",
            converter = Bundled.class,
            description =
                    "A sacctmgr script, dump or table, or the output of sshare, to add to those beside CONFIG. May be repeated.")
    List<Path> accountFiles = new ArrayList<>();

    @Option(
            names = "--workload",
            paramLabel = "FILE",
            converter = Bundled.class,
            description = "The jobs. Default: workload.* beside CONFIG, else the file in sim.conf.")
    @Nullable
    Path workloadFile;

    @Mixin
    ReadingOptions reading = new ReadingOptions();

    Path path() {
        return requireNonNull(config);
    }

    /** Whether anything but CONFIG was given. */
    boolean hasOptions() {
        return reading.anyGiven() || workloadFile != null || !overrides.isEmpty() || !accountFiles.isEmpty();
    }

    /** For a command that takes only settings after --set. */
    SiteInputs inputs(PluginOptions plugins, Warnings warnings) {
        changes().changes().stream().findFirst().ifPresent(change -> {
            throw change.invalid(
                    "is not a setting, and this command takes no other change", "use it with run, sweep or check");
        });
        return beforeChanges(plugins, warnings);
    }

    /** The inputs with the settings of --set, for the {@link #changes} to be made to. */
    SiteInputs beforeChanges(PluginOptions plugins, Warnings warnings) {
        List<String> settings = new ArrayList<>(overrides);
        Variant.takeFrom(settings);
        return new SiteInputs(path(), reading.options(warnings))
                .keep(plugins.needs(warnings))
                .set(settings)
                .accounts(accountFiles)
                .workload(Optional.ofNullable(workloadFile));
    }

    /** What --set gives beyond settings: hardware, load, rules and other files. */
    Variant changes() {
        return Variant.takeFrom(new ArrayList<>(overrides));
    }

    /** What the administrator applies for some changes. It keeps every value, for the diff is of the files themselves. */
    SitePatch patch(List<String> changes, Warnings warnings) {
        return Patches.of(
                path(),
                reading.options(warnings),
                options -> new SiteInputs(path(), options).accounts(accountFiles),
                changes);
    }

    /** The way out for what is made of these inputs. */
    Output output(boolean force) {
        return new Output(force, reading.files()::opened);
    }

    Sources sources(SiteInputs inputs) {
        return new Sources(path(), inputs, reading.files());
    }

    /** For a command that needs CONFIG. */
    static final class Required extends ConfigOptions {
        @Parameters(index = "0", paramLabel = "CONFIG", converter = Bundled.class, description = CONFIG)
        void setConfig(Path given) {
            config = given;
        }
    }

    /** For one that can do without, and then sets {@link #config} itself. */
    static final class Omissible extends ConfigOptions {
        @Parameters(index = "0", arity = "0..1", paramLabel = "CONFIG", converter = Bundled.class, description = CONFIG)
        void setConfig(Path given) {
            config = given;
        }
    }
}
