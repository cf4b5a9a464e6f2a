package dev.slurmlab.testkit;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.WorkloadEvent;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitrary;

/**
 * jqwik generators of small, crowded cases: up to 9 nodes, 5 users and 24 jobs. They shrink by dropping jobs, options,
 * nodes and features, and by lowering sizes and times. Which cases a seed gives may change between releases.
 */
public final class Scenarios {
    private Scenarios() {}

    /** As {@link #using} with every feature. */
    public static Arbitrary<Scenario> any(String... settings) {
        return using(EnumSet.allOf(Feature.class), settings);
    }

    /**
     * Scenarios that each use up to six of {@code features}, so that those meet often. With none, every job asks for
     * tasks and a time that the one partition can give. Some jobs of other scenarios are rejected, or never start.
     *
     * @param settings lines of slurm.conf that every scenario has, such as {@code SelectType=select/linear} or {@code
     *     SchedulerParameters.bf_window=5}. The default plugins are those of {@link Scenario#of(String)}
     */
    public static Arbitrary<Scenario> using(Set<Feature> features, String... settings) {
        Settings fixed = Settings.of(settings);
        return Sketch.sketches().map(sketch -> {
            Wording wording = new Wording(sketch, features);
            Site site = new SiteWriter(sketch, wording).site(fixed);
            return Scenario.of(site, new WorkloadWriter(sketch, wording, site).events())
                    .seed(sketch.seed());
        });
    }

    /** Machines with partitions, threads, features, GPUs and switches. */
    public static Arbitrary<Cluster> clusters() {
        return sites(EnumSet.of(
                        Feature.PARTITIONS,
                        Feature.PLACEMENT,
                        Feature.CONSTRAINTS,
                        Feature.GPUS,
                        Feature.MEMORY,
                        Feature.TOPOLOGY))
                .map(Site::cluster);
    }

    /** Account trees with QOS and limits. Shares may be zero or {@code parent}, and a user may be in two accounts. */
    public static Arbitrary<Accounts> accountTrees() {
        return sites(EnumSet.of(Feature.LIMITS)).map(Site::accounts);
    }

    /** Jobs of up to eight tasks and ten minutes, from the first users of a site, for its default partition. */
    public static Arbitrary<List<WorkloadEvent>> workloads(Site site) {
        return Sketch.sketches()
                .map(sketch -> new WorkloadWriter(sketch, new Wording(sketch, Set.of()), site).events());
    }

    private static Arbitrary<Site> sites(Set<Feature> features) {
        return Sketch.sketches()
                .map(sketch -> new SiteWriter(sketch, new Wording(sketch, features)).site(Settings.NONE));
    }
}
