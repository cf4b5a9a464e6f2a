package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.TimeSpan;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;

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
}
