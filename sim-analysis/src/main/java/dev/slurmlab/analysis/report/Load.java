package dev.slurmlab.analysis.report;

import dev.slurmlab.api.TimeSpan;

/** The mean of an amount in each bin of time. Adding a span takes the same time however long it is. */
public final class Load {
    private final Bins bins;
    /** What each bin's level differs by from the one before, as if spans began and ended with their bins. */
    private final double[] steps;
    /** The amount-seconds by which that is wrong in each bin. */
    private final double[] corrections;

    public Load(Bins bins) {
        this.bins = bins;
        steps = new double[bins.count() + 1];
        corrections = new double[bins.count() + 1];
    }

    public void add(TimeSpan span, double amount) {
        change(span.start(), amount);
        change(span.end(), -amount);
    }

    public double[] means() {
        double[] means = new double[bins.count()];
        double level = 0;
        for (int bin = 0; bin < means.length; bin++) {
            level += steps[bin];
            means[bin] = Math.max(0, level + corrections[bin] / bins.length(bin));
        }
        return means;
    }

    private void change(long time, double amount) {
        int bin = bins.of(time);
        steps[bin] += amount;
        corrections[bin] -= amount * (bins.clip(time) - bins.start(bin));
    }
}
