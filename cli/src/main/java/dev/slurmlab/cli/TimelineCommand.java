package dev.slurmlab.cli;

import dev.slurmlab.inspect.timeline.Timeline;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "timeline",
        description = "Write the jobs and resources that were pending, running and suspended over time, as CSV.",
        sortOptions = false)
final class TimelineCommand extends Subcommand {
    @Option(names = "--run", required = true, paramLabel = "DIR", description = "The run or imported history.")
    Path run = Path.of("");

    @Option(names = "--step", paramLabel = "TIME", description = "The time between rows: 30s, 15m, 1d. Default: 1h.")
    String step = "1h";

    @Option(names = "--by", paramLabel = "GROUP", description = "One row for each partition, account, qos or user.")
    Timeline.@Nullable Grouping grouping;

    @Option(
            names = {"-S", "--starttime"},
            paramLabel = "TIME",
            description = "The first row. Default: the run's beginning.")
    String start = "";

    @Option(
            names = {"-E", "--endtime"},
            paramLabel = "TIME",
            description = "The last row. Default: the run's end.")
    String end = "";

    @Override
    void execute() {
        new Timeline(Optional.ofNullable(grouping), Timeline.parseStep(step), zone()).print(run, start, end, out());
    }
}
