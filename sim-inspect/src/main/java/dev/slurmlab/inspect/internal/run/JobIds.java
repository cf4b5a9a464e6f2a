package dev.slurmlab.inspect.internal.run;

/** Reads the JobIDs that squeue and sacct show: {@code 12}, {@code 12_3}, {@code 12_[4-9%2]} and {@code 12+1}. */
public final class JobIds {
    private JobIds() {}

    /** The number that the tasks of an array, or the components of a heterogeneous job, have in common. */
    public static long family(String displayId) {
        int end = 0;
        while (end < displayId.length() && Character.isDigit(displayId.charAt(end))) {
            end++;
        }
        return Long.parseLong(displayId, 0, end, 10);
    }
}
