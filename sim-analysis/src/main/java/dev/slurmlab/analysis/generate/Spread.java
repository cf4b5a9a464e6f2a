package dev.slurmlab.analysis.generate;

import com.google.common.base.Splitter;
import dev.slurmlab.analysis.internal.syntax.Fractions;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.random.RandomGenerator;

/** A quantity written as values and ranges, such as {@code 1@3,2..64}. A range is uniform in the logarithm. */
record Spread(Weighted<Range> ranges) {
    record Range(double low, double high) {}

    static Spread ofCounts(Setting setting) {
        return parse(setting, bound -> bound.asLong(1, 100_000_000));
    }

    static Spread ofDurations(Setting setting) {
        return parse(setting, bound -> {
            long seconds = bound.asDuration();
            if (seconds < 1 || seconds >= Durations.UNLIMITED) {
                throw bound.invalid("is not a finite time above zero", "write a time such as 0:30, 15 or 2-00");
            }
            return seconds;
        });
    }

    static Spread ofFactors(Setting setting) {
        return parse(setting, bound -> Fractions.between(bound, 1, 1_000_000));
    }

    private static Spread parse(Setting setting, ToDoubleFunction<Setting> reader) {
        return new Spread(Weighted.parse(setting, text -> {
            double[] bounds = Splitter.on("..")
                    .limit(2)
                    .splitToStream(text)
                    .mapToDouble(bound -> reader.applyAsDouble(new Setting("the value", bound, Location.NONE)))
                    .toArray();
            if (bounds[0] > bounds[bounds.length - 1]) {
                throw new InputException("the range " + text + " runs backwards", "write the lower bound first");
            }
            return new Range(bounds[0], bounds[bounds.length - 1]);
        }));
    }

    double draw(RandomGenerator random) {
        Range range = ranges.draw(random);
        return range.low == range.high ? range.low : between(range.low, range.high, random);
    }

    long drawWhole(RandomGenerator random) {
        Range range = ranges.draw(random);
        return (long)
                (range.low == range.high
                        ? range.low
                        : Math.min(range.high, between(range.low, range.high + 1, random)));
    }

    private static double between(double low, double high, RandomGenerator random) {
        return low * StrictMath.exp(random.nextDouble() * StrictMath.log(high / low));
    }
}
