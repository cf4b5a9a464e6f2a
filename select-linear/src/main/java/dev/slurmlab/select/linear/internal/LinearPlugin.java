package dev.slurmlab.select.linear.internal;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.select.common.internal.Consumables;
import java.util.Set;

/** The factory of select/linear. */
public final class LinearPlugin implements Plugin.Select {
    @Override
    public String name() {
        return "select/linear";
    }

    @Override
    public String description() {
        return "Whole nodes, by best fit over consecutive nodes or the switch tree";
    }

    @Override
    public Set<String> options() {
        return Set.of(
                Consumables.KEY + ".CR_Memory",
                Consumables.KEY + ".CR_ONE_TASK_PER_CORE",
                "TopologyParam.TopoOptional");
    }

    @Override
    public NodeSelector create(SelectContext context) {
        Settings settings = context.site().settings();
        Consumables consumables = Consumables.of(settings);
        if (consumables.unit() != Consumables.Unit.UNSTATED) {
            context.warnings()
                    .warn(
                            settings.get(Consumables.KEY).orElseThrow().location(),
                            "select/linear gives whole nodes whatever SelectTypeParameters says; Slurm accepts only CR_Memory with it");
        }
        return new LinearSelector(context, consumables.memory());
    }
}
