package dev.slurmlab.cli;

import dev.slurmlab.analysis.variant.Sources;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.workload.SiteInputs;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The files of a run or a sweep, read under the command line's options. */
final class GivenSources implements Sources {
    private final ConfigOptions options;
    private final SiteInputs own;
    private final Map<Path, SiteInputs> otherWorkloads = new HashMap<>();

    GivenSources(ConfigOptions options, SiteInputs own) {
        this.options = options;
        this.own = own;
    }

    @Override
    public Site described() {
        return own.described();
    }

    @Override
    public Site site(Optional<Path> config, Optional<Path> accounts) {
        return (config.isEmpty() && accounts.isEmpty() ? own : own.with(config, accounts, Optional.empty()))
                .presentSite();
    }

    @Override
    public Site siteFor(Optional<Path> workload, Optional<Path> config, Optional<Path> accounts) {
        SiteInputs base = with(workload);
        return config.isEmpty() && accounts.isEmpty() ? base.site() : base.siteOf(own.with(config, accounts, workload));
    }

    @Override
    public Workload workload(Optional<Path> file) {
        return options.workload(with(file));
    }

    @Override
    public Optional<History> history(Optional<Path> workload) {
        return with(workload).history();
    }

    @Override
    public String text(Path file) {
        return options.reading.files().open(file).text();
    }

    @Override
    public long rowsLeftOut() {
        return options.reading.files().rowsLeftOut();
    }

    private SiteInputs with(Optional<Path> workload) {
        return workload.map(file -> otherWorkloads.computeIfAbsent(
                        file, absent -> own.with(Optional.empty(), Optional.empty(), workload)))
                .orElse(own);
    }
}
