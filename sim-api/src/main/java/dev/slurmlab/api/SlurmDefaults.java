package dev.slurmlab.api;

/** The defaults of those settings that more than one class reads. Durations are in seconds, unless they say otherwise. */
public final class SlurmDefaults {
    public static final int BF_INTERVAL = 30;
    public static final int BF_RESOLUTION = 60;
    public static final int BF_WINDOW_MINUTES = 1440;
    public static final int FAIR_SHARE_DAMPENING_FACTOR = 1;
    public static final boolean JOB_REQUEUE = true;
    public static final int MAX_ARRAY_SIZE = 1001;
    public static final int MIN_JOB_AGE = 300;
    public static final long PRIORITY_CALC_PERIOD = 300;
    public static final long PRIORITY_DECAY_HALF_LIFE = 7 * 86_400;
    public static final long PRIORITY_MAX_AGE = 7 * 86_400;
    public static final int RESUME_TIMEOUT = 60;
    public static final int SCHED_INTERVAL = 60;

    private SlurmDefaults() {}
}
