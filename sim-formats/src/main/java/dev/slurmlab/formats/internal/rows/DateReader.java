package dev.slurmlab.formats.internal.rows;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.formats.text.Excerpts;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the dates of a table, as sacct writes them or as a spreadsheet leaves them. One thread only. */
public final class DateReader {
    private static final String CLOCK = "(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,]\\d{1,9})?)?"
            + " ?(?<half>am|pm)? ?(?<zone>z|utc|gmt|[+-]\\d\\d(?::?\\d\\d)?)?";
    private static final Pattern TIME_OF_DAY = Pattern.compile("(?<=[ t_,-])" + CLOCK + "(?= \\d{4}$|$)");
    private static final Pattern NUMERIC_DATE = Pattern.compile("(\\d{1,4})([-/.])(\\d\\d?)\\2(\\d{1,4})");
    private static final Pattern WORDED_DATE = Pattern.compile("(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?"
            + "(?:(\\d\\d?)\\.?[ -]([a-z]{3,9})|([a-z]{3,9})\\.? +(\\d\\d?)),?[ -]+(\\d{4}|\\d\\d)");
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final Set<String> UNSET = Set.of("unknown", "none", "na", "n/a", "nat", "nan", "null", "0", "-");
    private static final long LEAST_EPOCH = 100_000_000;
    private static final int DAY = 86_400;

    /** Slurm's mark for a time that is unset; one more is its mark for never. */
    private static final long NO_VALUE = 0xFFFFFFFEL;

    private final ZoneId zone;
    private final DayOrder order;
    private final boolean recorded;
    private final Tally tally;

    // The offset of the day last seen, if the clocks do not change near it.
    private long plainDay = Long.MIN_VALUE;
    private int plainOffset;

    /** {@code recorded} says that a machine wrote the times, so that one without seconds has lost them. */
    public DateReader(ZoneId zone, DayOrder order, boolean recorded, Tally tally) {
        this.recorded = recorded;
        this.zone = zone;
        this.order = order;
        this.tally = tally;
    }

    public static boolean isUnset(String text) {
        return text.isEmpty() || (text.length() <= 7 && UNSET.contains(text.toLowerCase(Locale.ROOT)));
    }

    /**
     * Reads a moment as epoch seconds, or {@link Times#UNKNOWN}.
     *
     * @param expected the earliest that it can be, which settles an hour that daylight saving repeats
     */
    public long parse(String text, long expected, Location where) {
        if (isUnset(text)) {
            return Times.UNKNOWN;
        }
        try {
            long moment = isIso(text) ? iso(text, expected, where) : other(text, expected, where);
            if (moment >= 0 && moment <= Numbers.MOST_SECONDS) {
                return moment == 0 || moment == NO_VALUE || moment == NO_VALUE + 1 ? Times.UNKNOWN : moment;
            }
        } catch (DateTimeException e) {
            throw notADate(text);
        }
        throw notADate(text);
    }

    /** Writes a moment as sacct does. */
    public String format(long moment) {
        return Times.format(moment, zone);
    }

    private static boolean isIso(String text) {
        return text.length() == 19
                && text.charAt(4) == '-'
                && text.charAt(7) == '-'
                && text.charAt(13) == ':'
                && text.charAt(16) == ':';
    }

    private long iso(String text, long expected, Location where) {
        LocalDate date = LocalDate.of(part(text, 0, 4), part(text, 5, 7), part(text, 8, 10));
        return local(date, LocalTime.of(part(text, 11, 13), part(text, 14, 16), part(text, 17, 19)), expected, where);
    }

    private static int part(String text, int from, int to) {
        return (int) Numbers.digits(text, from, to);
    }

    private long other(String text, long expected, Location where) {
        if (Numbers.isDecimal(text)) {
            return epoch(text);
        }
        if (text.length() > 60) {
            throw notADate(text);
        }
        String lower = text.toLowerCase(Locale.ROOT);
        Matcher clock = TIME_OF_DAY.matcher(lower);
        if (!clock.find()) {
            LocalDate day = date(lower, where);
            if (recorded) {
                tally.guess(where, "a date has no time of day", "midnight is taken");
            }
            return local(day, LocalTime.MIDNIGHT, expected, where);
        }
        LocalDate date = date(lower.substring(0, clock.start() - 1) + lower.substring(clock.end()), where);
        if (recorded && clock.group("second") == null) {
            tally.guess(where, "a time has no seconds, as when a spreadsheet has saved it", "they are taken as 0");
        }
        String offset = clock.group("zone");
        if (offset == null) {
            return local(date, timeOfDay(clock), expected, where);
        }
        boolean utc = Character.isLetter(offset.charAt(0));
        return date.atTime(timeOfDay(clock)).toEpochSecond(utc ? ZoneOffset.UTC : ZoneOffset.of(offset));
    }

