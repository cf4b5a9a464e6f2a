package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.testkit.SelectorContract;
import java.util.List;

class ConsResContractTest extends SelectorContract {
    @Override
    protected Plugin.Select plugin() {
        return new ConsPlugin.ConsRes();
    }

    @Override
    protected List<String> settings() {
        return List.of("SlurmVersion=22.05");
    }
}
