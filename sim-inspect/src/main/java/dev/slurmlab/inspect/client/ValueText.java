package dev.slurmlab.inspect.client;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.site.Gres;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the client commands spell values. */
final class ValueText {
    static final String NULL = "(null)";
    static final String NOT_APPLICABLE = "N/A";
    static final List<String> BUILT_IN_TRES =
            List.of(Tres.CPU, Tres.MEM, "energy", Tres.NODE, Tres.BILLING, "fs/disk", "vmem", "pages");

    private static final DateTimeFormatter BANNER = DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss uuuu", Locale.US);

    private ValueText() {}

    static String or(String text, String otherwise) {
        return text.isEmpty() ? otherwise : text;
    }

    static String orNull(String text) {
        return or(text, NULL);
    }

    static String bit(boolean value) {
        return value ? "1" : "0";
    }

    /** A count whose 0 means "any". */
    static String orStar(int count) {
        return count == 0 ? "*" : Integer.toString(count);
    }

    /** {@code 4:54}, {@code 1:02:03} or {@code 2-00:00:00}. */
    static String shortDuration(long seconds) {
        if (seconds < 0) {
            return "INVALID";
        }
        String full = Durations.format(seconds);
        return seconds >= 86_400 ? full : full.replaceFirst("^(00:0|00:|0)", "");
    }

    static String megabytes(long amount) {
        return amount == 0 ? "0" : Tres.formatMegabytes(amount);
    }

    static String decimals(double value, int places) {
        return new java.math.BigDecimal(value)
                .setScale(places, java.math.RoundingMode.HALF_EVEN)
                .toPlainString();
    }

    /** A priority as a fraction of the greatest. */
    static String fraction(double priority) {
        return decimals(priority / PriorityPolicy.MAX_PRIORITY, 14);
    }

    static String banner(long time, ZoneId zone) {
        return BANNER.format(Instant.ofEpochSecond(time).atZone(zone));
    }

    static String gres(List<Gres> list, String prefix) {
        return list.stream().map(gres -> prefix + gres).collect(Collectors.joining(","));
    }

    /** TRES in the controller's order, where sacct's is alphabetical. */
    static String tres(Tres amounts) {
        return Stream.concat(BUILT_IN_TRES.stream().filter(amounts::has), amounts.names().stream())
                .distinct()
                .map(name -> Tres.NONE.with(name, amounts.get(name)).toString())
                .filter(item -> !item.isEmpty())
                .collect(Collectors.joining(","));
    }

    /** GRES in use. Slurm adds which GPUs they are, which the simulation does not decide. */
    static String devices(Gres gres) {
        return gres + (gres.name().equals("gpu") ? "(IDX:N/A)" : "");
    }
}
