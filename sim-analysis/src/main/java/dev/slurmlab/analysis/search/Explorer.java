package dev.slurmlab.analysis.search;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.util.MathArrays;

/** Looks for the best point: a model proposes, a race drops the losers early, and changes that gain nothing are taken back. */
final class Explorer {
    /** The same on any number of cores, so that a seed gives one search. */
    private static final int BATCH = 12;

    private static final int PROPOSALS = 300;
    private static final int PARENTS = 8;
    private static final int MOST_ON_CURVE = 4;

    /** Changes are taken back while they together gain less than this, than this share of the whole gain, or than chance would. */
    private static final double WORTH_A_CHANGE = 0.01;

    private static final double SPARED_GAIN = 0.02;

    private final Findings findings;
    private final List<Integer> searched;
    private final SplittableRandom dice;
    private final int replicas;
    private final double[] even;

    /** @param replicas how many the finalists get */
    Explorer(Findings findings, List<Integer> searched, long seed, int replicas) {
        this.findings = findings;
        this.searched = searched;
        this.replicas = replicas;
        dice = new SplittableRandom(seed);
        even = new double[findings.aim.goals().size()];
        Arrays.fill(even, 1.0 / even.length);
    }

    /** The best point, which may be today's, after at most so many runs in all. */
    Point best(int budget) throws IOException {
        int left = budget - findings.spent();
        explore(budget - Math.min(left * 2 / 5, 16 * replicas));
        return simplified(race(findings.spent() + (budget - findings.spent()) / 2), budget);
    }

    private void explore(int budget) throws IOException {
        for (int round = 0; findings.spent() < budget; round++) {
            double[] weights = even.length == 1 || round % 2 == 0
                    ? even
                    : MathArrays.normalizeArray(
                            dice.doubles(even.length, 0.05, 1).toArray(), 1);
            List<Point> batch = proposed(weights, Math.min(BATCH, budget - findings.spent()));
            if (batch.isEmpty()) {
                return;
            }
            findings.measure(batch, 1);
        }
    }

    /** Untried points with the best hopes, from cautious to bold. */
    private List<Point> proposed(double[] weights, int count) {
        Surrogate model = new Surrogate(findings, weights);
        List<Point> parents = ranked(model, weights).limit(PARENTS).toList();
        List<Point> pool = Stream.generate(() -> child(parents))
                .limit(PROPOSALS)
                .distinct()
                .filter(point -> findings.replicasOf(point) == 0)
                .toList();
        Map<Point, Double> expected = Maps.toMap(pool, point -> findings.score(model.expected(point), weights));
        Map<Point, Double> doubt = Maps.toMap(pool, model::doubt);
        Set<Point> batch = new LinkedHashSet<>();
        for (int i = 0; i < Math.min(count, pool.size()); i++) {
            double boldness = 2.0 * i / BATCH;
            batch.add(pool.stream()
                    .filter(point -> !batch.contains(point))
                    .min(Comparator.comparingDouble(
                            point -> requireNonNull(expected.get(point)) - boldness * requireNonNull(doubt.get(point))))
                    .orElseThrow());
        }
        return List.copyOf(batch);
    }

    private Point child(List<Point> parents) {
        Point child = parents.get(dice.nextInt(parents.size()));
        Point mate = parents.get(dice.nextInt(parents.size()));
        double rate = dice.nextInt(8) == 0 ? 0.8 : 1.5 / searched.size();
        boolean crosses = dice.nextInt(3) == 0;
        for (int knob : searched) {
            Knob setting = findings.knobs.get(knob);
            if (dice.nextDouble() < rate) {
                int move = dice.nextInt(6);
                child = child.with(
                        knob,
                        move == 0 ? Knob.UNCHANGED : move < 3 ? setting.any(dice) : setting.near(child.of(knob), dice));
            } else if (crosses && dice.nextBoolean()) {
                child = child.with(knob, mate.of(knob));
            }
        }
        return child;
    }

    /** The usable points, best first. A point's own runs are few and may be lucky, so its neighbours count too. */
    private Stream<Point> ranked(Surrogate model, double[] weights) {
        Map<Point, Double> scores = Maps.toMap(
                Maps.filterValues(findings.all(), Findings.Tried::usable).keySet(),
                point -> (findings.score(model.expected(point), weights) + findings.score(point, weights)) / 2);
        return scores.keySet().stream().sorted(Comparator.comparingDouble(point -> requireNonNull(scores.get(point))));
    }

