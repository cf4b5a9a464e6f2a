package dev.slurmlab.api.site;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Tres;
import java.util.List;

/** A partition's TRESBillingWeights. */
public final class Billing {
    private final List<TresWeight> weights;
    private final boolean takesLargest;
    private final boolean sumsGres;

    public Billing(Partition partition, Settings settings) {
        Settings flags = settings.options("PriorityFlags");
        sumsGres = flags.has("MAX_TRES_GRES");
        takesLargest = sumsGres || flags.has("MAX_TRES");
        weights = partition
                .options()
                .get("TRESBillingWeights")
                .map(TresWeight::parse)
                .orElse(List.of());
    }

    public double of(Tres tres) {
        if (weights.isEmpty()) {
            return (double) tres.get(Tres.CPU);
        }
        double largest = 0;
        double sum = 0;
        for (TresWeight weight : weights) {
            double amount = weight.weight() * tres.get(weight.name());
            if (takesLargest && competes(weight.name())) {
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
