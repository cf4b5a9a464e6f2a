package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Times;
import dev.slurmlab.select.common.internal.Batches;
import dev.slurmlab.select.common.internal.ReleaseOrder;
import dev.slurmlab.select.common.internal.Workspace;
import java.util.Arrays;

/**
 * The cons selectors release running jobs in batches that span ever more time (Slurm's {@code _future_run_test}), and
 * so estimate late starts. Only jobs on the candidates count, yet it is the next job of the whole cluster, victims aside, that decides
 * whether a batch goes on.
 */
final class WideningBatches implements Batches {
    private static final long FIRST_WIDTH = 30;

    private final Workspace space;
    private final ReleaseOrder releaseOrder;
    private final long growth;
    private final boolean aligned;
    private final boolean fromTrialTime;
    private final boolean ignoresOtherNodes;

    private long[] candidates = {};
    private int[] lasts = new int[32];
    private int count;
    private int first;
    private int late;

    /** The first job that is in no batch yet. */
    private int next;

    private long anchor;
    private long width;

    WideningBatches(Workspace space, ConsOptions options) {
        this.space = space;
        releaseOrder = space.releaseOrder;
        growth = options.batchGrowth;
        aligned = options.release.has(Release.Behaviour.WILL_RUN_ALIGNS_BATCHES);
        fromTrialTime = options.release.has(Release.Behaviour.WILL_RUN_FROM_TRIAL_TIME);
        ignoresOtherNodes = options.release.has(Release.Behaviour.WILL_RUN_IGNORES_OTHER_NODES);
    }

    @Override
    public boolean beginAtTrialTime() {
        return fromTrialTime;
    }

    @Override
    public void begin(long[] nodes, int firstRank, int lateRank) {
        candidates = nodes;
        first = firstRank;
        late = lateRank;
        next = first;
        count = 0;
        width = FIRST_WIDTH;
    }

    @Override
    public int countUpTo(int most) {
        while (count < most && next < late) {
            next = addBatch() ? lasts[count - 1] + 1 : late;
        }
        return Math.min(count, most);
    }

    private boolean addBatch() {
        int from = next;
        if (count == 0 || !aligned) {
            from = releaseOrder.nextFreeing(from, late, candidates);
            if (from == late) {
                return false;
            }
            long end = releaseOrder.end(from);
            anchor = aligned ? end - end % FIRST_WIDTH + FIRST_WIDTH : end;
        }
        int last = lastOfBatch(from, anchor + width);
        if (last >= late && fromTrialTime) {
            // No job that ends after the retry time is released, but what is left of the batch is still tested.
            last = releaseOrder.previousFreeing(late - 1, from, candidates);
        }
        if (last < 0 || last >= late) {
            return false;
        }
        if (count == lasts.length) {
            lasts = Arrays.copyOf(lasts, 2 * count);
        }
        lasts[count++] = last;
        int successor = releaseOrder.skipVictims(last + 1, 1, releaseOrder.size());
        widen(aligned && successor < releaseOrder.size() ? releaseOrder.end(successor) - anchor : 0);
        return true;
    }

    /** The first relevant job that has no successor within the bound; else the last relevant one of all; else -1. */
    private int lastOfBatch(int from, long bound) {
        int lastWithin =
                releaseOrder.skipVictims(Math.max(from, releaseOrder.countEndingBy(bound, from) - 1), -1, from);
        int last = releaseOrder.nextFreeing(lastWithin, releaseOrder.size(), candidates);
        return last < releaseOrder.size() ? last : releaseOrder.previousFreeing(lastWithin - 1, from, candidates);
    }

    private void widen(long atLeast) {
        if (growth > 0) {
            width += Math.max(1, (atLeast - width + growth - 1) / growth) * growth;
            return;
        }
        width = Math.min(2 * width, Times.NEVER);
        while (width < atLeast) {
            width *= 2;
        }
    }

    @Override
    public int last(int batch) {
        return lasts[batch];
    }

    /**
     * The end of the batch's last job, or in newer releases of its last on the chosen nodes:
     * {@code _get_last_relevant_job}.
     */
    @Override
    public long start(int batch, NodeMask chosen) {
        int decisive = ignoresOtherNodes
                ? space.lastToFree(chosen, lasts[batch], batch == 0 ? first : lasts[batch - 1] + 1)
                : -1;
        int rank = decisive < 0 ? lasts[batch] : decisive;
        long now = space.context.now();
        return releaseOrder.end(rank) > now
                ? releaseOrder.end(rank)
                : Math.max(now + 1, space.context.releaseTime(releaseOrder.job(rank)));
    }
}
