package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.site.Node;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The cluster as one question sees it: now or after some releases, with or without victims. */
public final class View {
    private static final long ALL_RELEASED = Long.MAX_VALUE;

    private final PluginContext context;
    private final Machine machine;
    private final Ledger ledger;
    private final FutureMasks futureMasks;
    private final Readiness.Pool readiness;
    private final Layers layers = new Layers();
    private final Free free;
    private final long[] victimNodes;
    private final long[] scratch;
    private List<Victim> victims = List.of();
    private boolean hasVictims;
    private long upTo;
    private FutureMasks.@Nullable Future future;

    final long[] nothing;
    /** Only here is a view of the future right. */
    final WordSpan span;

    /** Nodes without jobs. */
    long[] idle;

    /** How many layers of an oversubscribed partition may be used; with 0, only cores that no job holds. */
    int depth;

    View(PluginContext context, Machine machine, Ledger ledger) {
        this.context = context;
        this.machine = machine;
        this.ledger = ledger;
        span = new WordSpan(machine.words);
        futureMasks = new FutureMasks(ledger, span);
        readiness = new Readiness.Pool(machine, ledger);
        free = new Free(machine);
        victimNodes = new long[machine.words];
        scratch = new long[machine.words];
        nothing = new long[machine.words];
        idle = ledger.idle.words();
    }

    /** Limits views of the future to the part of the cluster that a question about these candidates can read. */
    void focus(OfferRule rule, long[] candidates) {
        span.around(rule.ownBlocks != null || context.exhaustive() ? machine.everyNode.words() : candidates);
    }

    void showPresent() {
        upTo = ReleaseOrder.NOTHING_RELEASED;
        idle = ledger.idle.words();
        future = null;
    }

    void showEmpty() {
        upTo = ALL_RELEASED;
        idle = machine.everyNode.words();
        future = null;
    }

    /** Shows the cluster once the job of this rank and all before it have ended. */
    void showAfter(int rank) {
        showAfterKey(ledger.releaseOrder.key(rank));
    }

    /** Shows the cluster once the jobs have ended that are expected to by then. */
    void showAt(long time) {
        ReleaseOrder releaseOrder = ledger.releaseOrder;
        long key = ReleaseOrder.lastKeyAt(time);
        showAfterKey(releaseOrder.size() == 0 || releaseOrder.key(0) > key ? ReleaseOrder.NOTHING_RELEASED : key);
    }

    private void showAfterKey(long key) {
        if (key == ReleaseOrder.NOTHING_RELEASED) {
            showPresent();
            return;
        }
        upTo = key;
        future = futureMasks.after(upTo);
        idle = future.idle();
    }

    /** Shows the cluster without these jobs, until {@link #forgetVictims}. */
    void assumePreempted(List<Victim> gone) {
        victims = gone;
        hasVictims = !gone.isEmpty();
        ledger.releaseOrder.hasVictims = hasVictims;
        for (int i = 0; i < gone.size(); i++) {
            Holding holding = ledger.holdingOf(gone.get(i).job());
            holding.preemptMode = gone.get(i).mode();
            holding.nodes.addTo(victimNodes);
        }
    }

    void forgetVictims() {
        if (hasVictims) {
            for (int i = 0; i < victims.size(); i++) {
                ledger.holdingOf(victims.get(i).job()).preemptMode = PreemptMode.OFF;
            }
            Arrays.fill(victimNodes, 0);
            hasVictims = false;
            ledger.releaseOrder.hasVictims = false;
        }
    }

    /** Whether it is the test at submission, on a cluster without jobs. */
    public boolean isEmpty() {
        return upTo == ALL_RELEASED;
    }

    public boolean isFuture() {
        return upTo != ReleaseOrder.NOTHING_RELEASED && upTo != ALL_RELEASED;
    }

    /** The nodes on which no job runs at present, whatever moment is shown. */
    public long[] idleAtPresent() {
        return ledger.idle.words();
    }

    /** Takes from {@code nodes} the blocks that other jobs have to themselves, or that are too busy for the demand. */
    public void dropClosedBlocks(OfferRule rule, NodeMask nodes) {
        for (Holding holding : ledger.blockOwners) {
            if (holding.key > upTo && holding.preemptMode == PreemptMode.OFF && !holding.suspended) {
                holding.nodes.removeFrom(nodes.words());
            }
        }
        if (rule.ownBlocks != null) {
            NodeMask busy = machine.everyNode.copy();
            for (int node = 0; node < busy.size(); node++) {
                busy.set(
                        node,
                        !Bits.has(idle, node)
                                && !((Bits.has(victimNodes, node) || ledger.withCoreless.contains(node))
                                        && read(node, rule).cores == machine.cores[node]));
            }
            rule.ownBlocks.widen(busy);
            nodes.andNot(busy);
        }
    }

