package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PreemptMode;
import java.util.stream.IntStream;

/** What one running job holds. */
final class Holding {
    final Job job;
    final Allocation allocation;
    final Claim claim;

    /** Its nodes; with their whole blocks, if it has those to itself. */
    final SparseMask nodes;

    /** Rises with each start. */
    final long sequence;

    /** Its place in the {@link ReleaseOrder}. */
    final long key;

    /** Its place among the jobs that the release order has yet to merge in, or -1. */
    int joinsAt = -1;

    boolean suspended;

    /** By position: those of its claim, less any that are counted for other jobs. */
    private int[] cores;

    /** How the question at hand assumes that it is preempted, or OFF. */
    PreemptMode preemptMode = PreemptMode.OFF;

    Holding(Job job, Claim claim, long sequence) {
        this.job = job;
        this.allocation = job.allocation();
        this.claim = claim;
        this.nodes = ownsBlocks() ? new SparseMask(job.entry().footprint(allocation.nodes())) : claim.nodes(allocation);
        this.sequence = sequence;
        this.key = ReleaseOrder.keyOf(job);
        cores = countedCores(job, claim);
    }

    void setSuspended(boolean value) {
        suspended = value;
        cores = countedCores(job, claim);
    }

    @SuppressWarnings("ReferenceEquality") // Nearly every job counts its very allocation.
    private static int[] countedCores(Job job, Claim claim) {
        Allocation all = job.allocation();
        Allocation counted = job.countedCpus();
        return counted == all
                ? claim.cores
                : IntStream.range(0, all.size())
                        .map(i -> (claim.cores[i] * counted.cpus(i) + all.cpus(i) - 1) / all.cpus(i))
                        .toArray();
    }

    boolean ownsBlocks() {
        return claim.wholeBlocks;
    }

    int cores(int position) {
        return suspended ? 0 : cores[position];
    }

    boolean isAssumedGone() {
        return preemptMode != PreemptMode.OFF && preemptMode != PreemptMode.SUSPEND;
    }
}
