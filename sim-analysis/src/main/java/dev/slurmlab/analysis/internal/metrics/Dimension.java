package dev.slurmlab.analysis.internal.metrics;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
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
    TIME_LIMIT("Time limit"),
    WEEK("Week");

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

    /** The name of a job's group. A week is named by the Monday on or before the submission. */
    public String groupOf(JobRecord job, ZoneId zone) {
        return switch (this) {
            case PARTITION -> job.partition();
            case QOS -> job.qos();
            case ACCOUNT -> job.account();
            case USER -> job.user();
            case SIZE -> sizeOf(job);
            case TIME_LIMIT -> limitOf(job.timeLimit());
            case WEEK -> monday(job.submit(), zone).toString();
        };
    }

    /** The order in which groups are listed. */
    public Comparator<String> order() {
        return switch (this) {
            case SIZE -> Comparator.comparingInt(SIZES::indexOf);
            case TIME_LIMIT -> Comparator.comparingInt(LIMITS::indexOf);
            default -> Comparator.naturalOrder();
        };
    }

    static LocalDate monday(long time, ZoneId zone) {
        return LocalDate.ofInstant(Instant.ofEpochSecond(time), zone)
                .with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
    }

    // By what was asked for, so that a job is in the same group under any selector.
    private static String sizeOf(JobRecord job) {
        long requested = job.requested().get(Tres.CPU);
        long cpus = Math.max(1, requested > 0 ? requested : job.allocated().get(Tres.CPU));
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
