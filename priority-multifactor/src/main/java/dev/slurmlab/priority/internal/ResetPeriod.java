package dev.slurmlab.priority.internal;

import dev.slurmlab.api.Times;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;

/** {@code PriorityUsageResetPeriod}. */
enum ResetPeriod {
    NONE,
    NOW,
    DAILY,
    WEEKLY,
    MONTHLY,
    QUARTERLY,
    YEARLY;

    /** When usage is first reset by a controller that starts at {@code start}. */
    long first(long start, ZoneId zone) {
        return this == NOW ? start : after(start, zone);
    }

    /** The first local midnight after {@code time} that begins a period, or {@link Times#NEVER}. */
    long after(long time, ZoneId zone) {
        LocalDate today = LocalDate.ofInstant(Instant.ofEpochSecond(time), zone);
        LocalDate boundary = switch (this) {
            case NONE, NOW -> null;
            case DAILY -> today.plusDays(1);
            case WEEKLY -> today.with(TemporalAdjusters.next(DayOfWeek.SUNDAY));
            case MONTHLY -> today.with(TemporalAdjusters.firstDayOfNextMonth());
            case QUARTERLY -> today.with(IsoFields.DAY_OF_QUARTER, 1).plusMonths(3);
            case YEARLY -> today.with(TemporalAdjusters.firstDayOfNextYear());
        };
        return boundary == null ? Times.NEVER : boundary.atStartOfDay(zone).toEpochSecond();
    }
}
