package dev.slurmlab.analysis.search;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.slurmlab.analysis.internal.study.Change;
import dev.slurmlab.analysis.internal.study.Comparison;
import dev.slurmlab.analysis.internal.study.Mean;
import dev.slurmlab.analysis.internal.study.Question;
import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.analysis.sweep.Results;
import dev.slurmlab.analysis.variant.Variant;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The points that a search has tried, with their figures as logarithms of ratios to today's. */
final class Findings {
    static final String TODAY = "today";

    /** Runs a batch, whose first variant is the baseline. */
    @FunctionalInterface
    interface Batches {
        Results run(List<Variant> variants, int replicas) throws IOException;
    }

    /**
     * @param usable false if it cannot run, or loses work
     * @param identical whether no figure differs from today's in any replica
     */
    record Tried(ImmutableDoubleArray figures, int replicas, boolean usable, boolean identical) {}

    /** Even where replicas agree, a change this small is nobody's concern. */
    private static final double LEAST_NOISE = 0.004;

    /** What breaking a bound costs, against the gain in a goal. */
    private static final double PENALTY = 6;

    final Aim aim;
    final List<Knob> knobs;
    final Point today;

    private final List<Setting> common;
    private final Batches batches;
    private final IntConsumer progress;
    private final Map<Point, Tried> found = new LinkedHashMap<>();
    private final double[] levels;
    private final double[] noise;
    private int spent;

    /** Measures today's figures, and their noise. {@code common} are changes that every variant has. */
    Findings(Aim aim, List<Knob> knobs, List<Setting> common, Batches batches, int replicas, IntConsumer progress)
            throws IOException {
        this.aim = aim;
        this.knobs = knobs;
        this.common = common;
        this.batches = batches;
        this.progress = progress;
        today = Point.today(knobs.size());
        Results results = batches.run(List.of(variant(TODAY, today)), replicas);
        results.failures().stream().findFirst().ifPresent(failure -> {
            throw new InputException(failure, "mend that, and search again");
        });
        List<Question> figures = aim.figures();
        levels = new double[figures.size()];
        noise = new double[figures.size()];
        for (int i = 0; i < levels.length; i++) {
            Mean mean = results.estimate(
                    TODAY, figures.get(i).group(), figures.get(i).metric());
            if (!Double.isFinite(mean.mean())) {
                throw new InputException(
                        "today there is no " + figures.get(i).noun() + " to compare with",
                        "choose another metric or group");
            }
            levels[i] = mean.mean();
            noise[i] = Math.max(LEAST_NOISE, mean.spread() / (Math.abs(mean.mean()) + floor(i)));
        }
        found.put(today, new Tried(ImmutableDoubleArray.copyOf(new double[levels.length]), replicas, true, true));
        spend(replicas);
    }

    Variant variant(String name, Point point) {
        Stream<Setting> own =
                point.changes(knobs).stream().map(word -> Words.assignment(word, Location.of("--search")));
        return new Variant(name, TODAY, Stream.concat(common.stream(), own).toList());
    }

    /** Brings points up to so many replicas. Every point has the same seeds. */
    void measure(Collection<Point> wanted, int replicas) throws IOException {
        List<Point> points = wanted.stream()
                .distinct()
                .filter(point -> replicasOf(point) < replicas)
                .toList();
        if (points.isEmpty()) {
            return;
        }
        List<Variant> variants = new ArrayList<>(List.of(variant(TODAY, today)));
        IntStream.range(0, points.size()).forEach(i -> variants.add(variant("point " + i, points.get(i))));
        Results results = batches.run(variants, replicas);
        if (results.hasOwnFault()) {
            throw new IllegalStateException(results.failures().get(0));
        }
        for (int i = 0; i < points.size(); i++) {
            spend(replicas - replicasOf(points.get(i)));
            found.put(points.get(i), finding(results.comparison("point " + i), replicas));
        }
    }

    private Tried finding(Optional<Comparison> comparison, int replicas) {
        List<Change> changes = comparison
                .map(one -> Lists.transform(aim.figures(), figure -> one.change(figure.group(), figure.metric())))
                .orElse(List.of());
        double[] figures = IntStream.range(0, changes.size())
                .mapToDouble(i -> ratio(i, changes.get(i).after()))
                .toArray();
        boolean usable = comparison.filter(one -> !one.losesWork()).isPresent()
                && Arrays.stream(figures).allMatch(Double::isFinite);
        boolean identical = usable && changes.stream().allMatch(change -> change.before() == change.after());
        return new Tried(
                ImmutableDoubleArray.copyOf(usable && !identical ? figures : new double[levels.length]),
                replicas,
                usable,
                identical);
    }

    private void spend(int runs) {
        spent += runs;
        progress.accept(spent);
    }

    /** The runs so far, whether they were done now or kept from an earlier command. */
    int spent() {
        return spent;
    }

    Map<Point, Tried> all() {
        return Collections.unmodifiableMap(found);
    }

    Tried of(Point point) {
        return requireNonNull(found.get(point));
    }

    int replicasOf(Point point) {
        return found.containsKey(point) ? of(point).replicas : 0;
    }

    /** The scatter of one replica's figure. */
    double noise(int figure) {
        return noise[figure];
    }

    double goalNoise() {
        return Arrays.stream(noise, 0, aim.goals().size()).average().orElseThrow();
    }

    /** So that a figure near zero does not change by huge ratios. */
    private double floor(int figure) {
        return switch (aim.figures().get(figure).metric().unit()) {
            case SECONDS -> 10;
            case SHARE, NUMBER -> 0.01;
            case COUNT, RESOURCE_SECONDS -> 1;
        };
    }

    private double ratio(int figure, double value) {
        double change = (value - levels[figure]) / (Math.abs(levels[figure]) + floor(figure));
        return change > -1 ? Math.log1p(change) : change;
    }

    /**
     * Lower is better, and today is 0 unless it breaks a bound. The worst goal counts most, so that all gain.
     *
     * @param weights of the goals; they add up to 1
     */
    double score(double[] figures, double[] weights) {
        double sum = 0;
        double worst = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < weights.length; i++) {
            double loss = weights[i] * aim.goals().get(i).sign() * figures[i];
            sum += loss;
            worst = Math.max(worst, weights.length * loss);
        }
        return (sum + 3 * worst) / 4 + PENALTY * excess(figures);
    }

    /** How far the bounds are broken. Each is drawn in by half its noise, for the winner must keep it on other seeds too. */
    double excess(double[] figures) {
        double excess = 0;
        for (int i = aim.goals().size(); i < figures.length; i++) {
            Aim.Keep keep = aim.keeps().get(i - aim.goals().size());
            double bound = keep.sign() * ratio(i, keep.limit(levels[i]));
            // No luck can bring a figure that has no noise, such as a price, back within its bound.
            excess += noise[i] == LEAST_NOISE && keep.sign() * figures[i] > bound + 1e-9 ? 1 : 0;
            excess += Math.max(
                    0,
                    keep.sign() * figures[i]
                            - (bound >= 0 ? Math.max(bound / 3, bound - noise[i] / 2) : bound - noise[i] / 2));
        }
        return excess;
    }

    double score(Point point, double[] weights) {
        return of(point).usable ? score(of(point).figures.toArray(), weights) : Double.POSITIVE_INFINITY;
    }
}
