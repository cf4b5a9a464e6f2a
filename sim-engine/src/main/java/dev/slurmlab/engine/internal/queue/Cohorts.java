package dev.slurmlab.engine.internal.queue;

import dev.slurmlab.engine.internal.jobs.Entry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The depths of a long queue. Entries whose priorities differ only by age keep their order among themselves, so a refresh
 * need look only at the first of each cohort, and the others are merged as far as someone reads.
 */
final class Cohorts {
    private final Map<Object, Deque<Entry>> byKey = new HashMap<>();
    private final PriorityQueue<Deque<Entry>> byFirst =
            new PriorityQueue<>((a, b) -> PendingQueue.compare(a.element(), b.element()));
    private int size;

    int size() {
        return size;
    }

    Entry first() {
        return byFirst.element().element();
    }

    /** Moves so many of the first entries to a list. */
    void take(int count, List<Entry> taken) {
        for (int left = Math.min(count, size); left > 0; left--) {
            Deque<Entry> cohort = byFirst.remove();
            taken.add(cohort.remove());
            size--;
            if (!cohort.isEmpty()) {
                byFirst.add(cohort);
            }
        }
    }

    /**
     * Takes in the entries that belong at either end of a cohort.
     *
     * @param byAge in the queue's order for equal priorities
     * @param keys gives an entry's cohort, or null if it has none
     * @param taken is told of each that it takes
     */
    void add(List<Entry> byAge, Function<Entry, @Nullable Object> keys, Consumer<Entry> taken) {
        List<@Nullable Deque<Entry>> homes = new ArrayList<>(byAge.size());
        for (Entry entry : byAge) {
            Object key = keys.apply(entry);
            Deque<Entry> cohort =
                    key == null ? null : byKey.computeIfAbsent(List.of(key, entry.rank), unseen -> new ArrayDeque<>());
            boolean isLast = cohort != null && (cohort.isEmpty() || staysAhead(cohort.getLast(), entry));
            if (cohort != null && isLast) {
                cohort.addLast(entry);
                taken.accept(entry);
                size++;
            }
            homes.add(isLast ? null : cohort);
        }
        for (int i = byAge.size() - 1; i >= 0; i--) {
            Deque<Entry> cohort = homes.get(i);
            if (cohort != null && staysAhead(byAge.get(i), cohort.element())) {
                cohort.addFirst(byAge.get(i));
                taken.accept(byAge.get(i));
                size++;
            }
        }
    }

    private static boolean staysAhead(Entry one, Entry other) {
        return one.job.accrueTime <= other.job.accrueTime && PendingQueue.compareWithoutPriority(one, other) < 0;
    }

    /** Orders the cohorts anew, after a refresh. */
    void rank() {
        byKey.values().removeIf(Deque::isEmpty);
        byFirst.clear();
        byFirst.addAll(byKey.values());
    }
}
