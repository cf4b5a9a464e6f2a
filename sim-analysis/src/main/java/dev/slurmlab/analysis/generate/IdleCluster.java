package dev.slurmlab.analysis.generate;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.check.Obstacles;
import java.util.List;
import java.util.function.Function;

/** Tries jobs on a cluster that is idle, so that a workload does not silently hold some that could never run. */
public final class IdleCluster {
    /** How many of a workload's first jobs are tried. */
    private static final int TRIED_JOBS = 300;

    private final Function<Site, List<Plugin>> plugins;
    private final Warnings warnings;

    public IdleCluster(Function<Site, List<Plugin>> plugins, Warnings warnings) {
        this.plugins = plugins;
        this.warnings = warnings;
    }

    /** Imitates those jobs of a history that the site could run. */
    public Generator fit(Site site, Description description, Workload history, boolean keepNames) {
        try (Simulation idle = Obstacles.idle(site, history, plugins.apply(site))) {
            return Generator.fitted(
                    site, description, history, job -> idle.whyNever(job).isEmpty(), keepNames, warnings);
        }
    }

    public void warnOfImpossibleJobs(Site site, Workload workload) {
        refusals(site, workload).forEach(refusal -> warn("some jobs of class " + refusal));
    }

    /** {@code writesAccounts} says whether the user also gets the accounts of the {@code renamed} site. */
    public void warnOfUnknownNames(Site real, Site renamed, Workload workload, boolean writesAccounts) {
        if (!refusals(renamed, workload).isEmpty()) {
            warn(
                    "this site's partitions admit accounts by name, and refuse some made-up ones; use --keep-names for this site");
        } else if (!writesAccounts && !real.accounts().equals(renamed.accounts())) {
            warn(
                    "this site does not know the made-up users; add --write-accounts FILE and give that to run --accounts, or use --keep-names");
        }
    }

    /** The names of those of the first jobs that could never run, each with its cause. */
    private List<String> refusals(Site site, Workload workload) {
        List<WorkloadEvent> first = workload.events().limit(TRIED_JOBS).toList();
        try (Simulation idle = Obstacles.idle(site, Workload.of(first), plugins.apply(site))) {
            return first.stream()
                    .map(event -> ((Submission) event).request())
                    .flatMap(job -> idle.whyNever(job).map(why -> job.name() + " could never run: " + why).stream())
                    .toList();
        }
    }

    private void warn(String message) {
        warnings.warn(Location.NONE, message);
    }
}
