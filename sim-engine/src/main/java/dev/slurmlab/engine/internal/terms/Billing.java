package dev.slurmlab.engine.internal.terms;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Partition;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** A partition's TRESBillingWeights. */
public final class Billing {
    private final Map<String, Double> weights = new LinkedHashMap<>();
    private final boolean takesLargest;
    private final boolean sumsGres;

    Billing(Partition partition, Settings settings) {
        Settings flags = settings.options("PriorityFlags");
        sumsGres = flags.has("MAX_TRES_GRES");
        takesLargest = sumsGres || flags.has("MAX_TRES");
        for (Setting weight : partition.options().options("TRESBillingWeights").all()) {
            weights.put(weight.key().toLowerCase(Locale.ROOT), perUnit(weight));
        }
    }

    /** A suffix names the amount that the weight is for: {@code Mem=0.25G} is 0.25 a gigabyte. */
    private static double perUnit(Setting weight) {
        String text = weight.value();
        int power = text.isEmpty() ? 0 : "KMGTP".indexOf(Character.toUpperCase(text.charAt(text.length() - 1))) + 1;
        if (power == 0) {
            return weight.asDouble();
        }
        double number = new Setting(weight.key(), text.substring(0, text.length() - 1), weight.location()).asDouble();
        return Math.scalb(number, -10 * (weight.key().equalsIgnoreCase(Tres.MEM) ? power - 2 : power));
    }

    public double of(Tres tres) {
        if (weights.isEmpty()) {
            return (double) tres.get(Tres.CPU);
        }
        double largest = 0;
        double sum = 0;
        for (Map.Entry<String, Double> weight : weights.entrySet()) {
            double amount = weight.getValue() * tres.get(weight.getKey());
            if (takesLargest && competes(weight.getKey())) {
                largest = Math.max(largest, amount);
            } else {
                sum += amount;
            }
        }
        return Math.max(0, largest + sum);
    }

    /** Adds the {@code billing} TRES, which is truncated. */
    public Tres billed(Tres tres) {
        return tres.with(Tres.BILLING, (long) of(tres));
    }

    private boolean competes(String name) {
        return name.startsWith("gres/") ? !sumsGres : !name.contains("/");
    }
}
