package dev.slurmlab.priority.internal;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.PriorityPolicy;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** {@code PriorityType=priority/multifactor}. */
public final class MultifactorPlugin implements Plugin.Priority {
    @Override
    public String name() {
        return "priority/multifactor";
    }

    @Override
    public String description() {
        return "A weighted sum of age, association, fair-share, size, partition, QOS and TRES";
    }

    @Override
    public Set<String> options() {
        Set<String> options = new LinkedHashSet<>(List.of(
                "FairShareDampeningFactor",
                "PriorityCalcPeriod",
                "PriorityDecayHalfLife",
                "PriorityFavorSmall",
                "PriorityFlags",
                "PriorityMaxAge",
                "PrioritySiteFactorPlugin",
                "PriorityUsageResetPeriod",
                "PriorityWeightAge",
                "PriorityWeightAssoc",
                "PriorityWeightFairshare",
                "PriorityWeightJobSize",
                "PriorityWeightPartition",
                "PriorityWeightQOS",
                "PriorityWeightTRES"));
        for (PriorityFlag flag : PriorityFlag.values()) {
            options.add("PriorityFlags." + flag);
        }
        return Collections.unmodifiableSet(options);
    }

    @Override
    public PriorityPolicy create(PriorityContext context) {
        return new Multifactor(context);
    }
}
