package dev.slurmlab.select.common.internal;

import org.jspecify.annotations.Nullable;

/**
 * Remembers which nodes are idle and which others have a free core once the jobs up to a timeline key have ended. A start or an
 * end makes it look again at only the words that the job touches.
 */
final class Futures {
    private static final int SLOT_BITS = 10;

    private final Ledger ledger;
    private final @Nullable Future[] slots = new Future[1 << SLOT_BITS];

    Futures(Ledger ledger) {
        this.ledger = ledger;
    }

    /** The answer is good until the next call. */
    Future after(long cut) {
        int slot = (int) ((cut * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS));
        Future future = slots[slot];
        if (future == null) {
            future = new Future(ledger.wordVersions.length);
            slots[slot] = future;
        }
        if (future.cut != cut) {
            future.cut = cut;
            future.version = -1;
        }
        if (future.version != ledger.version) {
            refresh(future);
        }
        return future;
    }

    private void refresh(Future future) {
        long[] wordVersions = ledger.wordVersions;
        for (int word = 0; word < wordVersions.length; word++) {
            if (wordVersions[word] > future.version) {
                future.idle[word] = ledger.idleFrom.reachedBy(future.cut, word);
                future.open[word] = ledger.openFrom.reachedBy(future.cut, word) & ~future.idle[word];
            }
        }
        future.version = ledger.version;
    }

    /** The masks of one moment. */
    static final class Future {
        final long[] idle;
        final long[] open;
        private long cut = -1;
        private long version;

        private Future(int words) {
            idle = new long[words];
            open = new long[words];
        }
    }
}
