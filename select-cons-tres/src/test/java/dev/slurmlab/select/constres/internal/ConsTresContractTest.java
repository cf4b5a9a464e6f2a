package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.testkit.SelectorContract;

class ConsTresContractTest extends SelectorContract {
    @Override
    protected Plugin.Select plugin() {
        return new ConsPlugin.ConsTres();
    }
}
