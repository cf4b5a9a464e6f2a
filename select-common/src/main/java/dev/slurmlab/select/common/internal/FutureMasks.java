package dev.slurmlab.select.common.internal;

import org.jspecify.annotations.Nullable;

/**
 * Remembers which nodes are idle, and which others have a free core, once the jobs up to a key have ended. A
 * start or an end makes it look again at only the words that the job touches.
 */
final class FutureMasks {
    private static final int SLOT_BITS = 10;
    /** Spans that begin far apart take different slots, so that neither drives out the other's masks. */
    private static final int WORDS_APART = 64;

    private final Ledger ledger;
    private final WordSpan span;
    private final @Nullable Future[] slots = new Future[1 << SLOT_BITS];

    FutureMasks(Ledger ledger, WordSpan span) {
        this.ledger = ledger;
        this.span = span;
    }

    /** The answer is good within the span, and until the next call. */
    Future after(long upTo) {
        int slot = Bits.slot(upTo + span.first / WORDS_APART, SLOT_BITS);
        Future future = slots[slot];
        if (future == null) {
            future = new Future();
            slots[slot] = future;
        }
        if (future.upTo != upTo || span.first > future.end || span.end < future.first) {
            future.upTo = upTo;
            future.first = span.first;
            future.end = span.first;
        }
        if (span.first < future.first || span.end > future.end) {
            future.first = Math.min(future.first, span.first);
            future.end = Math.max(future.end, span.end);
            future.idleAt = -1;
            future.openAt = -1;
        }
        return future;
    }

    /** The masks of one moment, each worked out when it is asked for. */
    final class Future {
        private final long[] idle = new long[ledger.wordVersions.length];
        private final long[] open = new long[idle.length];
        private long upTo = -1;
        private int first;
        private int end;

        // The ledger's versions at which the masks were right.
        private long idleAt;
        private long openAt;

        long[] idle() {
            if (idleAt != ledger.version) {
                long[] wordVersions = ledger.wordVersions;
                for (int word = first; word < end; word++) {
                    if (wordVersions[word] > idleAt) {
                        idle[word] = ledger.idleFrom.reachedBy(upTo, word);
                    }
                }
                idleAt = ledger.version;
            }
            return idle;
        }

        long[] open() {
            if (openAt != ledger.version) {
                long[] wordVersions = ledger.wordVersions;
                long[] empty = idle();
                for (int word = first; word < end; word++) {
                    if (wordVersions[word] > openAt) {
                        // A word of all ones is wholly idle, so no node of it is partly used.
                        open[word] = empty[word] == -1L ? 0 : ledger.openFrom.reachedBy(upTo, word) & ~empty[word];
                    }
                }
                openAt = ledger.version;
            }
            return open;
        }
    }
}
