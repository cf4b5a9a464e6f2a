package dev.slurmlab.analysis.search;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.site.Site;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A setting that a search may change, with the round values that it may take.
 *
 * @param ordered whether neighbouring values are alike
 * @param today the value that it has, if that is known and among them; else -1
 * @param needs changes without which it does nothing
 */
record Knob(String key, List<String> values, boolean ordered, int today, List<String> needs) {
    /** Stands for the setting as the files have it. */
    static final int UNCHANGED = -1;

    private static final Pattern RANGE = Pattern.compile("(.*=)?([^=]*?)\\.\\.([^=]*)");
    private static final int MOST_VALUES = 200;
    private static final int LINEAR_STEPS = 12;
    private static final List<Long> DURATIONS = Stream.of(
                    1, 2, 5, 10, 15, 30, 60, 120, 180, 240, 360, 480, 720, 1080, 1440, 2880, 4320, 7200, 10_080, 14_400,
                    20_160, 30_240, 43_200, 86_400, 129_600, 259_200, 525_600)
            .map(minutes -> 60L * minutes)
            .toList();

    /** Reads {@code KEY=LOW..HIGH} or {@code KEY=A,B}. */
    static Knob parse(String text, Site site) {
        Setting given = Words.assignment(text, Location.of("--search"));
        Matcher range = RANGE.matcher(given.value());
        if (!range.matches()) {
            List<String> values = Words.split(given.value(), ",").stream()
                    .map(value -> value.replace("\"", ""))
                    .filter(value -> !value.equalsIgnoreCase("current"))
                    .distinct()
                    .toList();
            if (values.isEmpty() || values.size() > MOST_VALUES) {
                throw given.invalid(
                        "needs from 1 to " + MOST_VALUES + " values", "write it like KEY=LOW..HIGH or KEY=A,B");
            }
            return of(
                    given.key(),
                    values,
                    values.stream().allMatch(value -> value.matches("\\d+(?:\\.\\d+)?"))
                            && Comparators.isInOrder(values, Comparator.comparingDouble(Double::parseDouble)),
                    site);
        }
        boolean duration = (range.group(2) + range.group(3)).matches(".*(?::|\\d-).*");
        BigDecimal low = end(given, range.group(2), duration);
        BigDecimal high = end(given, range.group(3), duration);
        if (low.compareTo(high) >= 0) {
            throw given.invalid(
                    "is not a range from low to high", "write the lower end first; give a single value without '..'");
        }
        List<String> values = duration ? durations(low.longValue(), high.longValue()) : numbers(low, high);
        return of(
                given.key(),
                Lists.transform(values, value -> Objects.requireNonNullElse(range.group(1), "") + value),
                true,
                site);
    }

    private static BigDecimal end(Setting given, String text, boolean duration) {
        if (!text.matches(duration ? "\\d[\\d:-]{0,15}" : "-?\\d{1,12}(?:\\.\\d{1,6})?")) {
            throw given.invalid(
                    "has the end '" + text + "', which is no number or time",
                    "write a range like 0..10000 or 1-0..14-0, or list the values with commas");
        }
        return duration
                ? BigDecimal.valueOf(new Setting(given.key(), text, given.location()).asDuration())
                : new BigDecimal(text);
    }

    static Knob of(String key, List<String> values, boolean ordered, Site site) {
        int dot = key.indexOf('.');
        String written = dot < 0
                ? site.settings().text(key, "")
                : site.settings().options(key.substring(0, dot)).text(key.substring(dot + 1), "");
        return new Knob(
                key, List.copyOf(values), ordered, Iterables.indexOf(values, written::equalsIgnoreCase), List.of());
    }

    Knob needing(String... changes) {
        return new Knob(key, values, ordered, today, List.of(changes));
    }

    /** The same, where today's value is known although the files do not spell it so. */
    Knob at(String value) {
        return new Knob(key, values, ordered, values.indexOf(value), needs);
    }

    static List<String> durations(long low, long high) {
        return Stream.concat(Stream.of(low, high), DURATIONS.stream().filter(time -> time > low && time < high))
                .sorted()
                .map(Durations::format)
                .toList();
    }

    /** Even steps for a narrow range, and 1, 2, 3, 5, 10 and so on for a wide one. */
    static List<String> numbers(BigDecimal low, BigDecimal high) {
        BigDecimal finest = low.scale() > 0 || high.scale() > 0 ? new BigDecimal("0.000001") : BigDecimal.ONE;
        List<BigDecimal> round = IntStream.rangeClosed(-6, 12)
                .boxed()
                .flatMap(power -> Stream.of(1, 2, 3, 5)
                        .map(digit -> BigDecimal.valueOf(digit).scaleByPowerOfTen(power)))
                .filter(value -> value.compareTo(finest) >= 0)
                .toList();
        NavigableSet<BigDecimal> values = new TreeSet<>(List.of(low, high));
        if (low.signum() >= 0
                && high.doubleValue()
                        >= 20
                                * Math.max(
                                        low.doubleValue(),
                                        finest.compareTo(BigDecimal.ONE) == 0 ? 1 : high.doubleValue() / 10)) {
            round.stream()
                    .filter(value -> value.compareTo(low) > 0
                            && value.compareTo(high) < 0
                            && (low.signum() > 0 || value.doubleValue() >= high.doubleValue() / 300))
                    .forEach(values::add);
        } else {
            BigDecimal step = round.stream()
                    .filter(value -> value.unscaledValue().intValue() != 3
                            && value.doubleValue() * LINEAR_STEPS
                                    >= high.subtract(low).doubleValue())
                    .findFirst()
                    .orElse(high);
            for (BigDecimal value = low.divide(step, 0, RoundingMode.CEILING).multiply(step);
                    value.compareTo(high) < 0;
                    value = value.add(step)) {
                values.add(value);
            }
        }
        return values.stream()
                .map(value -> value.stripTrailingZeros().toPlainString())
                .toList();
    }

    /** {@link #UNCHANGED} for today's value, so that it is never called a change. */
    int normal(int choice) {
        return choice == today ? UNCHANGED : choice;
    }

    String change(int choice) {
        return key + "=" + values.get(choice);
    }

    /** From 0 to 1. An unknown value of today lies off to the side of the middle one, which keeps these true distances. */
    double distance(int one, int other) {
        int first = one == UNCHANGED ? today : one;
        int second = other == UNCHANGED ? today : other;
        if (first == second || !ordered) {
            return first == second ? 0 : 0.6;
        }
        double last = Math.max(1, values.size() - 1);
        return first < 0 || second < 0
                ? 0.2 + Math.abs(Math.max(first, second) / last - 0.5)
                : Math.abs(first - second) / last;
    }

    /** The values that show whether it matters. */
    IntStream extremes() {
        return (ordered
                        ? IntStream.of(0, values.size() - 1).distinct()
                        : IntStream.range(0, Math.min(4, values.size())))
                .filter(choice -> choice != today);
    }

    int any(SplittableRandom dice) {
        return normal(dice.nextInt(values.size()));
    }

    int near(int choice, SplittableRandom dice) {
        int from = choice == UNCHANGED ? today : choice;
        if (!ordered || from < 0) {
            return any(dice);
        }
        int step = (1 + dice.nextInt(Math.max(1, values.size() / 4))) * (dice.nextBoolean() ? 1 : -1);
        return normal(Math.max(0, Math.min(values.size() - 1, from + step)));
    }
}
