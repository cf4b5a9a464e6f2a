package dev.slurmlab.testkit;

import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.SelectContext;
import java.util.Locale;
import java.util.Set;

/**
 * {@code select/reference}: a plain first fit by counts, for testing other plugins without a real selector. It charges
 * single CPUs, memory under a {@code _Memory} parameter, and GRES per node. It ignores sockets, threads, topology,
 * contiguity and oversubscription. It is not a service: a {@link Scenario} brings it along.
 */
public final class ReferenceSelector implements Plugin.Select {
    /** The value of {@code SelectType} that names this selector. */
    public static final String NAME = "select/reference";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Set<String> options() {
        return Set.of("SelectTypeParameters");
    }

    @Override
    public NodeSelector create(SelectContext context) {
        String parameters = context.site().settings().text("SelectTypeParameters", "");
        FirstFit rule = new FirstFit(
                context.site().cluster(), parameters.toLowerCase(Locale.ROOT).contains("_memory"));
        return demand -> context.fitter(demand, rule);
    }
}
