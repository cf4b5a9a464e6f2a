package dev.slurmlab.select.linear.internal;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.testkit.SelectorContract;

class LinearContractTest extends SelectorContract {
    @Override
    protected Plugin.Select plugin() {
        return new LinearPlugin();
    }
}
