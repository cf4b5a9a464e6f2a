package dev.slurmlab.formats.text;

/** Users' input, cut short enough for a message. */
public final class Excerpts {
    private Excerpts() {}

    public static String brief(String text) {
        return cut(text, 80);
    }

    /** In quotes, and without control characters. */
    public static String quote(String text) {
        return "'" + cut(text, 60).replaceAll("\\p{Cntrl}", "?") + "'";
    }

    private static String cut(String text, int most) {
        return text.length() > most ? text.substring(0, most) + "..." : text;
    }
}
