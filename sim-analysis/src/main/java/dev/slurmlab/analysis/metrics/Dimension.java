package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.Durations;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A way to sort jobs into groups. */
public enum Dimension {
    PARTITION("Partition"),
    QOS("QOS"),
    ACCOUNT("Account"),
    USER("User"),
    SIZE("Size"),
    GPUS("GPUs"),
    TIME_LIMIT("Time limit"),
    WEEK("Week");

    public static final String WITH_GPUS = "with GPUs";

    private static final List<String> SIZES = List.of(
            "1 CPU",
            "2-4 CPUs",
            "5-16 CPUs",
            "17-64 CPUs",
            "65-256 CPUs",
            "257-1024 CPUs",
            "1025-4096 CPUs",
            "4097-16384 CPUs",
            "over 16384 CPUs");
    private static final long[] LIMIT_MINUTES = {15, 60, 4 * 60, 12 * 60, 24 * 60, 3 * 24 * 60, 7 * 24 * 60};
    private static final List<String> LIMITS =
            List.of("up to 15m", "15m-1h", "1h-4h", "4h-12h", "12h-1d", "1d-3d", "3d-7d", "over 7d", "none or unknown");

    private final String title;

    Dimension(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    /** The name in JSON and on the command line, such as {@code time_limit}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The name of a job's group. */
    String groupOf(Asked job) {
        return switch (this) {
            case PARTITION -> job.partition();
            case QOS -> job.qos();
            case ACCOUNT -> job.account();
            case USER -> job.user();
            case SIZE -> sizeOf(job.cpus());
            case GPUS -> job.gpus() > 0 ? WITH_GPUS : "without GPUs";
            case TIME_LIMIT -> limitOf(job.time());
            case WEEK -> job.week();
        };
    }

    /** Whether a job's group is known, as it may not be for a refused job of a stored run. */
    boolean places(Asked job) {
        return job.cpus() > 0 || this == USER || this == WEEK;
    }

    /** The order in which groups are listed. */
    public Comparator<String> order() {
        return switch (this) {
            case SIZE -> Comparator.comparingInt(SIZES::indexOf);
            case TIME_LIMIT -> Comparator.comparingInt(LIMITS::indexOf);
            default -> Comparator.naturalOrder();
        };
    }

    private static String sizeOf(long cpus) {
        int doublings = Long.SIZE - Long.numberOfLeadingZeros(cpus - 1);
        return SIZES.get(Math.min((doublings + 1) / 2, SIZES.size() - 1));
    }

    private static String limitOf(long seconds) {
        if (seconds <= 0 || seconds >= Durations.UNLIMITED) {
            return LIMITS.get(LIMITS.size() - 1);
        }
        int index = 0;
        while (index < LIMIT_MINUTES.length && seconds > 60 * LIMIT_MINUTES[index]) {
            index++;
        }
        return LIMITS.get(index);
    }
}
