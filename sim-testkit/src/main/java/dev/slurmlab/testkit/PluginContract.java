package dev.slurmlab.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.plugin.Plugin;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import net.jqwik.api.Arbitrary;
import org.junit.jupiter.api.Test;

/**
 * The JUnit tests that every plugin must pass. Extend the subclass for your plugin's type:
 *
 * <pre>{@code
 * class EasyContractTest extends SchedulerContract {
 *     protected Plugin.Schedule plugin() {
 *         return new EasyPlugin();
 *     }
 * }
 * }</pre>
 *
 * <p>The other plugins are those of {@link Scenario#of(String)}. A failure prints the smallest scenario that was found.
 * Later releases may add tests of what the plugin interfaces already promise.
 *
 * @param <P> the type of plugin
 */
public abstract class PluginContract<P extends Plugin> {
    PluginContract() {}

    /** The plugin under test. */
    protected abstract P plugin();

    /** Lines of slurm.conf for every scenario, as in {@link Scenarios#using}, such as the plugin's own options. */
    protected List<String> settings() {
        return List.of();
    }

    /** The features that scenarios may use. */
    protected Set<Feature> features() {
        return EnumSet.allOf(Feature.class);
    }

    /** How many scenarios each test tries. */
    protected int tries() {
        return 40;
    }

    /** The seed from which scenarios are drawn. */
    protected long seed() {
        return 1;
    }

    /** Its name fits its type, it runs on this API, and each option is a key or {@code key.item}. */
    @Test
    public final void describesItself() {
        P plugin = plugin();
        assertThat(plugin.name()).matches(PluginKind.of(plugin).prefix() + "[\\w.-]+");
        assertThat(plugin.apiVersion()).isBetween(1, Plugin.API_VERSION);
        assertThat(plugin.description()).doesNotContain("\n");
        assertThat(plugin.options()).allMatch(option -> option.matches("[\\w.-]+"));
    }

    /** Every run keeps all {@link Invariants}. One plugin object serves many runs, so it must keep no state. */
    @Test
    public final void keepsTheInvariants() {
        forAll(features(), Invariants::assertAll);
    }

    /** Where every job is possible and nothing else happens, none that was accepted is left waiting. */
    @Test
    public final void leavesNoPlainJobWaiting() {
        forAll(
                Set.of(),
                scenario -> assertThat(scenario.run().records())
                        .as("the jobs")
                        .allMatch(record -> record.state().isEnded(), "have ended"));
    }

    /** Lines that the type of plugin needs, which {@link #settings} may replace. */
    List<String> typeSettings() {
        return List.of();
    }

    final void forAll(Set<Feature> features, Consumer<Scenario> property) {
        P plugin = plugin();
        PluginKind kind = PluginKind.of(plugin);
        List<String> lines = new ArrayList<>(typeSettings());
        lines.addAll(settings());
        lines.add(kind.key() + "=" + kind.value(plugin));
        Arbitrary<Scenario> scenarios = Scenarios.using(features, lines.toArray(String[]::new));
        Check.forAll(scenarios.map(scenario -> scenario.use(plugin)), seed(), tries(), property);
    }
}
