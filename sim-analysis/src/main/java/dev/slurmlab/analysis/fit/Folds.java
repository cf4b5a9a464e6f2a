package dev.slurmlab.analysis.fit;

import dev.slurmlab.api.TimeSpan;

/**
 * Cuts the history into stretches that are learnt from and stretches that check, by turns. Sites change from month to
 * month, so one early part and one late part would each show a different site.
 */
record Folds(TimeSpan span) {
    static final int COUNT = 32;

    long length() {
        return Math.max(1, (span.length() + COUNT - 1) / COUNT);
    }

    boolean learns(long time) {
        return span.contains(time) && (time - span.start()) / length() % 2 == 0;
    }

    boolean checks(long time) {
        return span.contains(time) && !learns(time);
    }

    /** The seconds from {@code from} to {@code until} that are learnt from. */
    long learnt(long from, long until) {
        return learntBefore(until) - learntBefore(from);
    }

    private long learntBefore(long time) {
        long since = Math.max(0, Math.min(time, span.end()) - span.start());
        return since / (2 * length()) * length() + Math.min(length(), since % (2 * length()));
    }
}
