package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.plugin.QueueEntry;
import java.util.Arrays;

/** Remembers which likenesses have failed a test, until it is told to forget them all. */
final class Failures {
    private long[] failedAt = new long[0];
    private boolean[] wasTested = new boolean[0];
    private long stamp = 1;

    void forget() {
        stamp++;
    }

    void add(QueueEntry entry, boolean tested) {
        if (entry.likeness() >= failedAt.length) {
            failedAt = Arrays.copyOf(failedAt, 2 * entry.likeness() + 1);
            wasTested = Arrays.copyOf(wasTested, failedAt.length);
        }
        failedAt[entry.likeness()] = stamp;
        wasTested[entry.likeness()] = tested;
    }

    boolean contains(QueueEntry entry) {
        return entry.likeness() < failedAt.length && failedAt[entry.likeness()] == stamp;
    }

    /** Whether the failure got as far as will-run. */
    boolean wasTested(QueueEntry entry) {
        return wasTested[entry.likeness()];
    }
}
