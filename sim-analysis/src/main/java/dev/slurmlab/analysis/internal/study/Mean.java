package dev.slurmlab.analysis.internal.study;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.Arrays;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The mean of some replicas, by Student's t. With fewer than two, only the mean is known.
 *
 * @param spread the standard deviation of one replica
 */
public record Mean(double mean, double spread, long count) {
    public static final double CONFIDENCE = 0.95;

    /** A sweep asks for few different quantiles, very often, and each takes a search. */
    private static final LoadingCache<Long, Double> QUANTILES = CacheBuilder.newBuilder()
            .maximumSize(1000)
            .build(CacheLoader.from(
                    count -> new TDistribution(null, count - 1.0).inverseCumulativeProbability((1 + CONFIDENCE) / 2)));

    /** Values that are NaN are left out. */
    public static Mean of(double[] values) {
        double[] known = Arrays.stream(values).filter(Double::isFinite).toArray();
        double mean = StatUtils.mean(known);
        return new Mean(
                mean,
                known.length < 2 ? Double.NaN : Math.sqrt(Math.max(0, StatUtils.variance(known, mean))),
                known.length);
    }

    /** Half the width of the confidence interval. */
    double margin() {
        return count < 2 ? Double.NaN : QUANTILES.getUnchecked(count) * spread / Math.sqrt((double) count);
    }

    public double low() {
        return mean - margin();
    }

    public double high() {
        return mean + margin();
    }

    /** The chance, on two sides, of a mean this far from zero if the true one were only {@code bound} from it. */
    double chanceWithin(double bound) {
        double excess = Math.abs(mean) - Math.abs(bound);
        if (count < 2 || !(excess > 0)) {
            return 1;
        }
        return spread == 0
                ? 0
                : 2
                        * new TDistribution(null, count - 1.0)
                                .cumulativeProbability(-excess * Math.sqrt((double) count) / spread);
    }
}
