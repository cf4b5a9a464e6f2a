package dev.slurmlab.api;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's spellings of a moment. Throughout slurmlab a moment is a {@code long} of epoch seconds. */
public final class Times {
    /** A moment that has not happened, or was not recorded. */
    public static final long UNKNOWN = -1;

    /** Later than every moment. Small enough to have a duration added without overflow. */
    public static final long NEVER = Long.MAX_VALUE / 4;

    private static final Pattern RELATIVE = Pattern.compile("now(?:([+-]\\d{1,10})([a-z]*))?");
    private static final Pattern PART =
            Pattern.compile("\\G[-t ]?(?:(?<word>today|tomorrow|midnight|noon|elevenses|fika|teatime)"
                    + "|(?<iso>\\d{4}-\\d\\d-\\d\\d)"
                    + "|(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d))? ?(?<half>am|pm)?"
                    + "|(?<month>\\d\\d)[/.]?(?<day>\\d\\d)(?:[/.]?(?<year>\\d\\d))?)");
    private static final Map<String, Integer> NAMED_HOURS =
            Map.of("midnight", 0, "elevenses", 11, "noon", 12, "fika", 15, "teatime", 16);
    private static final Map<String, Integer> UNITS =
            Map.of("seconds", 1, "minutes", 60, "hours", 3600, "days", 86_400, "weeks", 604_800);

    private Times() {}

    /** Reads a time as {@code sbatch --begin} does: a bare time or date means the next such moment. */
    public static long parseFuture(String text, long now, ZoneId zone) {
        return parse(text, now, zone, true);
    }

    /** Reads a time as {@code sacct -S} does: a bare time means today, and a bare date the latest such month. */
    public static long parsePast(String text, long now, ZoneId zone) {
        return parse(text, now, zone, false);
    }

    /** Writes {@code YYYY-MM-DDTHH:MM:SS}, or {@code Unknown}. */
    public static String format(long time, ZoneId zone) {
        if (time < 0 || time >= NEVER) {
            return "Unknown";
        }
        LocalDateTime local = LocalDateTime.ofInstant(Instant.ofEpochSecond(time), zone);
        return local.toLocalDate() + "T" + Durations.format(local.toLocalTime().toSecondOfDay());
    }

    private static long parse(String text, long now, ZoneId zone, boolean future) {
        String lower = text.strip().toLowerCase(Locale.ROOT);
        if (lower.matches("uts\\d{1,11}|\\d{9,11}")) {
            return Long.parseLong(lower.replace("uts", ""));
        }
        Matcher relative = RELATIVE.matcher(lower);
        if (relative.matches()) {
            return relative.group(1) == null
                    ? now
                    : now + Long.parseLong(relative.group(1)) * unit(relative.group(2), text);
        }
        try {
            return calendar(lower, Instant.ofEpochSecond(now).atZone(zone), future);
        } catch (DateTimeException e) {
            throw notATime(text);
        }
    }

    private static long unit(String name, String text) {
        if (name.isEmpty()) {
            return 1;
        }
        return UNITS.entrySet().stream()
                .filter(unit -> unit.getKey().startsWith(name))
                .findAny()
                .orElseThrow(() -> notATime(text))
                .getValue();
    }

    private static long calendar(String text, ZonedDateTime now, boolean future) {
        LocalDate today = now.toLocalDate();
        LocalDate date = null;
        LocalTime time = LocalTime.MIDNIGHT;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            String word = part.group("word");
            if (word != null && word.startsWith("to")) {
                date = today.plusDays(word.equals("today") ? 0 : 1);
            } else if (word != null) {
                time = LocalTime.of(NAMED_HOURS.getOrDefault(word, 0), 0);
            } else if (part.group("iso") != null) {
                date = LocalDate.parse(part.group("iso"));
            } else if (part.group("hour") != null) {
                time = timeOfDay(part);
            } else {
                date = monthAndDay(part, today, future);
            }
        }
        if (end == 0 || end != text.length()) {
            throw new DateTimeException(text);
        }
        if (date == null) {
            date = future && !time.isAfter(now.toLocalTime()) ? today.plusDays(1) : today;
        }
        return date.atTime(time).atZone(now.getZone()).toEpochSecond();
    }

    private static LocalTime timeOfDay(Matcher part) {
        int hour = Integer.parseInt(part.group("hour"));
        if (part.group("half") != null) {
            hour = hour % 12 + (part.group("half").equals("pm") ? 12 : 0);
        }
        int second = part.group("second") == null ? 0 : Integer.parseInt(part.group("second"));
        return LocalTime.of(hour, Integer.parseInt(part.group("minute")), second);
    }

    private static LocalDate monthAndDay(Matcher part, LocalDate today, boolean future) {
        int month = Integer.parseInt(part.group("month"));
        int day = Integer.parseInt(part.group("day"));
        if (part.group("year") != null) {
            return LocalDate.of(2000 + Integer.parseInt(part.group("year")), month, day);
        }
        LocalDate date = LocalDate.of(today.getYear(), month, day);
        if (future) {
            return date.isBefore(today) ? date.plusYears(1) : date;
        }
        return month > today.getMonthValue() ? date.minusYears(1) : date;
    }

    private static InputException notATime(String text) {
        return new InputException(
                "'" + text + "' is not a time",
                "write YYYY-MM-DD[THH:MM[:SS]], HH:MM, now+N[minutes|hours|days] or epoch seconds");
    }
}
