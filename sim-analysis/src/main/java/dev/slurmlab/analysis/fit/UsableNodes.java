package dev.slurmlab.analysis.fit;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds how many of a pool's nodes were usable over time. They were at least as many as were busy. They were at most as
 * many as leave no room for jobs of several users that waited, and would have fitted for their whole limits. Between those
 * bounds it takes a curve of a few long steps, so that it cannot follow single jobs.
 */
final class UsableNodes {
    private static final int MOST_CHANGES = 12;
    private static final int MOST_LEVELS = 200;

    /** What it costs, for each node and step, to lie below the busy nodes, above the witnesses, and below the whole pool. */
    private static final double TOO_FEW = 4;

    private static final double TOO_MANY = 1;
    private static final double DOUBT = 0.005;

    /** A change must explain as much as this share of the pool does in this time. */
    private static final double LEAST_SHARE = 0.05;

    private static final long LEAST_TIME = 12 * 3600;

    /** So many nodes were usable from a step on. */
    record Level(int from, int nodes) {}

    private final NodePool pool;
    private final int size;
    private final double[] most;

    UsableNodes(NodePool pool) {
        this.pool = pool;
        size = pool.nodes.count();
        most = upperBounds();
    }

    /** The curve as the steps at such moments show it. */
    List<Level> curve(LongPredicate learns) {
        double penalty = Math.max(1, LEAST_SHARE * size) * Math.max(4, (double) LEAST_TIME / (double) pool.step);
        List<Level> curve = cheapest(learns, penalty);
        while (curve.size() > MOST_CHANGES) {
            penalty *= 1.5;
            curve = cheapest(learns, penalty);
        }
        return curve;
    }

    /** The seconds in some steps for which waiting jobs would have fitted on the nodes that were not in use. */
    long secondsWitnessed(int from, int to) {
        return pool.step
                * IntStream.range(from, to).filter(step -> most[step] < size).count();
    }

    private double[] upperBounds() {
        int steps = pool.busy.length;
        List<Map<String, Double>> byUser =
                Stream.<Map<String, Double>>generate(HashMap::new).limit(steps).toList();
        Predicate<Observed> afterUser = followsOwnEnd(Observed::user);
        Predicate<Observed> afterAccount =
                pool.jobs.stream().map(Observed::account).distinct().count() > 2
                        ? followsOwnEnd(Observed::account)
                        : job -> false;
        pool.jobs.stream()
                .filter(pool::suitsAll)
                .filter(afterUser.or(afterAccount).negate())
                .forEach(job -> witness(job, byUser));
        long users = pool.jobs.stream().map(Observed::user).distinct().count();
        long needed = Math.min(3, 1 + users / 10);
        return byUser.stream()
                .mapToDouble(bounds -> bounds.values().stream()
                        .sorted()
                        .skip(needed - 1)
                        .findFirst()
                        .orElse((double) size))
                .toArray();
    }

    /** A cap or a dependency lets a job go just as another of its group ends, so its wait says nothing of nodes. */
    private Predicate<Observed> followsOwnEnd(Function<Observed, String> group) {
        Map<String, NavigableSet<Long>> ends = new HashMap<>();
        pool.jobs.stream()
                .filter(job -> job.end() > job.start())
                .forEach(job -> ends.computeIfAbsent(group.apply(job), absent -> new TreeSet<>())
                        .add(job.end()));
        return job -> !ends.getOrDefault(group.apply(job), Collections.emptyNavigableSet())
                .subSet(job.start() - Observed.PROMPT, true, job.start(), true)
                .isEmpty();
    }

    private void witness(Observed job, List<Map<String, Double>> byUser) {
        int length = (int) (job.limit() / pool.step) + 1;
        int needs = pool.needs(job);
        // The busiest steps of the job's span, as it slides along.
        Deque<Integer> peaks = new ArrayDeque<>();
        int first = pool.stepAt(job.since() + Observed.PROMPT) + 1;
        int next = first;
        for (int step = first; step < pool.stepAt(job.start()) && step + length <= pool.busy.length; step++) {
            for (; next < step + length; next++) {
                while (!peaks.isEmpty() && pool.mostBusy[peaks.getLast()] <= pool.mostBusy[next]) {
                    peaks.removeLast();
                }
                peaks.add(next);
            }
            if (peaks.getFirst() < step) {
                peaks.removeFirst();
            }
            double bound = Math.ceil(pool.mostBusy[peaks.getFirst()] - 1e-6) + needs - 1;
            if (bound < size) {
                byUser.get(step).merge(job.user(), bound, Math::min);
            }
        }
    }

    /** Viterbi's algorithm over the levels, from the whole pool down. */
    private List<Level> cheapest(LongPredicate learns, double penalty) {
        int count = Math.min(size, MOST_LEVELS);
        int[] levels = IntStream.rangeClosed(0, count)
                .map(i -> size - (int) ((long) i * size / count))
                .toArray();
        double[] cost = new double[levels.length];
        Arrays.fill(cost, 1, cost.length, penalty);
        int[][] before = new int[pool.busy.length][levels.length];
        for (int step = 0; step < before.length; step++) {
            int best = least(cost);
            double changing = cost[best] + penalty;
            boolean seen = learns.test(pool.time(step));
            for (int i = 0; i < levels.length; i++) {
                before[step][i] = cost[i] <= changing ? i : best;
                cost[i] = Math.min(cost[i], changing)
                        + DOUBT * (size - levels[i])
                        + (seen
                                ? TOO_FEW * Math.max(0, pool.busy[step] - levels[i])
                                        + TOO_MANY * Math.max(0, levels[i] - most[step])
                                : 0);
            }
        }
        Deque<Level> curve = new ArrayDeque<>();
        int at = least(cost);
        for (int step = before.length - 1; step >= 0; step--) {
            if (step == 0 || before[step][at] != at) {
                curve.addFirst(new Level(step, levels[at]));
            }
            at = before[step][at];
        }
        return List.copyOf(curve);
    }

    private static int least(double[] values) {
        int least = 0;
        for (int i = 1; i < values.length; i++) {
            least = values[i] < values[least] ? i : least;
        }
        return least;
    }
}
