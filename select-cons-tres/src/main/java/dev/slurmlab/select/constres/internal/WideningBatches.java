package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.select.common.internal.Batches;
import dev.slurmlab.select.common.internal.Timeline;
import dev.slurmlab.select.common.internal.Workspace;
import java.util.Arrays;

/**
 * The cons selectors release running jobs in batches that span ever more time, and so estimate late starts. Only jobs
 * on the candidates count, yet it is the next job of the whole cluster that decides whether a batch goes on.
 */
final class WideningBatches implements Batches {
    private static final long FIRST_WIDTH = 30;

    private final Workspace space;
    private final Timeline timeline;
    private final long growth;
    private final boolean aligned;
    private final boolean fromTrialTime;
    private final boolean ignoresOtherNodes;
    private int[] lasts = new int[32];
    private int first;

    WideningBatches(Workspace space, ConsOptions options) {
        this.space = space;
        timeline = space.timeline;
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
    public int plan(long[] candidates, int firstRank, long giveUpAfter) {
        first = firstRank;
        int inTime = timeline.countEndingBy(giveUpAfter, first);
        // A batch that ends too late may still give an answer in time, if that is the end of an earlier job in it.
        int limit = ignoresOtherNodes ? timeline.size() : inTime;
        int count = 0;
        long anchor = 0;
        long width = FIRST_WIDTH;
        for (int next = first; next < inTime; ) {
            if (count == 0 || !aligned) {
                next = nextRelevant(next, inTime, candidates);
                if (next == inTime) {
                    break;
                }
                long end = timeline.end(next);
                anchor = aligned ? end - end % FIRST_WIDTH + FIRST_WIDTH : end;
            }
            int last = lastOfBatch(next, anchor + width, candidates);
            if (last < 0 || last >= limit) {
                break;
            }
            if (count == lasts.length) {
                lasts = Arrays.copyOf(lasts, 2 * count);
            }
            lasts[count++] = last;
            next = last + 1;
            width = widen(width, aligned && next < timeline.size() ? timeline.end(next) - anchor : 0);
        }
        return count;
    }

    /** The first relevant job that has no successor within the bound; else the last relevant one of all; else -1. */
    private int lastOfBatch(int next, long bound, long[] candidates) {
        int lastWithin = Math.max(next, timeline.countEndingBy(bound, next) - 1);
        int last = nextRelevant(lastWithin, timeline.size(), candidates);
        return last < timeline.size() ? last : previousRelevant(lastWithin - 1, next, candidates);
    }

    private long widen(long width, long atLeast) {
        if (growth > 0) {
            return width + Math.max(1, (atLeast - width + growth - 1) / growth) * growth;
        }
        long wider = Math.min(2 * width, Times.NEVER);
        while (wider < atLeast) {
            wider *= 2;
        }
        return wider;
    }

    private int nextRelevant(int from, int to, long[] nodes) {
        int rank = from;
        while (rank < to && !timeline.frees(rank, nodes)) {
            rank++;
        }
        return rank;
    }

    private int previousRelevant(int from, int downTo, long[] nodes) {
        for (int rank = from; rank >= downTo; rank--) {
            if (timeline.frees(rank, nodes)) {
                return rank;
            }
        }
        return -1;
    }

    @Override
    public int last(int batch) {
        return lasts[batch];
    }

    @Override
    public long start(int batch, long[] chosen) {
        int decisive = ignoresOtherNodes
                ? previousRelevant(lasts[batch], batch == 0 ? first : lasts[batch - 1] + 1, chosen)
                : -1;
        Job job = timeline.job(decisive < 0 ? lasts[batch] : decisive);
        return Math.max(space.context.now() + 1, space.context.releaseTime(job));
    }
}