    /** Whether {@link #dropClosedBlocks} could take anything. */
    public boolean mayCloseBlocks(OfferRule rule) {
        return rule.ownBlocks != null || !ledger.blockOwners.isEmpty();
    }

    /** Whether the present is shown as it is, with no victims and no core shared. */
    boolean isPlainPresent() {
        return upTo == ReleaseOrder.NOTHING_RELEASED && !hasVictims && depth == 0;
    }

    /** The nodes that have jobs and yet might offer something. It is good until the next call. */
    long[] worthReading(OfferRule rule) {
        if (depth == 0 && !hasVictims && ledger.nodesWithCoreless == 0) {
            return rule.needsEveryCore ? nothing : open();
        }
        long[] usual = rule.needsEveryCore ? ledger.withCoreless.words() : open();
        long[] nodes = depth > 0 ? machine.everyNode.words() : usual;
        for (int word = 0; word < scratch.length; word++) {
            scratch[word] = (nodes[word] | victimNodes[word]) & ~idle[word];
        }
        return scratch;
    }

    private long[] open() {
        return future != null ? future.open() : upTo == ALL_RELEASED ? nothing : ledger.open.words();
    }

    /** Of some nodes of a word that are {@link #worthReading}, drops those that are known to offer nothing. */
    long mayOffer(OfferRule rule, int word, long bits) {
        return bits == 0 || !rule.oftenOffersNothing ? bits : ready(rule, word, bits);
    }

    private long ready(OfferRule rule, int word, long bits) {
        // A demand that is only ever asked about the present would not repay the work of a Readiness.
        if ((future == null && rule.readiness == null) || !totalsDecide(rule) || context.exhaustive()) {
            return bits;
        }
        long vacated = bits & victimNodes[word];
        return vacated | readiness.of(rule).readyBy(upTo, word, bits & ~vacated);
    }

    /** Whether the totals in use on a node decide what it offers, whichever jobs hold them. */
    private boolean totalsDecide(OfferRule rule) {
        return ledger.sharingJobs == 0 && rule.layers == 1 && rule.partitionCpus == Integer.MAX_VALUE;
    }

    /** What a node has free; its GRES only if the demand can take any. The answer is good until the next call. */
    public Free read(int node, OfferRule rule) {
        if (!totalsDecide(rule) || (hasVictims && Bits.has(victimNodes, node))) {
            readJobByJob(node, rule);
        } else if (upTo == ReleaseOrder.NOTHING_RELEASED) {
            setUsed(node, ledger.usedCores[node], ledger.usedMemory[node]);
        } else {
            readSums(node);
        }
        if (rule.needsEveryGres && free.cores == machine.cores[node] && hasGresInUse(node)) {
            free.cores = 0;
        }
        if (rule.gres.length > 0) {
            readGres(node);
        }
        if (machine.hasParts) {
            readParts(node, rule.partition);
        }
        return free;
    }

    private void readParts(int node, int partition) {
        FreeParts parts = machine.idleParts(machine.kindOf[node]);
        free.parts = parts;
        if (parts == null) {
            return;
        }
        if (isFuture()) {
            parts.seenInFuture();
        }
        long[] row = ledger.jobsOn(node);
        for (int at = ledger.filled[node] - Ledger.STRIDE;
                at >= 0 && row[at + Ledger.KEY] > upTo;
                at -= Ledger.STRIDE) {
            Holding holding = ledger.holdingOf(row[at + Ledger.JOB_REF]);
            long[] held = holding.claim.parts((int) row[at + Ledger.JOB_REF]);
            // Layers are counted for the node as a whole.
            if (depth == 0 && holding.preemptMode == PreemptMode.OFF && !holding.suspended) {
                parts.subtractCores(held, holding.claim.partition == partition);
            }
            if (!holding.isAssumedGone()) {
                parts.subtractDevices(held, holding.claim.sharesForgotten((int) row[at + Ledger.JOB_REF]));
            }
        }
    }

