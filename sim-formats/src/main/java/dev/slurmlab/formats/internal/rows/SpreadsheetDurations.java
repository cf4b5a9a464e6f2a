package dev.slurmlab.formats.internal.rows;

import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.text.Excerpts;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Durations as a spreadsheet saves them and sacct never prints them. {@code 0.25} may be days or seconds, and
 * {@code 6:00} hours or minutes, so they are believed only as far as something else bears them out.
 */
public final class SpreadsheetDurations {
    private static final Pattern TWO_PARTS = Pattern.compile("(\\d{1,6}):(\\d\\d)(?:\\.\\d{1,9})?");
    private static final Pattern FRACTION =
            Pattern.compile("\\d{0,9}[.,](?=0*[1-9])(\\d{1,20})|\\d[eE]-\\d\\d?|\\d[.,]\\d{1,20}[eE]-\\d\\d?");
    private static final int DAY = 86_400;

    /** Start and End may have lost their seconds, and the duration its own. */
    private static final int SLACK = 120;

    private SpreadsheetDurations() {}

    public static boolean is(String text) {
        boolean clock = text.indexOf(':') != text.lastIndexOf(':');
        return !text.isEmpty() && !clock && (hasTwoParts(text) || isFraction(text));
    }

    public static boolean hasTwoParts(String text) {
        return TWO_PARTS.matcher(text).matches();
    }

    public static boolean isFraction(String text) {
        return FRACTION.matcher(text).matches();
    }

    /** Whether one of the readings of a rewritten duration comes to about {@code seconds}. */
    public static boolean canMean(String text, long seconds) {
        Matcher parts = TWO_PARTS.matcher(text);
        if (parts.matches()) {
            long small = 60 * Long.parseLong(parts.group(1)) + Long.parseLong(parts.group(2));
            return Math.abs(small - seconds) < SLACK || Math.abs(60 * small - seconds) < SLACK;
        }
        BigDecimal number = new BigDecimal(text.replace(',', '.'));
        double rounding = DAY * number.ulp().doubleValue() / 2;
        return Math.abs(number.doubleValue() - (double) seconds) < SLACK
                || Math.abs(DAY * number.doubleValue() - (double) seconds) < SLACK + rounding;
    }

    /** The refusal of such a duration. */
    public static InputException ambiguous(String text) {
        return new InputException(
                Excerpts.quote(text)
                        + (hasTwoParts(text)
                                ? " may be hours and minutes, as a spreadsheet saves them, or minutes and seconds"
                                : " may be a fraction of a day, as a spreadsheet saves a duration"),
                "save durations as [h]:mm:ss");
    }
}
