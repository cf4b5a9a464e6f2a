package dev.slurmlab.api;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Slurm's spellings of a length of time. */
public final class Durations {
    /** No limit, in seconds. Small enough to be added to any time without overflow. */
    public static final long UNLIMITED = Long.MAX_VALUE / 4;

    /** What an unlimited job is planned as, in seconds. */
public static final long YEAR = 365 * 86_400L;

private static final Pattern FORM =
            Pattern.compile("(?:(\\d{1,7})-)?(\\d{1,10})(?::(\\d{1,10}))?(?::(\\d{1,10}))?");

    private Durations() {}

    /**
     * Reads {@code M}, {@code M:S}, {@code H:M:S}, {@code D-H}, {@code D-H:M}, {@code D-H:M:S}, {@code INFINITE},
     * {@code UNLIMITED} or {@code -1} as seconds.
     */
    public static long parse(String text) {
        if (text.equals("-1") || text.equalsIgnoreCase("INFINITE") || text.equalsIgnoreCase("UNLIMITED")) {
            return UNLIMITED;
        }
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            throw new InputException(
                    "'" + text + "' is not a duration",
                    "write minutes, MM:SS, HH:MM:SS, D-HH, D-HH:MM, D-HH:MM:SS or UNLIMITED");
        }
        long first = number(form.group(2));
        long second = number(form.group(3));
        if (form.group(1) == null && form.group(4) == null) {
            return first * 60 + second;
        }
        return number(form.group(1)) * 86_400 + first * 3600 + second * 60 + number(form.group(4));
    }

    /** Rounds seconds up to whole minutes, as Slurm does with time limits. */
    public static long roundUpToMinute(long seconds) {
        return seconds >= UNLIMITED ? UNLIMITED : (seconds + 59) / 60 * 60;
    }

    /** Writes seconds as {@code [D-]HH:MM:SS}, or {@code UNLIMITED}. */
    public static String format(long seconds) {
        if (seconds >= UNLIMITED) {
            return "UNLIMITED";
        }
        String clock =
                twoDigits(seconds / 3600 % 24) + ":" + twoDigits(seconds / 60 % 60) + ":" + twoDigits(seconds % 60);
        return seconds >= 86_400 ? seconds / 86_400 + "-" + clock : clock;
    }

    static String twoDigits(long value) {
        return value < 10 ? "0" + value : Long.toString(value);
    }

    private static long number(@Nullable String digits) {
        return digits == null ? 0 : Long.parseLong(digits);
    }
}
