package dev.slurmlab.api;

/** Slurm's spellings of a length of time. */
public final class Durations {
    /** No limit, in seconds. Small enough to be added to any time without overflow. */
    public static final long UNLIMITED = Long.MAX_VALUE / 4;

    /** What an unlimited job is planned as, in seconds. */
    public static final long YEAR = 365 * 86_400L;

    /** The most that {@link #parse} reads back from {@link #format}. */
    private static final long LONGEST = 9_999_999 * 86_400L;

    private Durations() {}

    /**
     * Reads {@code M}, {@code M:S}, {@code H:M:S}, {@code D-H}, {@code D-H:M}, {@code D-H:M:S}, {@code INFINITE},
     * {@code UNLIMITED} or {@code -1} as seconds.
     */
    public static long parse(String text) {
        if (text.equals("-1") || text.equalsIgnoreCase("INFINITE") || text.equalsIgnoreCase("UNLIMITED")) {
            return UNLIMITED;
        }
        int dash = text.indexOf('-');
        int colon = text.indexOf(':');
        int secondColon = colon < 0 ? -1 : text.indexOf(':', colon + 1);
        int end = text.length();
        long days = dash < 0 ? 0 : number(text, 0, dash, 7);
        long first = number(text, dash + 1, colon < 0 ? end : colon, 10);
        long second = colon < 0 ? 0 : number(text, colon + 1, secondColon < 0 ? end : secondColon, 10);
        long third = secondColon < 0 ? 0 : number(text, secondColon + 1, end, 10);
        long seconds =
                dash < 0 && secondColon < 0 ? first * 60 + second : days * 86_400 + first * 3600 + second * 60 + third;
        if (seconds > LONGEST) {
            throw new InputException(
                    "'" + text + "' is longer than the limit of 9,999,999 days", "write a shorter time, or UNLIMITED");
        }
        return seconds;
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

    private static long number(String text, int from, int to, int mostDigits) {
        boolean valid = from < to && to - from <= mostDigits;
        long value = 0;
        for (int at = from; at < to && valid; at++) {
            int digit = text.charAt(at) - '0';
            valid = digit >= 0 && digit <= 9;
            value = 10 * value + digit;
        }
        if (!valid) {
            throw new InputException(
                    "'" + text + "' is not a duration",
                    "write minutes, MM:SS, HH:MM:SS, D-HH, D-HH:MM, D-HH:MM:SS or UNLIMITED");
        }
        return value;
    }
}
