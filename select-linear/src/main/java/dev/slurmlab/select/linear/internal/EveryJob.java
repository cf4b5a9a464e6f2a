package dev.slurmlab.select.linear.internal;

import dev.slurmlab.select.common.internal.Batches;
import dev.slurmlab.select.common.internal.Workspace;

/** select/linear tries a placement after each job's end. */
final class EveryJob implements Batches {
    private final Workspace space;
    private int first;

    EveryJob(Workspace space) {
        this.space = space;
    }

    @Override
    public int plan(long[] candidates, int firstRank, long giveUpAfter) {
        first = firstRank;
        return space.timeline.countEndingBy(giveUpAfter, first) - first;
    }

    @Override
    public int last(int batch) {
        return first + batch;
    }

    @Override
    public long start(int batch, long[] chosen) {
        return Math.max(space.context.now() + 1, space.timeline.job(last(batch)).expectedEnd());
    }
}
