package dev.slurmlab.engine.internal.jobs;

import dev.slurmlab.api.TaskRange;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.internal.terms.Refused;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The indices of an array's tasks that have not been split off. A million cost 125 kB. */
public final class ArrayTasks {

    private static final Pattern SINGLE = Pattern.compile("(\\d{1,9})(?:%\\d+)?");
    private static final Pattern WHOLE = Pattern.compile("\\[?([^%\\]]+)(?:%(\\d{1,9}))?\\]?");

    public int throttle;

    private final BitSet indices = new BitSet();
    /** How each task behaves, where a history tells them apart. */
    private final Map<Integer, Submission> recorded = new HashMap<>();

    private int remaining;
    private int lowest;

    /** Reads sbatch's {@code --array}; every index must be below {@code size}. */
    public ArrayTasks(String text, int size) {
        Matcher whole = WHOLE.matcher(text);
        if (!whole.matches()) {
            throw new Refused(Refused.ARRAY);
        }
        throttle = whole.group(2) == null ? 0 : Integer.parseInt(whole.group(2));
        for (String item : whole.group(1).split(",", -1)) {
            addRange(item, size);
        }
        remaining = indices.cardinality();
    }

    /** Gathers the submissions of which each {@link #follows} the one before; any single submission will do. */
    public ArrayTasks(List<Submission> tasks, String first, int size) {
        this(first, size);
        for (Submission task : tasks.size() > 1 ? tasks : List.<Submission>of()) {
            addRange(Integer.toString(indexOf(task)), size);
            recorded.put(indexOf(task), task);
        }
        remaining = indices.cardinality();
    }

    /** Whether a task of a history is a later one of the same array, with the same request and fate. */
    public static boolean follows(Submission task, Submission before) {
        return task.arrayJob() == before.arrayJob()
                && task.time() == before.time()
                && indexOf(before) >= 0
                && indexOf(task) > indexOf(before)
                && task.neverRan() == before.neverRan()
                && task.cancelAfter().equals(before.cancelAfter())
                && task.request().toBuilder()
                        .array(before.request().array())
                        .build()
                        .equals(before.request());
    }

    /** The index of the one task that is submitted, or -1. */
    public static int indexOf(Submission task) {
        Matcher single = SINGLE.matcher(task.request().array());
        return single.matches() ? Integer.parseInt(single.group(1)) : -1;
    }

    /** The task's own submission, if it has one. */
    @Nullable
    public Submission submissionOf(int index) {
        return recorded.get(index);
    }

    private void addRange(String item, int size) {
        TaskRange range = TaskRange.parse(item).orElseThrow(() -> new Refused(Refused.ARRAY));
        if (range.last() < range.first() || range.last() >= size) {
            throw new Refused(Refused.ARRAY, range.last() >= size ? "MaxArraySize is " + size : "");
        }
        range.indices().forEach(index -> indices.set((int) index));
    }

    public int remaining() {
        return remaining;
    }

    public int first() {
        lowest = indices.nextSetBit(lowest);
        return lowest;
    }

    public int last() {
        return indices.length() - 1;
    }

    public boolean contains(int index) {
        return indices.get(index);
    }

    public void remove(int index) {
        indices.clear(index);
        remaining--;
    }

    void addTo(BitSet other) {
        other.or(indices);
    }

    public IntStream stream() {
        return indices.stream();
    }

    /** What squeue prints between the brackets. */
    public String describe() {
        String suffix = throttle > 0 ? "%" + throttle : "";
        int first = first();
        int last = last();
        int step = remaining > 2 ? indices.nextSetBit(first + 1) - first : 1;
        if (step > 1
                && last - first == (long) step * (remaining - 1)
                && stream().allMatch(i -> (i - first) % step == 0)) {
            return first + "-" + last + ":" + step + suffix;
        }
        StringJoiner ranges = new StringJoiner(",", "", suffix);
        for (int low = first; low >= 0; low = indices.nextSetBit(indices.nextClearBit(low))) {
            int high = indices.nextClearBit(low) - 1;
            ranges.add(high == low ? Integer.toString(low) : low + "-" + high);
        }
        return ranges.toString();
    }
}
