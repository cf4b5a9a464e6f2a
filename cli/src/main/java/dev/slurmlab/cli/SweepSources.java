package dev.slurmlab.cli;

import dev.slurmlab.analysis.internal.sweep.Sweep;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import java.nio.file.Path;
import java.util.Optional;

/** The files of a sweep, read under the command line's options. */
record SweepSources(ConfigOptions options, Warnings warnings) implements Sweep.Sources {
    @Override
    public Site site(Optional<Path> config, Optional<Path> accounts) {
        boolean own = config.isEmpty() && accounts.isEmpty();
        return (own ? options : options.with(config, accounts, Optional.empty())).site(warnings);
    }

    @Override
    public Workload workload(Optional<Path> file) {
        return (file.isEmpty() ? options : options.with(Optional.empty(), Optional.empty(), file)).workload(warnings);
    }
}
