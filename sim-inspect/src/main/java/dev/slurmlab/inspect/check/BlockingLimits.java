package dev.slurmlab.inspect.check;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.run.JobEvents;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the limits that keep a large part of a workload from ever running. A pending reason names neither owner nor
 * value, so the engine is asked again with limits lifted: a limit blocks a job if that limit alone gives it the reason
 * that it has, and the site without limits does not.
 */
final class BlockingLimits {
    private static final double LARGE_PART = 0.25;

    /** The search looks at about this many jobs, and only what it finds is counted over all. */
    private static final double SAMPLE = 2000;

    private final Workload workload;
    private final List<Plugin> plugins;
    private final long jobs;
    private final Map<Cap, Long> found = new LinkedHashMap<>();

    private BlockingLimits(Workload workload, List<Plugin> plugins, long jobs) {
        this.workload = workload;
        this.plugins = plugins;
        this.jobs = jobs;
    }

    /** How many jobs each such limit blocks. */
    static Map<Cap, Long> in(Caps caps, Workload workload, WorkloadCheck check, List<Plugin> plugins) {
        BlockingLimits limits = new BlockingLimits(workload, plugins, check.jobs());
        if (limits.isLargePart(check.hopelessJobs())) {
            limits.blame(caps.all(), caps::withOnly);
        }
        limits.blame(caps.all().stream().filter(Cap::allowsNoJobs).toList(), caps::withJobCountsAtSubmission);
        return limits.found;
    }

    private boolean isLargePart(long count) {
        return count > 0 && count >= LARGE_PART * jobs;
    }

    private void blame(List<Cap> suspects, Function<Set<Cap>, Site> siteWith) {
        if (suspects.isEmpty()) {
            return;
        }
        try (Simulation all = simulate(siteWith.apply(Set.copyOf(suspects)));
                Simulation none = simulate(siteWith.apply(Set.of()));
                Stream<Submission> submissions = JobEvents.submissions(workload)) {
            Random random = new Random(1);
            List<Submission> sample = submissions
                    .filter(job -> random.nextDouble() * jobs < SAMPLE)
                    .toList();
            among(new Search(siteWith, new Obstacles(all), new Obstacles(none), sample), suspects);
        }
    }

    private record Search(
            Function<Set<Cap>, Site> siteWith, Obstacles withAll, Obstacles withNone, List<Submission> sample) {}

    /** Halves the suspects, because a site may have thousands and each question costs a simulation's set-up. */
    private void among(Search search, List<Cap> suspects) {
        try (Simulation simulation = simulate(search.siteWith.apply(Set.copyOf(suspects)))) {
            Obstacles withThese = new Obstacles(simulation);
            Predicate<Submission> blocked = job -> {
                Optional<String> reason = search.withAll.whyNever(job);
                return reason.isPresent()
                        && reason.equals(withThese.whyNever(job))
                        && !reason.equals(search.withNone.whyNever(job));
            };
            // The margin is for the luck of the sample.
            if (search.sample.stream().filter(blocked).count() <= 0.75 * LARGE_PART * search.sample.size()) {
                return;
            }
            if (suspects.size() == 1) {
                count(suspects.get(0), blocked);
                return;
            }
        }
        among(search, suspects.subList(0, suspects.size() / 2));
        among(search, suspects.subList(suspects.size() / 2, suspects.size()));
    }

    private void count(Cap cap, Predicate<Submission> blocked) {
        try (Stream<Submission> submissions = JobEvents.submissions(workload)) {
            long count = submissions.filter(blocked).count();
            if (isLargePart(count)) {
                found.put(cap, count);
            }
        }
    }

    private Simulation simulate(Site site) {
        return Obstacles.idle(site, workload, plugins);
    }
}