    /** Chooses parts for a job that is about to run and names none, as at a warm start. */
    void assignParts(Allocation allocation, Claim claim) {
        showPresent();
        depth = 0;
        for (int position = 0; position < allocation.size(); position++) {
            readParts(allocation.node(position), claim.partition);
            FreeParts parts = free.parts;
            if (parts != null && claim.lacksParts(position)) {
                parts.takeFirstCores(claim.cores[position]);
                for (int entry = 0; entry < machine.mostGresEntries; entry++) {
                    parts.takeDevices(new int[] {entry}, allocation.gres(position, entry), free.taken);
                }
                claim.setParts(position, parts.taken());
            }
        }
    }

    /** Marks the jobs that have shares of the same GPUs as one that has ended. */
    void forgetShares(Holding ended) {
        for (int position = 0; position < ended.allocation.size(); position++) {
            int node = ended.allocation.node(position);
            FreeParts parts = machine.idleParts(machine.kindOf[node]);
            long[] row = ledger.jobsOn(node);
            for (int at = 0; parts != null && at < ledger.filled[node]; at += Ledger.STRIDE) {
                Claim other = ledger.holdingOf(row[at + Ledger.JOB_REF]).claim;
                int there = (int) row[at + Ledger.JOB_REF];
                if (parts.shareGpu(ended.claim.parts(position), other.parts(there))) {
                    other.forgetShares(there);
                }
            }
        }
    }

    /** As {@link #read}, with the GRES whatever the demand. */
    public Free readAll(int node, OfferRule rule) {
        read(node, rule);
        if (rule.gres.length == 0 && machine.mostGresEntries > 0) {
            readGres(node);
        }
        return free;
    }

    private void setUsed(int node, long cores, long memory) {
        free.cores = (int) Math.max(0, machine.cores[node] - cores);
        free.memory = Math.max(0, machine.memory[node] - memory);
    }

    private void readSums(int node) {
        int place = ledger.freeAt(node, upTo);
        free.cores = (int) ledger.lastRead[place + Ledger.FREE_CORES];
        free.memory = ledger.lastRead[place + Ledger.FREE_MEMORY];
    }

    /** For victims, oversubscription and MaxCPUsPerNode, where it matters which job holds what. */
    private void readJobByJob(int node, OfferRule rule) {
        long[] row = ledger.jobsOn(node);
        long cores = 0;
        long memory = 0;
        long partitionCores = 0;
        boolean clash = false;
        layers.clear();
        for (int at = ledger.filled[node] - Ledger.STRIDE;
                at >= 0 && row[at + Ledger.KEY] > upTo;
                at -= Ledger.STRIDE) {
            Holding holding = ledger.holdingOf(row[at + Ledger.JOB_REF]);
            memory += holding.isAssumedGone() ? 0 : row[at + Ledger.MEMORY];
            int held = holding.preemptMode == PreemptMode.OFF ? (int) row[at + Ledger.CORES] : 0;
            if (held == 0) {
                continue;
            }
            clash |= rule.sharing.clashesWith(holding.claim.sharing);
            boolean samePartition = holding.claim.partition == rule.partition;
            partitionCores += samePartition ? held : 0;
            if (depth > 0 && samePartition && holding.claim.sharing == Sharing.SHARES) {
                layers.add(holding.sequence, held);
            } else {
                cores += held;
            }
        }
        setUsed(node, cores, memory);
        if (clash) {
            free.cores = 0;
        } else if (depth > 0) {
            free.cores = Math.max(0, free.cores - layers.emptiest(depth, machine.cores[node]));
        }
        if (!rule.wholeNodes && rule.partitionCpus != Integer.MAX_VALUE) {
            long allowed =
                    rule.partitionCpus / machine.kind(machine.kindOf[node]).cpusPerCore();
            free.cores = (int) Math.max(0, Math.min(free.cores, allowed - (depth > 0 ? 0 : partitionCores)));
        }
    }

    private boolean hasGresInUse(int node) {
        Node kind = machine.kind(machine.kindOf[node]);
        readGres(node);
        return IntStream.range(0, kind.gres().size())
                .anyMatch(entry -> free.gres[entry] < kind.gres().get(entry).count());
    }

    private void readGres(int node) {
        int entries = free.setIdleGres(machine.kind(machine.kindOf[node]));
        long[] row = ledger.jobsOn(node);
        for (int at = ledger.filled[node] - Ledger.STRIDE;
                at >= 0 && row[at + Ledger.KEY] > upTo;
                at -= Ledger.STRIDE) {
            if (!hasVictims || !ledger.holdingOf(row[at + Ledger.JOB_REF]).isAssumedGone()) {
                for (int entry = 0; entry < entries; entry++) {
                    free.gres[entry] = Math.max(0, free.gres[entry] - ledger.gresOf(row, at, entry));
                }
            }
        }
    }
}
