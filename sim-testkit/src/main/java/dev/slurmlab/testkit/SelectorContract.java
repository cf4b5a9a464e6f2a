package dev.slurmlab.testkit;

import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.Plugin;
import org.junit.jupiter.api.Test;

/** The tests that a {@code SelectType} plugin must pass. */
public abstract class SelectorContract extends PluginContract<Plugin.Select> {
    /** For a test class. */
    protected SelectorContract() {}

    /**
     * The answers of each {@link Fitter} agree with each other and with themselves, stay within the candidates, and
     * leave the arguments as they were.
     */
    @Test
    public final void answersConsistently() {
        forAll(
                features(),
                scenario -> scenario.use(new WatchedSelector(plugin())).run());
    }
}
