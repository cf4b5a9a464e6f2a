package dev.slurmlab.api;

import java.util.stream.LongStream;

/**
 * The parts of an id as squeue and sacct show it: {@code 12}, {@code 12_3}, {@code 12_[4-9%2]} or {@code 12+1}.
 *
 * @param number what an array's tasks or a heterogeneous job's components have in common, or -1 if the text is no id
 * @param task the array index, or -1
 * @param tasks the indices of an array's unstarted tasks, without the brackets, or empty
 * @param component the place in a heterogeneous job, or -1
 */
public record JobId(long number, long task, String tasks, long component) {
    private static final JobId NONE = new JobId(-1, -1, "", -1);

    public static JobId parse(String text) {
        int mark = text.indexOf('_') > 0 ? text.indexOf('_') : text.indexOf('+');
        long number = digits(text, 0, mark < 0 ? text.length() : mark);
        if (mark < 0) {
            return new JobId(number, -1, "", -1);
        }
        if (text.startsWith("_[", mark)) {
            return new JobId(number, -1, text.substring(mark + 2, text.length() - (text.endsWith("]") ? 1 : 0)), -1);
        }
        long after = digits(text, mark + 1, text.length());
        if (after < 0) {
            return NONE;
        }
        return text.charAt(mark) == '_' ? new JobId(number, after, "", -1) : new JobId(number, -1, "", after);
    }

    private static long digits(String text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (text.charAt(at) < '0' || text.charAt(at) > '9') {
                return -1;
            }
        }
        return to <= from || to - from > 18 ? -1 : Long.parseLong(text, from, to, 10);
    }

    public boolean isArray() {
        return task >= 0 || !tasks.isEmpty();
    }

    public boolean isComponent() {
        return component >= 0;
    }

    /** The task or tasks, as {@code --array} takes them; empty if this is no array. */
    public String array() {
        return task >= 0 ? Long.toString(task) : tasks;
    }

    /** How many jobs the id stands for: one, or the tasks of its ranges. */
    public long count() {
        return tasks.isEmpty()
                ? 1
                : Math.max(
                        1,
                        TaskRange.findAll(tasks)
                                .mapToLong(range -> 1 + Math.max(0, range.last() - range.first()) / range.step())
                                .sum());
    }

    /** The index of the task, or those of the tasks. */
    public LongStream indices() {
        return task >= 0 ? LongStream.of(task) : TaskRange.findAll(tasks).flatMapToLong(TaskRange::indices);
    }

    public boolean hasTask(long index) {
        return index >= 0 && isArray() && indices().limit(TaskRange.MOST_TASKS).anyMatch(one -> one == index);
    }

    /** The highest index, or -1. */
    public long lastTask() {
        return TaskRange.findAll(tasks).mapToLong(TaskRange::last).max().orElse(task);
    }
}
