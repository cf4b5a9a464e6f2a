package dev.slurmlab.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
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
        return 100;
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

    /** What it {@link Plugin#promises} holds, as far as {@link Fairness} can find. */
    @Test
    public final void keepsItsPromises() {
        Fairness.of(equip(
                        Scenario.of(String.join("\n", lines()) + "\nNodeName=n1\nPartitionName=p Nodes=ALL"), plugin()))
                .seed(seed())
                .assertPromises();
    }

    /** Lines that the type of plugin needs, which {@link #settings} may replace. */
    List<String> typeSettings() {
        return List.of();
    }

    /** Brings the plugin, and whatever else its type needs. */
    Scenario equip(Scenario scenario, P plugin) {
        return scenario.use(plugin);
    }

    private List<String> lines() {
        return Stream.concat(typeSettings().stream(), settings().stream()).toList();
    }

    final void forAll(Set<Feature> features, Consumer<Scenario> property) {
        P plugin = plugin();
        List<String> lines = new ArrayList<>(lines());
        lines.add(PluginKind.of(plugin).key() + "=" + Scenario.value(plugin));
        Arbitrary<Scenario> scenarios = Scenarios.using(features, lines.toArray(String[]::new));
        Check.forAll(scenarios.map(scenario -> equip(scenario, plugin)), seed(), tries(), property);
    }
}
