package dev.slurmlab.testkit;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/**
 * One case for a fairness property, as small numbers that fit any site.
 *
 * @param wholeTree whether to keep the users that were not picked
 */
record Probe(boolean wholeTree, List<Pick> picks, List<Task> jobs) {
    /** A user, by a number that wraps around, and their usage in CPU-hours. */
    record Pick(int user, int hours) {}

    /** A job of one of the picked users. */
    record Task(int second, int minutes, int nodes, int pick) {}

    static Arbitrary<Probe> probes() {
        Arbitrary<Integer> users = Arbitraries.randomValue(random -> random.nextInt(1_000_000));
        Arbitrary<Integer> hours =
                Arbitraries.frequencyOf(Tuple.of(1, Sketch.number(0, 2)), Tuple.of(4, Sketch.number(0, 1000)));
        Arbitrary<Pick> picks = Combinators.combine(users, hours).as(Pick::new);
        Arbitrary<Task> jobs = Combinators.combine(
                        Sketch.number(0, 1200), Sketch.number(1, 30), Sketch.number(1, Lab.NODES), Sketch.number(0, 3))
                .as(Task::new);
        return Combinators.combine(
                        Sketch.number(0, 3).map(value -> value == 3),
                        Sketch.list(picks, 1, 6),
                        Sketch.list(jobs, 1, 12))
                .as(Probe::new)
                .withoutEdgeCases();
    }
}
