package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.SelectContext;
import java.util.Set;

/** The factory of select/cons_tres. */
public final class ConsTresPlugin implements Plugin.Select {
    @Override
    public String name() {
        return "select/cons_tres";
    }

    @Override
    public String description() {
        return "Shares nodes by cores, memory and GRES, with every GPU option";
    }

    @Override
    public Set<String> options() {
        return ConsOptions.names();
    }

    @Override
    public NodeSelector create(SelectContext context) {
        return new ConsSelector(context, new ConsOptions(context.site(), true));
    }
}
