package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Estimate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Caches the placements that will-run found for future moments. Backfill plans the same jobs on the same candidates
 * cycle after cycle, and most jobs that come and go meanwhile are over by then, or are on other nodes.
 */
final class Placements {
    private static final int SLOT_BITS = 10;

    private final Ledger ledger;
    private final WordSpan span;
    private final @Nullable Placement[] slots = new Placement[1 << SLOT_BITS];

    Placements(Ledger ledger, WordSpan span) {
        this.ledger = ledger;
        this.span = span;
    }

    /** What was last found for a demand on these candidates; a blank entry if the cache has lost it. */
    @SuppressWarnings("ReferenceEquality") // The engine repeats a list as long as the order is the same.
    Placement of(OfferRule rule, long[] candidates, @Nullable List<NodeMask> tiers) {
        long hash = rule.serial;
        for (int word = span.first; word < span.end; word++) {
            hash = Long.rotateLeft(hash, 7) + candidates[word];
        }
        int slot = Bits.slot(hash ^ hash >>> 31, SLOT_BITS);
        Placement placement = slots[slot];
        if (placement == null) {
            placement = new Placement();
            slots[slot] = placement;
        }
        if (placement.serial != rule.serial
                || placement.tiers != tiers
                || !Arrays.equals(placement.candidates, candidates)) {
            placement.serial = rule.serial;
            placement.tiers = tiers;
            placement.upTo = ReleaseOrder.NOTHING_RELEASED;
            System.arraycopy(candidates, 0, placement.candidates, 0, candidates.length);
        }
        return placement;
    }

    /** One answer, and the moment for which it was found. */
    final class Placement {
        private final long[] candidates = new long[ledger.wordVersions.length];
        private final long[] nodes = new long[candidates.length];
        private long serial = -1;
        private @Nullable List<NodeMask> tiers;
        private long upTo;
        private long version;
        private long cpus;
        private long memory;

        /** The batch of will-run after which it was found. */
        int batch;

        boolean isBlank() {
            return upTo == ReleaseOrder.NOTHING_RELEASED;
        }

        /** Whether it is still the answer once the jobs up to {@code key} have ended. */
        boolean holdsAfter(long key) {
            if (key != upTo || !ledger.isUnchanged(candidates, upTo, version)) {
                return false;
            }
            version = ledger.version;
            return true;
        }

        void keep(long key, Estimate answer) {
            upTo = key;
            version = ledger.version;
            System.arraycopy(answer.nodes().words(), 0, nodes, 0, nodes.length);
            cpus = answer.cpus();
            memory = answer.memory();
        }

        void repeat(Estimate answer) {
            System.arraycopy(nodes, 0, answer.nodes().words(), 0, nodes.length);
            answer.charge(cpus, memory);
        }
    }
}
