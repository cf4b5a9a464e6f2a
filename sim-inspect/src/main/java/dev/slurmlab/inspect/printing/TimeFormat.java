package dev.slurmlab.inspect.printing;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Prints moments as {@code SLURM_TIME_FORMAT} asks: {@code standard}, {@code relative} or a strftime pattern. */
public final class TimeFormat {
    private static final Map<Character, String> DIRECTIVES = Map.ofEntries(
            Map.entry('Y', "uuuu"),
            Map.entry('y', "uu"),
            Map.entry('m', "MM"),
            Map.entry('b', "MMM"),
            Map.entry('B', "MMMM"),
            Map.entry('d', "dd"),
            Map.entry('e', "ppd"),
            Map.entry('j', "DDD"),
            Map.entry('a', "EEE"),
            Map.entry('A', "EEEE"),
            Map.entry('H', "HH"),
            Map.entry('I', "hh"),
            Map.entry('p', "a"),
            Map.entry('M', "mm"),
            Map.entry('S', "ss"),
            Map.entry('F', "uuuu-MM-dd"),
            Map.entry('D', "MM/dd/uu"),
            Map.entry('T', "HH:mm:ss"),
            Map.entry('R', "HH:mm"),
            Map.entry('z', "xx"),
            Map.entry('Z', "z"));

    private final String pattern;
    private final ZoneId zone;
    private final long now;
    private final Map<String, DateTimeFormatter> formatters = new HashMap<>();

    /** An empty {@code pattern} is the standard one. */
    public TimeFormat(String pattern, ZoneId zone, long now) {
        this.pattern = pattern.equals("standard") ? "" : pattern;
        this.zone = zone;
        this.now = now;
        if (!this.pattern.isEmpty() && !pattern.equals("relative")) {
            formatters.put(pattern, compile(pattern));
        }
    }

    public static TimeFormat ofEnvironment(ZoneId zone, long now) {
        return new TimeFormat(Objects.requireNonNullElse(System.getenv("SLURM_TIME_FORMAT"), ""), zone, now);
    }

    /** The latest multiple of {@code period} on the zone's clock that is not after {@code time}. */
    public static long roundDown(long time, long period, ZoneId zone) {
        int offset = zone.getRules().getOffset(Instant.ofEpochSecond(time)).getTotalSeconds();
        return time - Math.floorMod(time + offset, period);
    }

    public String format(long time) {
        if (pattern.isEmpty() || time < 0 || time >= Times.NEVER) {
            return Times.format(time, zone);
        }
        ZonedDateTime local = Instant.ofEpochSecond(time).atZone(zone);
        String chosen = pattern.equals("relative") ? relative(local.toLocalDate()) : pattern;
        return formatters.computeIfAbsent(chosen, TimeFormat::compile).format(local);
    }

    private String relative(LocalDate date) {
        long days =
                ChronoUnit.DAYS.between(Instant.ofEpochSecond(now).atZone(zone).toLocalDate(), date);
        if (Math.abs(days) <= 1) {
            return days == 0 ? "%T" : days < 0 ? "Ystday %R" : "Tomorr %R";
        }
        if (Math.abs(days) > 365) {
            return "%e %b %Y";
        }
        return days > 0 && days < 7 ? "%a %R" : "%e %b %R";
    }

    private static DateTimeFormatter compile(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
        int at = 0;
        while (at < pattern.length()) {
            char letter = pattern.charAt(at++);
            if (letter == '%' && at < pattern.length()) {
                appendDirective(pattern.charAt(at++), builder);
            } else {
                builder.appendLiteral(letter);
            }
        }
        return builder.toFormatter(Locale.US);
    }

    private static void appendDirective(char letter, DateTimeFormatterBuilder builder) {
        String equivalent = DIRECTIVES.get(letter);
        if (equivalent != null) {
            builder.appendPattern(equivalent);
        } else if (letter == 's') {
            builder.appendValue(ChronoField.INSTANT_SECONDS);
        } else if (letter == '%') {
            builder.appendLiteral(letter);
        } else {
            throw new InputException(
                    "SLURM_TIME_FORMAT has %" + letter + ", which slurmlab does not know",
                    "use standard, relative, %s or a pattern such as %F %T");
        }
    }
}
