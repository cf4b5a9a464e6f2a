package dev.slurmlab.analysis.internal.syntax;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;

/** Reads fractions within bounds. */
public final class Fractions {
    private Fractions() {}

    public static double between(Setting setting, double min, double max) {
        double number = setting.asDouble();
        if (number < min || number > max) {
            throw setting.invalid("is out of range", "write a number from " + plain(min) + " to " + plain(max));
        }
        return number;
    }

    public static double between(Settings settings, String key, double unset, double min, double max) {
        return settings.get(key).map(setting -> between(setting, min, max)).orElse(unset);
    }

    /** A factor or a weight. */
    public static double positive(Setting setting) {
        return between(setting, 0.000001, 1_000_000);
    }

    private static String plain(double number) {
        return java.math.BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