    /** Successive halving: each round doubles the replicas of the better half. */
    private Point race(int budget) throws IOException {
        List<Point> runners = ranked(new Surrogate(findings, even), even)
                .filter(point -> !findings.of(point).identical())
                .limit(PARENTS)
                .toList();
        for (int wanted = 2; !runners.isEmpty(); wanted *= 2) {
            int count = Math.min(replicas, wanted);
            runners = affordable(runners, count, budget);
            findings.measure(runners, count);
            runners = runners.stream()
                    .sorted(Comparator.comparingDouble(point -> findings.score(point, even)))
                    .limit(Math.max(1, runners.size() / 2))
                    .toList();
            if (count == replicas) {
                break;
            }
        }
        return runners.stream()
                .filter(point -> findings.score(point, even) < findings.score(findings.today, even))
                .findFirst()
                .orElse(findings.today);
    }

    /** The first few that the runs suffice for, but at least one. */
    private List<Point> affordable(List<Point> points, int count, int budget) {
        int left = budget - findings.spent();
        int taken = 0;
        for (; taken < points.size(); taken++) {
            left -= Math.max(0, count - findings.replicasOf(points.get(taken)));
            if (left < 0) {
                break;
            }
        }
        return points.subList(0, Math.max(1, taken));
    }

    /** Takes changes back one at a time, the least missed first, for as long as the runs last. */
    private Point simplified(Point winner, int budget) throws IOException {
        double score = findings.score(winner, even);
        // The winner's own score is partly luck.
        double tolerated = score
                + Math.max(
                        Math.max(WORTH_A_CHANGE, SPARED_GAIN * -score),
                        Math.min(-score / 10, findings.goalNoise() * Math.sqrt(1.0 / replicas)));
        Point best = winner;
        Set<Integer> needed = new HashSet<>();
        while (findings.spent() + replicas <= budget) {
            Surrogate model = new Surrogate(findings, even);
            Point from = best;
            Optional<Integer> knob = best.changed()
                    .boxed()
                    .filter(one -> !needed.contains(one))
                    .min(Comparator.comparingDouble(
                            one -> findings.score(model.expected(from.with(one, Knob.UNCHANGED)), even)));
            if (knob.isEmpty()) {
                break;
            }
            Point simpler = best.with(knob.get(), Knob.UNCHANGED);
            // Two replicas are enough to see that a change is badly missed.
            findings.measure(List.of(simpler), Math.min(2, replicas));
            if (findings.score(simpler, even) <= tolerated + 2 * findings.goalNoise()) {
                findings.measure(List.of(simpler), replicas);
            }
            if (findings.score(simpler, even) <= tolerated
                    && findings.excess(findings.of(simpler).figures().toArray())
                            <= findings.excess(findings.of(winner).figures().toArray())) {
                best = simpler;
            } else {
                needed.add(knob.get());
            }
        }
        return best;
    }

    /** With two goals, a few points that keep the bounds and that no other is expected to beat in both, from one end to the other. */
    List<Point> curve(Point winner) {
        if (even.length != 2) {
            return List.of();
        }
        Surrogate model = new Surrogate(findings, even);
        Map<Point, double[]> figures = Maps.toMap(
                Maps.filterValues(findings.all(), Findings.Tried::usable).keySet(),
                point -> MathArrays.scale(
                        0.5,
                        MathArrays.ebeAdd(
                                model.expected(point),
                                findings.of(point).figures().toArray())));
        List<ToDoubleFunction<Point>> losses = IntStream.range(0, 2)
                .<ToDoubleFunction<Point>>mapToObj(goal ->
                        point -> findings.aim.goals().get(goal).sign() * requireNonNull(figures.get(point))[goal])
                .toList();
        List<Point> front = new ArrayList<>();
        figures.keySet().stream()
                .filter(point -> findings.excess(requireNonNull(figures.get(point))) == 0)
                .sorted(Comparator.comparingDouble(losses.get(0)))
                .forEach(point -> {
                    if (front.isEmpty()
                            || losses.get(1).applyAsDouble(point)
                                    < losses.get(1).applyAsDouble(Iterables.getLast(front)) - 2 * WORTH_A_CHANGE) {
                        front.add(point);
                    }
                });
        return IntStream.range(0, front.isEmpty() ? 0 : MOST_ON_CURVE)
                .mapToObj(i -> front.get(i * (front.size() - 1) / (MOST_ON_CURVE - 1)))
                .filter(point -> !findings.of(point).identical())
                .map(point -> withoutIdleChanges(point, model))
                .distinct()
                .filter(point -> !point.equals(winner) && !point.equals(findings.today))
                .toList();
    }

    /** No runs are spent on this, for the confirming ones will show what is left. */
    private static Point withoutIdleChanges(Point point, Surrogate model) {
        Point plain = point;
        for (int knob : point.changed().toArray()) {
            Point simpler = plain.with(knob, Knob.UNCHANGED);
            plain = MathArrays.distanceInf(model.expected(point), model.expected(simpler)) < 6 * WORTH_A_CHANGE
                    ? simpler
                    : plain;
        }
        return plain;
    }
}
