package dev.slurmlab.api;

/** Epoch seconds from {@code start}, inclusive, to {@code end}, exclusive; an open span ends {@link Times#NEVER}. */
public record TimeSpan(long start, long end) {
    public TimeSpan {
        if (end < start) {
            throw new IllegalArgumentException("end " + end + " precedes start " + start);
        }
    }

    public long length() {
        return end - start;
    }

    public boolean contains(long time) {
        return start <= time && time < end;
    }

    /** The seconds that lie in both. */
    public long shared(TimeSpan other) {
        return Math.max(0, Math.min(end, other.end) - Math.max(start, other.start));
    }

    public boolean overlaps(TimeSpan other) {
        return Math.max(start, other.start) < Math.min(end, other.end);
    }
}
