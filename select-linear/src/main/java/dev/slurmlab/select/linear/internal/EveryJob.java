package dev.slurmlab.select.linear.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.select.common.internal.Batches;
import dev.slurmlab.select.common.internal.Workspace;

/** select/linear tries a placement after each job's end. */
final class EveryJob implements Batches {
    private final Workspace space;
    private int first;
    private int count;

    EveryJob(Workspace space) {
        this.space = space;
    }

    @Override
    public void begin(long[] candidates, int firstRank, int late) {
        first = firstRank;
        count = late - first;
    }

    @Override
    public int countUpTo(int most) {
        return Math.min(count, most);
    }

    @Override
    public int last(int batch) {
        return first + batch;
    }

    @Override
    public long start(int batch, NodeMask chosen) {
        return Math.max(
                space.context.now() + 1, space.releaseOrder.job(last(batch)).expectedEnd());
    }
}
