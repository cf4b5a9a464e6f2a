package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.SelectContext;
import java.util.Set;

/** The factory of select/cons_res. */
public final class ConsResPlugin implements Plugin.Select {
    @Override
    public String name() {
        return "select/cons_res";
    }

    @Override
    public String description() {
        return "Shares nodes by cores, memory and GRES per node; in Slurm up to 23.02";
    }

    @Override
    public Set<String> options() {
        return ConsOptions.names();
    }

    @Override
    public NodeSelector create(SelectContext context) {
        return new ConsSelector(context, new ConsOptions(context.site(), false));
    }
}
