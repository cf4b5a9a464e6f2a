package dev.slurmlab.analysis.generate;

import dev.slurmlab.analysis.internal.syntax.Fractions;
import dev.slurmlab.api.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.math3.random.RandomGenerator;

/** Values to draw from, each as often as its weight says. */
final class Weighted<T> {
    private final List<T> values;
    private final double[] cumulative;

    Weighted(List<T> values, double[] weights) {
        this.values = List.copyOf(values);
        cumulative = weights.clone();
        for (int i = 1; i < cumulative.length; i++) {
            cumulative[i] += cumulative[i - 1];
        }
    }

    /** Reads a list such as {@code a@3,b}, in which {@code a} is three times as likely as {@code b}. */
    static <T> Weighted<T> parse(Setting setting, Function<String, T> parser) {
        List<String> items = setting.asList();
        if (items.isEmpty()) {
            throw setting.invalid("has no value", "write one value, or a list such as a@3,b");
        }
        List<T> values = new ArrayList<>();
        double[] weights = new double[items.size()];
        for (String item : items) {
            int at = item.lastIndexOf('@');
            weights[values.size()] = at < 0 ? 1 : Fractions.positive(part(setting, item.substring(at + 1)));
            values.add(part(setting, at < 0 ? item : item.substring(0, at)).parse(parser));
        }
        return new Weighted<>(values, weights);
    }

    private static Setting part(Setting setting, String value) {
        return new Setting(setting.key(), value, setting.location());
    }

    T draw(RandomGenerator random) {
        if (values.size() == 1) {
            return values.get(0);
        }
        int found = Arrays.binarySearch(cumulative, random.nextDouble() * cumulative[cumulative.length - 1]);
        return values.get(Math.min(values.size() - 1, found < 0 ? -found - 1 : found + 1));
    }
}
