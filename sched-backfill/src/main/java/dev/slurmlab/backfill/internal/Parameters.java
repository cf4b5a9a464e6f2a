package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.plugin.PluginKind;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import java.util.List;

/** Backfill's options in SchedulerParameters, and its differences between releases. Times are in seconds; 0 is off. */
final class Parameters {
    static final List<String> NAMES = List.of(
            "bf_interval",
            "bf_window",
            "bf_resolution",
            "bf_max_job_test",
            "max_job_bf",
            "bf_node_space_size",
            "bf_max_job_user",
            "bf_max_job_assoc",
            "bf_max_job_part",
            "bf_max_job_user_part",
            "bf_max_job_start",
            "bf_max_job_array_resv",
            "bf_min_age_reserve",
            "bf_min_prio_reserve",
            "bf_job_part_count_reserve",
            "bf_one_resv_per_job",
            "bf_running_job_reserve",
            "bf_licenses",
            "assoc_limit_stop");

    final long interval;
    final long window;
    final long resolution;
    final int maxTests;
    final int maxSlices;
    final int maxStarts;
    final int maxArrayHolds;
    final int maxPerUser;
    final int maxPerAssociation;
    final int maxPerPartition;
    final int maxPerUserInPartition;
    final int maxHoldsPerPartition;
    final long minAge;
    final boolean oneHoldPerJob;
    final boolean plansLicenses;
    final boolean holdsRunningJobs;
    final boolean plansLimitedJobs;
    final boolean roundsEndsUp;
    final boolean stretchesTimeMin;
    final boolean marksIdleNodes;
    final boolean marksBusyNodes;
    final boolean holdsCloseBlocks;

    /** Whether will-run takes the retry time as the last end to consider; otherwise that only decides when to give up. */
    final boolean boundsWillRun;

    /** Whether a collision with a hold counts even where the start is past the retry time. */
    final boolean collisionsComeFirst;

    /** Whether a plugin orders the entries behind the first that waits. */
    final boolean reorders;

    private final boolean preempts;

    Parameters(Site site) {
        Settings options = site.settings().options("SchedulerParameters");
        Release release = site.release();
        long seconds = options.number("bf_interval", SlurmDefaults.BF_INTERVAL, -1, 10_800);
        interval = seconds == 0 ? 1 : seconds;
        boolean textbook = site.isTextbook();
        window = textbook && !options.has("bf_window")
                ? 100 * Durations.YEAR
                : 60 * options.number("bf_window", SlurmDefaults.BF_WINDOW_MINUTES, 1, 43_200);
        resolution = options.number("bf_resolution", textbook ? 1 : SlurmDefaults.BF_RESOLUTION, 1, 3600);
        int usualTests = textbook ? 1_000_000 : release.has(Release.Behaviour.DEEP_BACKFILL_BY_DEFAULT) ? 500 : 100;
        maxTests = (int) options.number("bf_max_job_test", options.count("max_job_bf", usualTests), 1, 1_000_000);
        maxSlices = (int) options.number("bf_node_space_size", maxTests, 2, 2_000_000);
        maxStarts = options.count("bf_max_job_start", 0);
        maxArrayHolds = options.count("bf_max_job_array_resv", 20);
        maxPerAssociation = options.count("bf_max_job_assoc", 0);
        maxPerUser = maxPerAssociation > 0 ? 0 : options.count("bf_max_job_user", 0);
        maxPerPartition = options.count("bf_max_job_part", 0);
        maxPerUserInPartition = options.count("bf_max_job_user_part", 0);
        maxHoldsPerPartition = options.count("bf_job_part_count_reserve", 0);
        minAge = options.count("bf_min_age_reserve", 0);
        oneHoldPerJob = options.has("bf_one_resv_per_job");
        plansLicenses = options.has("bf_licenses");
        holdsRunningJobs = plansLicenses || options.has("bf_running_job_reserve");
        plansLimitedJobs = options.has("assoc_limit_stop");
        roundsEndsUp = release.has(Release.Behaviour.HOLD_ENDS_ROUND_UP);
        stretchesTimeMin = !release.has(Release.Behaviour.TIME_MIN_IS_NOT_STRETCHED);
        marksIdleNodes = release.has(Release.Behaviour.PLANNED_NODES);
        holdsCloseBlocks = site.release().has(Release.Behaviour.HOLDS_CLOSE_BLOCKS);
        marksBusyNodes = release.has(Release.Behaviour.BUSY_NODES_PLANNED);
        boolean linear = site.selectType().equalsIgnoreCase("select/linear");
        boundsWillRun = release.has(Release.Behaviour.WILL_RUN_FROM_TRIAL_TIME) && !linear;
        collisionsComeFirst = release.has(Release.Behaviour.WILL_RUN_FROM_TRIAL_TIME) && linear;
        preempts = site.preempts();
        reorders = !PluginKind.ORDER.named(site.settings()).isEmpty();
    }

    long roundDown(long time) {
        return time - Math.floorMod(time, resolution);
    }

    long roundUp(long time) {
        return roundDown(time + resolution - 1);
    }

    /** Where a hold for a span ends, as in Slurm's {@code _set_slot_time}; it is at least one resolution long. */
    long holdEnd(long start, long duration) {
        return Math.max(
                roundsEndsUp ? roundUp(start + duration) : roundDown(start + duration), roundDown(start) + resolution);
    }

    /** The length of the gap to look for. */
    long duration(QueueEntry entry) {
        return Math.min(limit(entry), entry.plannedTime());
    }

    /** The same but for any prediction, which gives no job the right to run into a reservation. */
    long limit(QueueEntry entry) {
        if (preempts && entry.job().qos().has(Qos.Flag.NO_RESERVE)) {
            return 60;
        }
        return Math.min(entry.shortestLimit(), Math.min(entry.partition().maxTime(), Durations.YEAR));
    }
}
