package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.SelectContext;
import java.util.Set;

/** The factories of the two cons selectors. */
public abstract class ConsPlugin implements Plugin.Select {
    /** select/cons_tres. */
    public static final class ConsTres extends ConsPlugin {
        public ConsTres() {
            super(true, "Shares nodes by cores, memory and GRES, with every GPU option");
        }
    }

    /** select/cons_res. */
    public static final class ConsRes extends ConsPlugin {
        public ConsRes() {
            super(false, "Shares nodes by cores, memory and GRES per node; in Slurm up to 23.02");
        }
    }

    private final boolean tres;
    private final String description;

    private ConsPlugin(boolean tres, String description) {
        this.tres = tres;
        this.description = description;
    }

    @Override
    public String name() {
        return ConsOptions.name(tres);
    }

    @Override
    public String description() {
        return description;
    }

    @Override
    public Set<String> options() {
        return ConsOptions.names();
    }

    @Override
    public NodeSelector create(SelectContext context) {
        return new ConsSelector(context, new ConsOptions(context.site(), tres));
    }
}
