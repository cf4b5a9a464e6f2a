package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Shortcuts;
import java.util.Arrays;

/** Remembers which kinds of request have failed a test, until it is told to forget them all. */
final class Failures {
    private long[] failedAt = new long[0];
    private boolean[] wasTested = new boolean[0];
    private long stamp = 1;
    private final Shortcuts shortcuts;

    Failures(Shortcuts shortcuts) {
        this.shortcuts = shortcuts;
    }

    void forget() {
        stamp++;
    }

    void add(QueueEntry entry, boolean tested) {
        int kind = shortcuts.requestKind(entry);
        if (kind >= failedAt.length) {
            failedAt = Arrays.copyOf(failedAt, 2 * kind + 1);
            wasTested = Arrays.copyOf(wasTested, failedAt.length);
        }
        failedAt[kind] = stamp;
        wasTested[kind] = tested;
    }

    boolean contains(QueueEntry entry) {
        int kind = shortcuts.requestKind(entry);
        return kind < failedAt.length && failedAt[kind] == stamp;
    }

    /** Whether the failure got as far as will-run. */
    boolean wasTested(QueueEntry entry) {
        return wasTested[shortcuts.requestKind(entry)];
    }
}
