package org.example.slurmlab;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.SiteFactor;

/** {@code PrioritySiteFactorPlugin=short}: priority/multifactor has no factor for the time limit alone. */
public final class ShortJobsPlugin implements Plugin.Factor {
    @Override
    public String name() {
        return "site_factor/short";
    }

    @Override
    public String description() {
        return "Adds 1,000 points to a job of up to an hour";
    }

    @Override
    public SiteFactor create(PluginContext context) {
        return entry -> entry.timeLimit() <= 3600 ? 1000 : 0;
    }
}
