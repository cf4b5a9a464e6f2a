package dev.slurmlab.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.PriorityTerm;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.result.ClusterState;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The tests that a {@code PriorityType} plugin must pass. Whether it is fair is for {@link Fairness} to say. */
public abstract class PriorityContract extends PluginContract<Plugin.Priority> {
    /** For a test class. */
    protected PriorityContract() {}

    /** It shows one share for each association or none, and any terms that it shows add up to the priority. */
    @Test
    public final void explainsItsPriorities() {
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        features.addAll(features());
        // An administrator may set a priority that no terms explain.
        features.remove(Feature.COMMANDS);
        forAll(features, scenario -> scenario.run(100, simulation -> examine(simulation.state())));
    }

    private static void examine(ClusterState state) {
        assertThat(state.shares().size())
                .as("the number of shares")
                .isIn(0, state.site().accounts().associations().size());
        boolean onlyRises = state.site().settings().options("PriorityFlags").has("INCR_ONLY");
        for (QueueEntry entry : state.queue()) {
            List<PriorityTerm> terms = state.priorityTerms(entry);
            if (!terms.isEmpty() && entry.priority() > 0) {
                double sum = terms.stream().mapToDouble(PriorityTerm::value).sum();
                long expected = Math.max(1, Math.min(PriorityPolicy.MAX_PRIORITY, (long) sum));
                assertThat(entry.priority())
                        .as(
                                "the priority of job %s, with the terms %s",
                                entry.job().displayId(), terms)
                        .isBetween(expected - 1, onlyRises ? PriorityPolicy.MAX_PRIORITY : expected + 1);
            }
        }
    }
}
