package dev.slurmlab.inspect.sreport;

import dev.slurmlab.api.InputException;
import java.util.Locale;
import java.util.stream.Stream;

/** The unit of sreport's option {@code -t}. */
enum Unit {
    SECONDS("Seconds", 1, false),
    MINUTES("Minutes", 60, false),
    HOURS("Hours", 3600, false),
    PERCENT("", 0, true),
    SECPER("Seconds", 1, true),
    MINPER("Minutes", 60, true),
    HOURPER("Hours", 3600, true);

    private static final int LEAST_WIDTH = 8;
    private static final int PERCENT_WIDTH = "(100.00%)".length();

    private final String label;
    private final int seconds;
    private final boolean percent;

    Unit(String label, int seconds, boolean percent) {
        this.label = label;
        this.seconds = seconds;
        this.percent = percent;
    }

    static Unit parse(String text) {
        return Stream.of(values())
                .filter(unit -> Request.abbreviates(text, unit.name()))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "unknown time format " + text,
                        "use seconds, minutes, hours, percent, secper, minper or hourper"));
    }

    /** Completes "Usage reported in"; {@code what} is CPU or TRES. */
    String describe(String what) {
        String share = "Percentage of Total";
        return this == PERCENT ? share : what + " " + label + (percent ? "/" + share : "");
    }

    String format(long used, long total) {
        String share = String.format(Locale.ROOT, "%.2f%%", total == 0 ? 0 : 100.0 * used / total);
        if (this == PERCENT) {
            return share;
        }
        return (long) Math.rint((double) used / seconds) + (percent ? "(" + share + ")" : "");
    }

    /** Slurm sizes a column for its largest value in seconds, whatever the unit. */
    int width(long largest) {
        return Math.max(LEAST_WIDTH, Long.toString(largest).length())
                + (percent && this != PERCENT ? PERCENT_WIDTH : 0);
    }

    boolean needsTotal() {
        return percent;
    }
}
