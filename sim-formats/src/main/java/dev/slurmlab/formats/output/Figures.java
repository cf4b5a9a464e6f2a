package dev.slurmlab.formats.output;

import dev.slurmlab.api.Tres;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Numbers as people read them. An unknown one (NaN) is a dash. These avoid String.format, which is slow to load. */
public final class Figures {
    private static final String UNKNOWN = "-";

    private Figures() {}

    /** Such as {@code 1,234,567}. */
    public static String count(double value) {
        return decimal(value, 0);
    }

    /** Such as {@code 1 job} or {@code 1,200 jobs}. */
    public static String count(long value, String noun) {
        return count((double) value) + " " + noun + (value == 1 ? "" : "s");
    }

    /** Such as {@code 1,234.50}. */
    public static String decimal(double value, int places) {
        if (!Double.isFinite(value)) {
            return UNKNOWN;
        }
        BigDecimal rounded = BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_UP);
        StringBuilder text = new StringBuilder(rounded.abs().toPlainString());
        for (int at = text.length() - (places > 0 ? places + 1 : 0) - 3; at > 0; at -= 3) {
            text.insert(at, ',');
        }
        return (rounded.signum() < 0 ? "-" : "") + text;
    }

    /** A share of 1, such as {@code 87.5%}. */
    public static String percent(double share) {
        return Double.isFinite(share) ? decimal(100 * share, 1) + "%" : UNKNOWN;
    }

    /** Seconds in their two largest units, such as {@code 45s}, {@code 3h 25m} or {@code 2d 04h}. */
    public static String duration(double seconds) {
        if (!Double.isFinite(seconds)) {
            return UNKNOWN;
        }
        long whole = Math.round(Math.abs(seconds));
        String sign = seconds < 0 && whole > 0 ? "-" : "";
        long minutes = (whole + 30) / 60;
        if (whole < 60) {
            return sign + whole + "s";
        } else if (whole < 3600) {
            return sign + pair(whole, 60, "m ", "s");
        }
        return sign + (minutes < 1440 ? pair(minutes, 60, "h ", "m") : pair((whole + 1800) / 3600, 24, "d ", "h"));
    }

    /** The size of a machine, such as {@code 10 nodes, 120 CPUs, 2 GPUs}. */
    public static String machine(Tres total) {
        return count(total.get(Tres.NODE), "node") + ", " + count(total.get(Tres.CPU), "CPU")
                + (total.has(Tres.GPU) ? ", " + count(total.get(Tres.GPU), "GPU") : "");
    }

    /** Puts a plus before a figure that is neither negative nor unknown, to show that it is a change. */
    public static String signed(String figure) {
        return figure.startsWith("-") ? figure : "+" + figure;
    }

    private static String pair(long amount, int base, String large, String small) {
        return amount / base + large + (amount % base < 10 ? "0" : "") + amount % base + small;
    }
}
