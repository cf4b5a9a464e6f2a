package dev.slurmlab.api.site;

import dev.slurmlab.api.Settings;

/**
 * The load of clients that poll job state, from the rates and service times in sim.conf. A load is the seconds of
 * service asked for in each second, so at 1 or more the server cannot keep up.
 */
public final class StatusPolling {
    private static final double MICROS = 1e6;

    private final double controllerCalls;
    private final double controllerLoad;
    private final double databaseLoad;

    private StatusPolling(Settings settings) {
        double squeue = amount(settings, "SqueueRate", 0);
        double scontrol = amount(settings, "ScontrolRate", 0);
        controllerCalls = squeue + scontrol;
        // The defaults were measured on Slurm 22.05 with 2,000 jobs pending: see examples/polling.
        controllerLoad =
                (squeue * amount(settings, "SqueueMicros", 37_000) + scontrol * amount(settings, "ScontrolMicros", 600))
                        / MICROS;
        databaseLoad = amount(settings, "SacctRate", 0) * amount(settings, "SacctMicros", 3400) / MICROS;
    }

    public static StatusPolling of(Site site) {
        return new StatusPolling(site.settings());
    }

    /** Whether anyone polls. */
    public boolean isActive() {
        return controllerCalls > 0 || databaseLoad > 0;
    }

    /** Calls a second to slurmctld, from squeue and scontrol. */
    public double controllerCalls() {
        return controllerCalls;
    }

    public double controllerLoad() {
        return controllerLoad;
    }

    /** The load on slurmdbd and its database, from sacct. */
    public double databaseLoad() {
        return databaseLoad;
    }

    private static double amount(Settings settings, String key, double unset) {
        return settings.get(key).map(setting -> setting.asDouble(0, 1e9)).orElse(unset);
    }
}
