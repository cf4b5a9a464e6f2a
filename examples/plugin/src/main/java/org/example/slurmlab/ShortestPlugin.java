package org.example.slurmlab;

import dev.slurmlab.api.plugin.BackfillOrder;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;

/** {@code BackfillOrderPlugin=shortest}: with {@link LastTwoPlugin}, it makes EASY into EASY++. */
public final class ShortestPlugin implements Plugin.Order {
    @Override
    public String name() {
        return "backfill_order/shortest";
    }

    @Override
    public String description() {
        return "The shortest job is backfilled first";
    }

    @Override
    public BackfillOrder create(PluginContext context) {
        return entry -> (double) entry.plannedTime();
    }
}
