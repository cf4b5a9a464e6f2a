package dev.slurmlab.cli;

import dev.slurmlab.analysis.advise.Advice;
import dev.slurmlab.analysis.advise.Adviser;
import dev.slurmlab.store.RunStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "advise",
        description = "Suggest time limits from the time that jobs used, and say what they would save.",
        sortOptions = false)
final class AdviseCommand extends Subcommand {
    private static final int ROWS = 40;
    private static final int MOST_SEEDS = 1000;

    @Option(names = "--run", required = true, paramLabel = "DIR", description = "The run or imported history.")
    Path run = Path.of("");

    @Option(
            names = {"-u", "--user"},
            split = ",",
            paramLabel = "USER",
            description = "Advise only these users; the others keep their limits.")
    List<String> users = new ArrayList<>();

    @Option(names = "--min-jobs", paramLabel = "N", description = "Leave out job names with fewer jobs. Default: 1.")
    int minJobs = 1;

    @Option(
            names = "--seeds",
            paramLabel = "N",
            description = "Seeds on which to simulate the saving; 0 for none. Default: 3.")
    int seeds = 3;

    @Option(names = "--all", description = "Show every row, not the first 40.")
    boolean all;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Override
    void execute() {
        require(
                seeds >= 0 && seeds <= MOST_SEEDS,
                "--seeds " + seeds + " is out of range",
                "give a number from 0 to " + MOST_SEEDS);
        try (RunStore store = RunStore.open(run)) {
            Advice advice = Adviser.advise(store, users, minJobs, seeds, plugins.load(warnings()), warnings());
            if (json) {
                advice.json().print(out());
            } else {
                advice.print(out(), all ? Integer.MAX_VALUE : ROWS);
            }
        }
    }
}
