package dev.slurmlab.testkit;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;

/**
 * A scenario as small numbers and lists, which is what jqwik shrinks. Every sketch is valid: an item refers to others
 * by a number that wraps around, and draws its options from the {@link Vocabulary} by seeds that never change, so that
 * dropping one item leaves the rest as they were.
 *
 * @param kept for each of the features that {@code seed} draws, whether it is still in use
 */
record Sketch(
        List<Item> jobs,
        List<Item> commands,
        List<Boolean> kept,
        List<Item> nodeGroups,
        List<Item> partitions,
        Tree tree,
        Item settings,
        int seed) {

    /**
     * A job, command, group of nodes, partition, association or QOS.
     *
     * @param numbers its sizes, times and references; what each means depends on what the item is
     * @param draws a seed for each of its optional options
     */
    record Item(int seed, List<Integer> numbers, List<Integer> draws) {
        int number(int position) {
            return numbers.get(position);
        }
    }

    record Tree(List<Item> accounts, List<Item> users, List<Item> qos) {}

    private static final int MAX_FEATURES = 6;

    static Arbitrary<Sketch> sketches() {
        // A job: when it comes, its run time, its spare minutes, its tasks and its user.
        Arbitrary<List<Item>> jobs =
                list(item(3, number(0, 900), number(1, 600), number(0, 8), number(1, 8), number(0, 5)), 1, 24);
        Arbitrary<List<Item>> commands = list(item(0, number(0, 1500)), 0, 8);
        Arbitrary<List<Boolean>> kept =
                number(0, 4).map(value -> value > 0).list().ofSize(MAX_FEATURES);
        // A group of nodes: their number, sockets and cores per socket.
        Arbitrary<List<Item>> nodeGroups = list(item(2, number(1, 3), number(1, 2), number(2, 4)), 1, 3);
        // A partition: its first node, and how many more it has.
        Arbitrary<List<Item>> partitions = list(item(2, number(0, 5), number(0, 5)), 1, 3);
        return Combinators.combine(jobs, commands, kept, nodeGroups, partitions, trees(), item(6), seeds())
                .as(Sketch::new)
                .withoutEdgeCases();
    }

    static Arbitrary<Integer> number(int least, int most) {
        return Arbitraries.integers().between(least, most).withDistribution(RandomDistribution.uniform());
    }

    static <T> Arbitrary<List<T>> list(Arbitrary<T> elements, int least, int most) {
        return elements.list().ofMinSize(least).ofMaxSize(most).withSizeDistribution(RandomDistribution.uniform());
    }

    private static Arbitrary<Tree> trees() {
        // An association: its parent and its shares.
        Arbitrary<Item> association = item(2, number(0, 3), number(0, 6));
        return Combinators.combine(list(association, 0, 3), list(association, 1, 5), list(item(3), 3, 3))
                .as(Tree::new);
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    private static Arbitrary<Item> item(int maxDraws, Arbitrary<Integer>... numbers) {
        Arbitrary<List<Integer>> values = numbers.length == 0
                ? Arbitraries.just(List.of())
                : Combinators.combine(List.of(numbers)).as(List::copyOf);
        return Combinators.combine(seeds(), list(seeds(), 0, maxDraws), values)
                .as((seed, draws, drawn) -> new Item(seed, drawn, draws));
    }

    private static Arbitrary<Integer> seeds() {
        return Arbitraries.randomValue(random -> 1 + random.nextInt(999_999));
    }
}
