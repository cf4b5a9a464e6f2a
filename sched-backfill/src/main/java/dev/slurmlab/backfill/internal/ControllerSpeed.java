package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.StatusPolling;
import java.util.List;

/**
 * How deep a cycle gets in its time, and how long it lasts. Both follow from the settings and the queue's length,
 * never from the tests actually made, so that a skipped cycle lasts as long as the one that it repeats.
 *
 * <p>Backfill works in slices, holding the locks. Calls pile up meanwhile, and are served in the pause that follows.
 */
final class ControllerSpeed {
    static final List<String> NAMES =
            List.of("bf_max_time", "bf_yield_interval", "bf_yield_sleep", "max_rpc_cnt", "bf_continue");

    private static final double MICROS = 1e6;
    /** slurmctld serves this many calls at once; further ones wait outside. */
    private static final int SERVER_THREADS = 256;

    private final Warnings warnings;
    private final long cycleInterval;
    private final double setup;
    private final double perJob;
    private final double slice;
    private final double pause;
    private final boolean starved;
    private final int maxTests;
    private boolean cutsShort;

    ControllerSpeed(Site site, Parameters parameters, Warnings warnings) {
        this.warnings = warnings;
        cycleInterval = parameters.interval;
        Settings options = site.settings().options("SchedulerParameters");
        StatusPolling polling = StatusPolling.of(site);
        setup = seconds(site, "BackfillCycleMicros");
        perJob = seconds(site, "BackfillJobMicros");
        int maxCalls = options.count("max_rpc_cnt", 0);
        double interval = options.number("bf_yield_interval", 2_000_000, 1, Integer.MAX_VALUE) / MICROS;
        double untilCrowded = maxCalls > 0 ? maxCalls / polling.controllerCalls() : interval;
        slice = Math.max(perJob, Math.min(interval, untilCrowded));
        pause = Math.max(
                options.number("bf_yield_sleep", 500_000, 1, Integer.MAX_VALUE) / MICROS, timeToServe(polling, slice));
        starved = maxCalls > 0 && polling.controllerLoad() >= 1;
        maxTests = (int) Math.min(parameters.maxTests, affordableTests(options, parameters.interval));
        cutsShort = maxTests < parameters.maxTests;
        warnOfLimits(options, polling);
    }

    /** Whether max_rpc_cnt is never undercut, so that no cycle begins. */
    boolean isStarved() {
        return starved;
    }

    /** bf_max_job_test, or fewer if time runs out first. */
    int maxTests() {
        return maxTests;
    }

    /** The seconds of work in a cycle, without its pauses, as sdiag counts them. */
    double work(int queueLength) {
        return queueLength == 0 ? 0 : setup + perJob * Math.min(queueLength, maxTests);
    }

    /** The whole seconds from a cycle's beginning to the earliest next one: bf_interval counts from its end. */
    long period(int queueLength) {
        double work = work(queueLength);
        return cycleInterval + Math.round(work + pause * Math.max(0, Math.ceil(work / slice) - 1));
    }

    void noteQueue(int length) {
        if (cutsShort && length > maxTests) {
            cutsShort = false;
            warnings.warn(
                    Location.NONE,
                    "backfill has time for only " + maxTests + " jobs a cycle, and the queue grew longer than that");
        }
    }

    private double affordableTests(Settings options, long interval) {
        if (perJob == 0) {
            return Integer.MAX_VALUE;
        }
        long written = options.count("bf_max_time", 0);
        double limit = written > 0 ? written : interval;
        double rounds = Math.floor(limit / (slice + pause));
        double work = rounds * slice + Math.min(slice, limit - rounds * (slice + pause));
        // Without bf_continue any change during a pause ends the cycle, and a busy site always has one.
        double budget = options.has("bf_continue") ? work : Math.min(work, slice);
        return Math.max(1, Math.floor((budget - setup) / perJob + 1e-6));
    }

    /** How long the calls that came during a slice take to serve, with those that join them meanwhile. */
    private static double timeToServe(StatusPolling polling, double slice) {
        double load = polling.controllerLoad();
        if (load == 0) {
            return 0;
        }
        double allThreads = SERVER_THREADS * load / polling.controllerCalls();
        return load >= 1 ? allThreads : Math.min(allThreads, slice * load / (1 - load));
    }

    private void warnOfLimits(Settings options, StatusPolling polling) {
        if (polling.controllerLoad() >= 1) {
            warnings.warn(
                    Location.NONE,
                    "squeue and scontrol ask for more than the controller can serve"
                            + (starved
                                    ? ", so max_rpc_cnt stops backfill. Real Slurm would stop the main scheduler too,"
                                            + " and waits would be longer than these"
                                    : ", so calls would pile up and time out"));
        }
        List<Setting> idle = NAMES.stream()
                .filter(name -> !name.equals("bf_continue"))
                .flatMap(name -> options.get(name).stream())
                .filter(option -> !option.value().equals("0"))
                .toList();
        String remedy = " until sim.conf gives BackfillJobMicros; slurmlab calibrate finds it";
        if (perJob == 0 && !starved) {
            idle.forEach(option -> warnings.warn(option.location(), option + " has no effect" + remedy));
            if (polling.controllerCalls() > 0) {
                warnings.warn(Location.NONE, "polling does not slow backfill" + remedy);
            }
        }
    }

    private static double seconds(Site site, String key) {
        return site.settings().get(key).map(micros -> micros.asDouble(0, 1e9)).orElse(0.0) / MICROS;
    }
}
