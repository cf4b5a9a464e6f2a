package dev.slurmlab.engine.internal.queue;

import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.SortedArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The queue's order under preemption. Slurm's {@code sort_job_queue2} puts a job ahead of one that it may preempt, and
 * compares any other pair by priority. That need not be transitive, so the outcome is that of the C library's merge sort
 * on slurmctld's list of jobs.
 */
final class PreemptionOrder {
    private static final Comparator<Entry> AS_LISTED =
            Comparator.<Entry>comparingLong(entry -> entry.job.listPosition).thenComparingInt(entry -> entry.ordinal);

    private final PreemptPolicy policy;
    private final Map<List<Object>, Integer> classes = new HashMap<>();
    private final List<Entry> samples = new ArrayList<>();

    /** For each class, those that it overtakes. */
    private final List<BitSet> overtaken = new ArrayList<>();

    PreemptionOrder(PreemptPolicy policy) {
        this.policy = policy;
    }

    void classify(Entry entry) {
        entry.preemptClass = classes.computeIfAbsent(
                List.of(entry.partitionIndex, entry.job.qos().name()), key -> classes.size());
        if (entry.preemptClass == samples.size()) {
            overtaken.add(new BitSet());
            for (int other = 0; other < samples.size(); other++) {
                Entry rival = samples.get(other);
                overtaken.get(entry.preemptClass).set(other, overtakes(entry, rival));
                overtaken.get(other).set(entry.preemptClass, overtakes(rival, entry));
            }
            samples.add(entry);
        }
    }

    private boolean overtakes(Entry first, Entry second) {
        return policy.canPreempt(first) && policy.overtakes(first, second);
    }

    /** The entries in Slurm's order, or null if that is the order by priority in which they are given. */
    Entry @Nullable [] of(SortedArray<Entry> byPriority) {
        BitSet present = new BitSet();
        boolean conflict = false;
        for (int i = 0; i < byPriority.size(); i++) {
            int own = byPriority.get(i).preemptClass;
            conflict |= overtaken.get(own).intersects(present);
            present.set(own);
        }
        if (!conflict) {
            return null;
        }
        Entry[] entries = new Entry[byPriority.size()];
        Arrays.setAll(entries, byPriority::get);
        int[] levels = levels(present);
        if (levels != null) {
            Arrays.sort(entries, Comparator.comparingInt(entry -> levels[entry.preemptClass]));
        } else {
            Arrays.sort(entries, AS_LISTED);
            // Slurm lists each component of a heterogeneous job, which moves the places where the sort divides.
            Entry[] listed = Arrays.stream(entries)
                    .flatMap(entry ->
                            Collections.nCopies(
                                    entry.job.family.withComponents(entry.job).size(), entry)
                                    .stream())
                    .toArray(Entry[]::new);
            mergeSort(listed, 0, listed.length, new Entry[listed.length]);
            return listed.length == entries.length
                    ? listed
                    : Arrays.stream(listed).distinct().toArray(Entry[]::new);
        }
        return entries;
    }

    /** How many of these classes overtake each, if that alone says who overtakes whom: any sort then gives one order. */
    private int @Nullable [] levels(BitSet present) {
        int[] levels = new int[samples.size()];
        present.stream().forEach(first -> overtaken.get(first).stream().forEach(second -> levels[second]++));
        return present.stream()
                        .allMatch(first -> present.stream()
                                .allMatch(second -> overtaken.get(first).get(second) == levels[first] < levels[second]))
                ? levels
                : null;
    }

    // The JDK's sort merges other runs, and refuses a comparison that is not transitive.
    private void mergeSort(Entry[] entries, int from, int to, Entry[] spare) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        mergeSort(entries, from, middle, spare);
        mergeSort(entries, middle, to, spare);
        System.arraycopy(entries, from, spare, from, middle - from);
        int left = from;
        int right = middle;
        for (int at = from; left < middle; at++) {
            entries[at] = right == to || precedes(spare[left], entries[right]) ? spare[left++] : entries[right++];
        }
    }

    private boolean precedes(Entry a, Entry b) {
        return overtaken.get(a.preemptClass).get(b.preemptClass)
                || (!overtaken.get(b.preemptClass).get(a.preemptClass) && PendingQueue.compare(a, b) < 0);
    }
}
