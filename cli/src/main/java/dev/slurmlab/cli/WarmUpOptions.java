package dev.slurmlab.cli;

import dev.slurmlab.analysis.internal.validate.WarmUp;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that can replay a part of a history. */
final class WarmUpOptions {
    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "Begin here, with the history's running jobs, queue and fair-share usage as they then were.")
    @Nullable
    String from;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description = "Count only jobs submitted before this. Default: up to the history's last submission.")
    @Nullable
    String until;

    @Option(
            names = "--usage",
            paramLabel = "SOURCE",
            description =
                    "Fair-share usage at the start: sshare (the default, if the accounts have RawUsage) or history.")
    WarmUp.@Nullable Usage usage;

    @Option(
            names = "--events",
            paramLabel = "FILE",
            description = "Outages and reservations to add, as the scontrol lines of an events file.")
    @Nullable
    Path events;

    /** Whether only a part of the workload counts. */
    boolean selectsPart(Site site) {
        return from != null || until != null || usage != null || site.settings().has("WarmStart");
    }

    Site withEvents(Site site, Warnings warnings) {
        return events == null ? site : WarmUp.withCommands(site, events, warnings);
    }

    WarmUp apply(Site site, Workload workload, Warnings warnings) {
        WarmUp warmUp = new WarmUp(site, workload, warnings);
        if (from != null) {
            warmUp.from(from);
        }
        if (until != null) {
            warmUp.until(until);
        }
        return warmUp.usage(usage == null ? WarmUp.Usage.SSHARE : usage);
    }
}
