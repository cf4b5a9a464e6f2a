package dev.slurmlab.select.common.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * For one demand, when each node first has enough free to be of use: the key of the job that must end before it does.
 * Backfill plans a waiting job many times while most nodes stay as they are, and with this it can pass over the nodes
 * that are too full without reading them. Only the totals in use on a node are considered, so it must not be asked
 * about victims' nodes, oversubscription or MaxCPUsPerNode, where it matters which job holds what.
 */
final class Readiness {
    private final Machine machine;
    private final Ledger ledger;
    private final Free free;
    private final long[] keys;

    // By word: the nodes whose keys were worked out, and the ledger's version when those were last right.
    private final long[] known;
    private final long[] knownAt;

    /** The known nodes that offer something before they are idle. Of a whole-node demand there are none. */
    private final long[] early;

    private OfferRule rule;

    private Readiness(Machine machine, Ledger ledger, OfferRule rule) {
        this.machine = machine;
        this.ledger = ledger;
        this.rule = rule;
        free = new Free(machine);
        keys = new long[machine.size()];
        known = new long[machine.words];
        knownAt = new long[machine.words];
        early = new long[machine.words];
    }

    /** Those of a word's {@code bits} that offer something once the jobs up to {@code upTo} have ended. None may be idle by then. */
    long readyBy(long upTo, int word, long bits) {
        if (ledger.wordVersions[word] > knownAt[word]) {
            forgetChanged(word);
        }
        if ((bits & ~known[word]) != 0) {
            learn(word, bits & ~known[word]);
        }
        long ready = 0;
        for (long rest = bits & early[word]; rest != 0; rest &= rest - 1) {
            // Adds the node's bit, rest & -rest, if its key is at most upTo: a negative difference masks it out.
            ready |= rest & -rest & ~((upTo - keys[Bits.lowest(word, rest)]) >> 63);
        }
        return ready;
    }

    private void forgetChanged(int word) {
        long[] versions = ledger.nodeVersions;
        long since = knownAt[word];
        long changed = 0;
        for (int node = word << 6, end = Math.min(node + 64, versions.length); node < end; node++) {
            // The sign bit of the difference is 1 if the node has changed since, and is moved to the node's bit.
            changed |= ((since - versions[node]) >>> 63) << node;
        }
        known[word] &= ~changed;
        knownAt[word] = ledger.version;
    }

    private void learn(int word, long bits) {
        for (long rest = bits; rest != 0; rest &= rest - 1) {
            int node = Bits.lowest(word, rest);
            keys[node] = find(node);
            int filled = ledger.filled[node];
            boolean isEarly = filled == 0 || keys[node] < ledger.jobsOn(node)[filled - Ledger.STRIDE + Ledger.KEY];
            early[word] = isEarly ? early[word] | 1L << node : early[word] & ~(1L << node);
        }
        known[word] |= bits;
    }

    /**
     * Puts the node's jobs back on the idle node, last to end first, and returns the key of the one that leaves no
     * offer.
     */
    private long find(int node) {
        int kind = machine.kindOf[node];
        if (rule.ceilings[kind] == 0) {
            return Long.MAX_VALUE;
        }
        free.cores = machine.cores[node];
        free.memory = machine.memory[node];
        int entries = rule.gres.length == 0 ? 0 : free.setIdleGres(machine.kind(kind));
        long[] row = ledger.jobsOn(node);
        for (int at = ledger.filled[node] - Ledger.STRIDE; at >= 0; at -= Ledger.STRIDE) {
            free.cores = (int) Math.max(0, free.cores - row[at + Ledger.CORES]);
            free.memory = Math.max(0, free.memory - row[at + Ledger.MEMORY]);
            for (int entry = 0; entry < entries; entry++) {
                free.gres[entry] = Math.max(0, free.gres[entry] - ledger.gresOf(row, at, entry));
            }
            if (rule.offer(kind, free) == 0) {
                return row[at + Ledger.KEY];
            }
        }
        return ReleaseOrder.NOTHING_RELEASED;
    }

    /** Bounds the memory that these take: once it is full, the oldest is cleared for the next demand that needs one. */
    static final class Pool {
        private static final int MOST = 1024;
        private static final int MOST_KEYS = 1 << 21;

        private final Machine machine;
        private final Ledger ledger;
        private final @Nullable Readiness[] all;
        private int next;

        Pool(Machine machine, Ledger ledger) {
            this.machine = machine;
            this.ledger = ledger;
            all = new Readiness[Math.max(1, Math.min(MOST, MOST_KEYS / Math.max(1, machine.size())))];
        }

        Readiness of(OfferRule rule) {
            Readiness own = rule.readiness;
            return own == null ? assign(rule) : own;
        }

        private Readiness assign(OfferRule rule) {
            Readiness readiness = all[next];
            if (readiness == null) {
                readiness = new Readiness(machine, ledger, rule);
                all[next] = readiness;
            } else {
                readiness.rule.readiness = null;
                readiness.rule = rule;
                Arrays.fill(readiness.known, 0);
            }
            next = (next + 1) % all.length;
            rule.readiness = readiness;
            return readiness;
        }
    }
}