    private static long epoch(String text) {
        long number = (long) Numbers.decimal("the time", text, 0, Numbers.MOST_SECONDS * 1000);
        int exponent = Math.max(text.indexOf('e'), text.indexOf('E'));
        if (number > 0 && (number < LEAST_EPOCH || (exponent >= 0 && exponent < 10))) {
            throw new InputException(
                    Excerpts.quote(text) + " is not a date; a spreadsheet may have turned it into a number",
                    "save dates as YYYY-MM-DD HH:MM:SS, or use the export as sacct wrote it");
        }
        return number > Numbers.MOST_SECONDS ? number / 1000 : number;
    }

    private static LocalTime timeOfDay(Matcher clock) {
        int hour = Integer.parseInt(clock.group("hour"));
        String half = clock.group("half");
        String second = clock.group("second");
        return LocalTime.of(
                half == null ? hour : hour % 12 + (half.equals("pm") ? 12 : 0),
                Integer.parseInt(clock.group("minute")),
                second == null ? 0 : Integer.parseInt(second));
    }

    private LocalDate date(String written, Location where) {
        String text = written.strip().replaceFirst(",$", "");
        Matcher worded = WORDED_DATE.matcher(text);
        if (worded.matches()) {
            boolean dayFirst = worded.group(1) != null;
            int month = MONTHS.indexOf(worded.group(dayFirst ? 2 : 3).substring(0, 3)) + 1;
            return LocalDate.of(year(worded.group(5)), month, Integer.parseInt(worded.group(dayFirst ? 1 : 4)));
        }
        Matcher date = NUMERIC_DATE.matcher(text);
        if (!date.matches()) {
            throw new DateTimeException(text);
        }
        int first = Integer.parseInt(date.group(1));
        int second = Integer.parseInt(date.group(3));
        if (date.group(1).length() == 4) {
            return LocalDate.of(first, second, Integer.parseInt(date.group(4)));
        }
        if (date.group(2).equals("-")
                && date.group(1).length() == 2
                && date.group(4).length() == 2) {
            throw new InputException(
                    where,
                    "the date " + Excerpts.quote(text) + " is ambiguous: the year could be first or last",
                    "save dates as YYYY-MM-DD, or use the export as sacct wrote it");
        }
        boolean dayFirst = date.group(2).equals(".") || first == second || order.isDayFirst(text, where);
        return LocalDate.of(year(date.group(4)), dayFirst ? second : first, dayFirst ? first : second);
    }

    private static int year(String digits) {
        int year = Integer.parseInt(digits);
        return digits.length() > 2 ? year : year + (year < 70 ? 2000 : 1900);
    }

    private long local(LocalDate date, LocalTime time, long expected, Location where) {
        long day = date.toEpochDay();
        if (day != plainDay) {
            ZoneOffset before = zone.getRules().getOffset(Instant.ofEpochSecond((day - 1) * DAY));
            if (!before.equals(zone.getRules().getOffset(Instant.ofEpochSecond((day + 2) * DAY)))) {
                return nearClockChange(date.atTime(time), expected, where);
            }
            plainDay = day;
            plainOffset = before.getTotalSeconds();
        }
        return day * DAY + time.toSecondOfDay() - plainOffset;
    }

    private long nearClockChange(LocalDateTime local, long expected, Location where) {
        ZonedDateTime earlier = local.atZone(zone);
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        if (change != null && change.isGap()) {
            tally.guess(
                    where,
                    "a time falls in the hour that daylight saving skips in " + zone
                            + ", so TZ may not be the cluster's",
                    "it is taken as an hour later");
        } else if (change != null && earlier.toEpochSecond() < expected) {
            return earlier.withLaterOffsetAtOverlap().toEpochSecond();
        } else if (change != null) {
            tally.guess(
                    where,
                    "a time falls in the hour that daylight saving repeats in " + zone
                            + " (SLURM_TIME_FORMAT=%s avoids this)",
                    "the earlier one is taken");
        }
        return earlier.toEpochSecond();
    }

    private static InputException notADate(String text) {
        return new InputException(
                Excerpts.quote(text) + " is not a date", "write YYYY-MM-DDTHH:MM:SS or epoch seconds");
    }
}
