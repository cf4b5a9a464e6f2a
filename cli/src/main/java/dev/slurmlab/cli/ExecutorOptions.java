package dev.slurmlab.cli;

import com.google.common.base.Splitter;
import dev.slurmlab.analysis.sweep.Sweep;
import dev.slurmlab.api.InputException;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** Where the runs of a sweep or a search are done. */
final class ExecutorOptions {
    enum Executor {
        LOCAL,
        SLURM
    }

    @Option(names = "--threads", paramLabel = "N", description = "The most runs at a time here. Default: all cores.")
    int threads = Runtime.getRuntime().availableProcessors();

    @Option(
            names = "--executor",
            paramLabel = "local|slurm",
            description = "Run here, or as a job array. Default: local.")
    Executor executor = Executor.LOCAL;

    @Option(
            names = "--sbatch",
            paramLabel = "OPTION",
            description = "An option for sbatch, such as --sbatch=--time=30. May be repeated.")
    List<String> sbatch = new ArrayList<>();

    @Option(
            names = "--tasks",
            paramLabel = "N",
            description = "The most tasks in the array. Default: what MaxArraySize allows.")
    int tasks = Integer.MAX_VALUE;

    void check() {
        Subcommand.require(
                threads > 0 && tasks > 0, "--threads and --tasks must be at least 1", "give a larger number");
        Subcommand.require(
                executor == Executor.SLURM || sbatch.isEmpty(), "--sbatch is for a job array", "add --executor slurm");
    }

    Sweep.Runner runner(PluginOptions plugins) {
        return (sweep, progress) -> {
            try {
                if (executor == Executor.SLURM) {
                    sweep.runOnSlurm(new Sweep.SlurmOptions(worker(plugins), sbatch, tasks), progress);
                } else {
                    sweep.runHere(threads, progress);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InputException("the sweep was interrupted", "repeat the command to resume it");
            }
        };
    }

    /** The command that starts this very JDK and these classes on a compute node. */
    private List<String> worker(PluginOptions plugins) {
        String classPath = Splitter.on(File.pathSeparator)
                .splitToStream(System.getProperty("java.class.path"))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:MaxRAMPercentage=75"));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-Xmx"))
                .forEach(command::add);
        command.addAll(List.of("-cp", classPath, Main.class.getName(), "sweep"));
        plugins.folders().forEach(path -> command.add("--plugin-dir=" + path.toAbsolutePath()));
        return command;
    }
}
