package dev.slurmlab.analysis.fit;

import com.google.common.collect.TreeMultiset;
import dev.slurmlab.api.TimeSpan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** How much one user, account or other group held over time, and what it had waiting meanwhile. */
final class Occupation {
    /** A level counts once it has been held this long: the ends and starts of a history overlap by seconds. */
    private static final long HELD = 10 * 60;

    /** @param next the size of its smallest waiting job, or 0 */
    private record State(long level, long next) {}

    /** A waiting job started just after one of the group's own had ended. A cap from {@code after} to below {@code wanted} explains that. */
    private record HandOver(long after, long wanted) {}

    private record Step(long time, long held, long waiting, boolean waited) {}

    /** The seconds in each state, in the learning stretches. */
    private final Map<State, Long> learnt = new HashMap<>();

    /** The seconds at each level, in all stretches: one that refutes a cap refutes it wherever it lies. */
    private final NavigableMap<Long, Long> levels = new TreeMap<>();

    private final List<HandOver> handOvers = new ArrayList<>();

    Occupation(List<Observed> jobs, ToLongFunction<Observed> size, Folds folds) {
        List<Step> steps = new ArrayList<>();
        for (Observed job : jobs) {
            long amount = size.applyAsLong(job);
            if (amount > 0 && job.end() > job.start()) {
                if (job.waited()) {
                    steps.add(new Step(job.since() + Observed.PROMPT, 0, amount, true));
                }
                steps.add(new Step(job.start(), amount, job.waited() ? -amount : 0, job.waited()));
                steps.add(new Step(job.end(), -amount, 0, false));
            }
        }
        steps.sort(Comparator.comparingLong(Step::time).thenComparingLong(Step::held));
        sweep(steps, folds);
    }

    private void sweep(List<Step> steps, Folds folds) {
        TreeMultiset<Long> waiting = TreeMultiset.create();
        long level = 0;
        long lastEnd = Long.MIN_VALUE / 2;
        long beforeEnds = 0;
        for (int i = 0; i + 1 < steps.size(); i++) {
            Step step = steps.get(i);
            if (step.held < 0) {
                beforeEnds = step.time - lastEnd > Observed.PROMPT ? level : Math.max(beforeEnds, level);
                lastEnd = step.time;
            } else if (step.held > 0
                    && step.waited
                    && step.time - lastEnd <= Observed.PROMPT
                    && folds.learns(step.time)) {
                handOvers.add(new HandOver(level + step.held, beforeEnds + step.held));
            }
            level += step.held;
            if (step.waiting > 0) {
                waiting.add(step.waiting);
            } else if (step.waiting < 0) {
                waiting.remove(-step.waiting);
            }
            TimeSpan span = new TimeSpan(step.time, steps.get(i + 1).time);
            levels.merge(level, span.shared(folds.span()), Long::sum);
            if (!waiting.isEmpty()) {
                learnt.merge(
                        new State(level, waiting.elementSet().first()),
                        folds.learnt(span.start(), span.end()),
                        Long::sum);
            }
        }
    }

    /** The highest level that it held for a while. */
    long peak() {
        long seconds = 0;
        for (Map.Entry<Long, Long> level : levels.descendingMap().entrySet()) {
            seconds += level.getValue();
            if (seconds >= HELD) {
                return level.getKey();
            }
        }
        return 0;
    }

    /** The few levels at which it stood longest with jobs waiting, and the highest. */
    Stream<Long> likelyCaps() {
        Map<Long, Long> byLevel = new TreeMap<>();
        learnt.forEach((state, seconds) -> byLevel.merge(state.level, seconds, Long::sum));
        byLevel.entrySet().removeIf(level -> level.getKey() == 0 || level.getValue() < HELD);
        return Stream.concat(
                byLevel.entrySet().stream()
                        .sorted(Map.Entry.<Long, Long>comparingByValue().reversed())
                        .limit(2)
                        .map(Map.Entry::getKey),
                byLevel.keySet().stream().max(Comparator.naturalOrder()).stream());
    }

    long secondsWaiting() {
        return learnt.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The seconds for which such a cap would have held back all that it had waiting. */
    long secondsPinned(long cap) {
        return learnt.entrySet().stream()
                .filter(state -> state.getKey().level > 0
                        && state.getKey().level <= cap
                        && state.getKey().level + state.getKey().next > cap)
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    long secondsAbove(long cap) {
        return levels.tailMap(cap, false).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    long handOvers(long cap) {
        return handOvers.stream()
                .filter(one -> one.after <= cap && cap < one.wanted)
                .count();
    }
}
