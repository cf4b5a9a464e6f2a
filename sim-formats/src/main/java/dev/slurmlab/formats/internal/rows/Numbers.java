package dev.slurmlab.formats.internal.rows;

import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.text.Excerpts;
import java.util.regex.Pattern;

/** Numbers in input, with errors that name what they stand for. */
public final class Numbers {
    /** The latest time and the longest duration, in seconds: some three thousand years. */
    public static final long MOST_SECONDS = 99_999_999_999L;

    private static final Pattern DECIMAL = Pattern.compile("[+-]?(?:\\d+[.,]?\\d*|\\.\\d+)(?:[eE][+-]?\\d{1,3})?");
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}(?:[.,]\\d{3})+");
    private static final int LONGEST_NUMBER = 40;

    private Numbers() {}

    /** The value of {@code text} from {@code from} to {@code to} if that is 1 to 18 digits, else -1. */
    public static long digits(String text, int from, int to) {
        if (to <= from || to - from > 18) {
            return -1;
        }
        long value = 0;
        for (int at = from; at < to; at++) {
            int digit = text.charAt(at) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            value = value * 10 + digit;
        }
        return value;
    }

    public static long digits(String text) {
        return digits(text, 0, text.length());
    }

    public static boolean isDecimal(String text) {
        return digits(text) >= 0
                || (text.length() <= LONGEST_NUMBER && DECIMAL.matcher(text).matches());
    }

    /** Refuses a number such as {@code 1,200} or {@code 1.200}, which differs by a thousand between countries. */
    public static void checkUngrouped(String what, String text) {
        if (text.length() > 4 && GROUPED.matcher(text).matches()) {
            throw new InputException(
                    what + " " + Excerpts.quote(text) + " is ambiguous: the mark may separate thousands or decimals",
                    "write numbers without separators of thousands");
        }
    }

    /** Reads a number that may have a fraction, after a point or a comma. */
    public static double decimal(String what, String text, long min, long max) {
        long plain = digits(text, 0, text.length() - (text.endsWith(".00") ? 3 : 0));
        if (plain < 0 && !isDecimal(text)) {
            throw new InputException(what + " " + Excerpts.quote(text) + " is not a number", range(min, max));
        }
        if (text.indexOf(',') >= 0) {
            checkUngrouped(what, text);
        }
        double value = plain >= 0 ? (double) plain : Double.parseDouble(text.replace(',', '.'));
        if (value < (double) min || value > (double) max) {
            throw new InputException(what + " " + Excerpts.quote(text) + " is out of range", range(min, max));
        }
        return value;
    }

    /** Reads a whole number, which a spreadsheet may have written as {@code 12.0}. */
    public static long whole(String what, String text, long min, long max) {
        long plain = digits(text);
        if (plain >= Math.max(0, min) && plain <= max) {
            return plain;
        }
        checkUngrouped(what, text);
        double value = decimal(what, text, min, max);
        if (value != Math.rint(value)) {
            throw new InputException(what + " " + Excerpts.quote(text) + " is not a whole number", range(min, max));
        }
        return (long) value;
    }

    /** Takes off the {@code .0} that table tools put after a whole number. */
    public static String withoutPointZero(String text) {
        boolean whole = text.endsWith(".0") && digits(text, 0, text.length() - 2) >= 0;
        return whole ? text.substring(0, text.length() - 2) : text;
    }

    private static String range(long min, long max) {
        return "write a number from " + min + " to " + max;
    }
}
