package dev.slurmlab.analysis.search;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Tries each knob alone at its extremes, to find those that matter. */
final class Screening {
    /** The most knobs of a proposal that are searched together. */
    private static final int MOST_SEARCHED = 12;

    private static final double LEAST_EFFECT = 0.03;
    private static final double BEYOND_NOISE = 2.5;

    enum Effect {
        MATTERS,
        LITTLE,
        NONE
    }

    /** @param size the largest change in any figure, in units of what would be told from noise */
    record Screened(Knob knob, int index, Effect effect, double size) {}

    final List<Screened> knobs = new ArrayList<>();

    Screening(Findings findings, int replicas) throws IOException {
        List<List<Point>> points = IntStream.range(0, findings.knobs.size())
                .mapToObj(knob -> findings.knobs
                        .get(knob)
                        .extremes()
                        .mapToObj(choice -> findings.today.with(knob, choice))
                        .toList())
                .toList();
        findings.measure(points.stream().flatMap(List::stream).toList(), replicas);
        double luck = Math.sqrt(1.0 / replicas + 1.0 / findings.replicasOf(findings.today));
        for (int knob = 0; knob < points.size(); knob++) {
            List<Findings.Tried> tried = Lists.transform(points.get(knob), findings::of);
            double size = tried.stream()
                    .flatMapToDouble(one -> IntStream.range(0, one.figures().length())
                            .mapToDouble(figure -> Math.abs(one.figures().get(figure))
                                    / Math.max(LEAST_EFFECT, BEYOND_NOISE * luck * findings.noise(figure))))
                    .max()
                    .orElse(0);
            boolean harms = tried.stream().anyMatch(one -> !one.usable());
            knobs.add(new Screened(
                    findings.knobs.get(knob),
                    knob,
                    tried.stream().allMatch(Findings.Tried::identical)
                            ? Effect.NONE
                            : size >= 1 || harms ? Effect.MATTERS : Effect.LITTLE,
                    size));
        }
    }

    /**
     * The knobs to search. One that does nothing alone may do something with another, so of those that a person named, all
     * stay as long as any has an effect.
     */
    List<Integer> searched(boolean named) {
        List<Screened> live = knobs.stream()
                .filter(one -> one.effect != Effect.NONE)
                .sorted(Comparator.comparingDouble(Screened::size).reversed())
                .toList();
        return (named && !live.isEmpty() ? knobs.stream() : live.stream().limit(MOST_SEARCHED))
                .map(Screened::index)
                .sorted()
                .toList();
    }

    List<String> keys(Effect effect) {
        return knobs.stream()
                .filter(one -> one.effect == effect)
                .sorted(Comparator.comparingDouble(Screened::size).reversed())
                .map(one -> one.knob.key())
                .toList();
    }
}
