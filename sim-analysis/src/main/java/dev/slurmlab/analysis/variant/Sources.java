package dev.slurmlab.analysis.variant;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.SubmitReplay;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.text.InputFiles;
import dev.slurmlab.formats.workload.SiteInputs;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Reads the user's files, under the command line's options. An empty path stands for what the command line gave. */
public final class Sources {
    private final Path config;
    private final SiteInputs own;
    private final InputFiles files;
    private final Map<Path, SiteInputs> otherWorkloads = new HashMap<>();

    public Sources(Path config, SiteInputs own, InputFiles files) {
        this.config = config;
        this.own = own;
        this.files = files;
    }

    /** The command line's site, for reading its settings. */
    public Site described() {
        return own.described();
    }

    /** The site as it is today, for jobs that are generated. */
    Site site(Optional<Path> config, Optional<Path> accounts) {
        return (config.isEmpty() && accounts.isEmpty() ? own : own.with(config, accounts, Optional.empty()))
                .presentSite();
    }

    /** The site on which a workload runs; for a history, as it was then. */
    Site siteFor(Optional<Path> workload, Optional<Path> config, Optional<Path> accounts) {
        SiteInputs base = with(workload);
        return config.isEmpty() && accounts.isEmpty() ? base.site() : base.siteOf(own.with(config, accounts, workload));
    }

    public Workload workload(Optional<Path> file) {
        return with(file)
                .workload()
                .orElseThrow(() -> new InputException(
                        Location.of(config.toString()),
                        "there is no workload",
                        "give one with --workload, or make one with 'slurmlab generate'"));
    }

    /** What really happened, if the workload is a history. */
    public Optional<History> history(Optional<Path> workload) {
        return with(workload).history();
    }

    /** The site with another job_submit.lua. A history has not passed that one, so by default its jobs go through it. */
    Site withScript(Site site, Path script) {
        Settings settings = site.settings();
        Site replaying = settings.has(SubmitReplay.KEY)
                ? site
                : site.toBuilder()
                        .settings(settings.with(SubmitReplay.KEY, "recorded"))
                        .build();
        return own.withScript(replaying, script);
    }

    /** For a variant that turns the plugin on. */
    Site withOwnScript(Site site, Optional<Path> otherConfig) {
        return own.withOwnScript(site, otherConfig.orElse(config));
    }

    /** The text of a description. */
    String text(Path file) {
        return files.open(file).text();
    }

    /** The rows of the files so far that could not be read. */
    public long rowsLeftOut() {
        return files.rowsLeftOut();
    }

    private SiteInputs with(Optional<Path> workload) {
        return workload.map(file -> otherWorkloads.computeIfAbsent(
                        file, absent -> own.with(Optional.empty(), Optional.empty(), workload)))
                .orElse(own);
    }
}
