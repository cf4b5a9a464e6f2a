package dev.slurmlab.priority.internal;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.testkit.PriorityContract;
import java.util.List;

class MultifactorContractTest extends PriorityContract {
    @Override
    protected Plugin.Priority plugin() {
        return new MultifactorPlugin();
    }

    @Override
    protected List<String> settings() {
        return List.of("PriorityWeightFairshare=1000", "PriorityWeightAge=500", "PriorityWeightJobSize=100");
    }
}
