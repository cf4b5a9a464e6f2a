package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.TimeSpan;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.Collection;

/** Names a week by its Monday. It remembers the last, for calendar arithmetic is slow and most jobs share a week. */
public final class Weeks {
    private final ZoneId zone;
    private TimeSpan week = new TimeSpan(0, 0);
    private String name = "";

    public Weeks(ZoneId zone) {
        this.zone = zone;
    }

    public String of(long time) {
        if (!week.contains(time)) {
            LocalDate monday = LocalDate.ofInstant(Instant.ofEpochSecond(time), zone)
                    .with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
            name = monday.toString();
            week = new TimeSpan(
                    monday.atStartOfDay(zone).toEpochSecond(),
                    monday.plusWeeks(1).atStartOfDay(zone).toEpochSecond());
        }
        return name;
    }

    /** When the weeks of these names begin, in epoch seconds. */
    public static double[] mondays(Collection<String> names, ZoneId zone) {
        return names.stream()
                .mapToDouble(week ->
                        (double) LocalDate.parse(week).atStartOfDay(zone).toEpochSecond())
                .toArray();
    }
}
