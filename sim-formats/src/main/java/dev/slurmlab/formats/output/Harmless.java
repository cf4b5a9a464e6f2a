package dev.slurmlab.formats.output;

import java.util.regex.Pattern;

/** Disarms users' text on its way to a terminal or a spreadsheet. Any user of a cluster chooses a job's name. */
public final class Harmless {
    private static final Pattern NUMBER = Pattern.compile("[-+]\\d+(\\.\\d+)?%?");

    private Harmless() {}

    /** Text with {@code ?} for each code that drives a terminal or reverses writing. Tabs and line feeds stay. */
    public static String text(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (isControl(text.charAt(i))) {
                char[] chars = text.toCharArray();
                for (int at = i; at < chars.length; at++) {
                    chars[at] = isControl(chars[at]) ? '?' : chars[at];
                }
                return new String(chars);
            }
        }
        return text;
    }

    /** Text that cannot break a row in two either. */
    public static String line(String text) {
        return text(text).replace('\n', '?').replace('\t', '?');
    }

    /** Text that a spreadsheet or R takes as text: what it would run or drop gets an apostrophe in front. */
    public static String cell(String text) {
        return needsApostrophe(text) ? "'" + text(text) : text(text);
    }

    /** Takes off the apostrophe of {@link #cell}. */
    public static String fromCell(String cell) {
        return cell.startsWith("'") && needsApostrophe(cell.substring(1)) ? cell.substring(1) : cell;
    }

    private static boolean needsApostrophe(String text) {
        boolean marked = !text.isEmpty() && "=+-@'\t\r\n ".indexOf(text.charAt(0)) >= 0;
        return (marked && !NUMBER.matcher(text).matches()) || text.equals("NA");
    }

    private static boolean isControl(char next) {
        return Character.isISOControl(next)
                ? next != '\n' && next != '\t'
                : (next >= 0x202A && next <= 0x202E) || (next >= 0x2066 && next <= 0x2069);
    }

    /** Text as one word of a shell's command, quoted only if it must be. */
    public static String word(String text) {
        return text.matches("[\\w@%+=:,./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
