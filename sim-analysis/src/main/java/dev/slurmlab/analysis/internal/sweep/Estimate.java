package dev.slurmlab.analysis.internal.sweep;

import java.util.Arrays;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/**
 * The mean of some replicas, by Student's t. With fewer than two, all but the mean is NaN.
 *
 * @param margin half the width of the 95% confidence interval
 * @param pValue the chance of a mean this far from zero if the true mean were zero
 */
record Estimate(double mean, double margin, double pValue) {
    static final double ALPHA = 0.05;

    /** Values that are NaN are left out. */
    static Estimate of(double[] values) {
        SummaryStatistics sample = new SummaryStatistics();
        Arrays.stream(values).filter(Double::isFinite).forEach(sample::addValue);
        if (sample.getN() < 2) {
            return new Estimate(sample.getMean(), Double.NaN, Double.NaN);
        }
        double error = sample.getStandardDeviation() / Math.sqrt((double) sample.getN());
        if (error == 0) {
            return new Estimate(sample.getMean(), 0, sample.getMean() == 0 ? 1 : 0);
        }
        TDistribution t = new TDistribution(null, sample.getN() - 1.0);
        return new Estimate(
                sample.getMean(),
                error * t.inverseCumulativeProbability(1 - ALPHA / 2),
                2 * t.cumulativeProbability(-Math.abs(sample.getMean()) / error));
    }

    double low() {
        return mean - margin;
    }

    double high() {
        return mean + margin;
    }
}
