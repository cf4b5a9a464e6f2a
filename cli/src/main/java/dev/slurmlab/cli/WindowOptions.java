package dev.slurmlab.cli;

import dev.slurmlab.formats.workload.SiteInputs;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that replay a history. */
final class WindowOptions {
    @Option(
            names = "--from",
            paramLabel = "TIME",
            description =
                    "Begin later than the history's window does, with the jobs, queue and usage as they then were.")
    @Nullable
    String from;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description = "Count only jobs submitted before this. Default: the end of the history's window.")
    @Nullable
    String until;

    @Option(
            names = "--events",
            paramLabel = "FILE",
            converter = Bundled.class,
            description = "Outages and reservations to add, as the scontrol lines of an events file.")
    @Nullable
    Path events;

    boolean anyGiven() {
        return from != null || until != null || events != null;
    }

    SiteInputs applyTo(SiteInputs inputs) {
        return inputs.events(Optional.ofNullable(events))
                .between(Optional.ofNullable(from), Optional.ofNullable(until));
    }
}
