package dev.slurmlab.analysis.generate;

import dev.slurmlab.analysis.internal.syntax.Fractions;
import dev.slurmlab.api.Settings;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import org.apache.commons.math3.stat.StatUtils;

/** How busy each hour of the week is. It turns evenly paced time into clock time. */
final class Rhythm {
    static final int HOURS = 7 * 24;
    private static final int HOUR = 3600;

    /** The evenly paced seconds that have passed by each hour of a week from the start. A week has as many as the clock. */
    private final double[] paced = new double[HOURS + 1];

    /** Takes a weight above zero for each hour from Monday midnight. */
    Rhythm(double[] weights, int firstHour) {
        double total = StatUtils.sum(weights);
        for (int i = 0; i < HOURS; i++) {
            paced[i + 1] = paced[i] + weights[(firstHour + i) % HOURS] / total * HOURS * HOUR;
        }
    }

    static double[] weights(Settings settings) {
        double peak = Fractions.between(settings, "DailyPeak", 3, 1, 1000);
        double peakHour = Fractions.between(settings, "PeakHour", 14, 0, 24);
        double weekend = Fractions.between(settings, "Weekend", 0.5, 0.001, 1000);
        double[] weights = new double[HOURS];
        for (int hour = 0; hour < HOURS; hour++) {
            double wave = (1 + StrictMath.cos((hour + 0.5 - peakHour) / 12 * Math.PI)) / 2;
            weights[hour] = (1 + (peak - 1) * wave) * (hour >= 5 * 24 ? weekend : 1);
        }
        return weights;
    }

    static int hourOfWeek(long time, ZoneId zone) {
        ZonedDateTime local = Instant.ofEpochSecond(time).atZone(zone);
        return (local.getDayOfWeek().getValue() - 1) * 24 + local.getHour();
    }

    double toPaced(double clock) {
        long hours = (long) (clock / HOUR);
        int hour = (int) (hours % HOURS);
        long weeks = hours / HOURS;
        return weeks * paced[HOURS] + paced[hour] + (clock / HOUR - hours) * (paced[hour + 1] - paced[hour]);
    }

    long toClock(double pacedTime) {
        long weeks = (long) (pacedTime / paced[HOURS]);
        double rest = Math.max(0, pacedTime - weeks * paced[HOURS]);
        int found = Arrays.binarySearch(paced, rest);
        int hour = Math.min(HOURS - 1, found < 0 ? -found - 2 : found);
        double fraction = (rest - paced[hour]) / (paced[hour + 1] - paced[hour]);
        return (weeks * HOURS + hour) * HOUR + (long) (fraction * HOUR);
    }
}
