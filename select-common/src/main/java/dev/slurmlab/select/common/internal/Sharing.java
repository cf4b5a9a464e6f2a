package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Partition;

/** Whether a job's cores may be oversubscribed. Jobs that allow it and jobs that refuse it keep to different nodes. */
enum Sharing {
    REFUSES,
    /** Under FORCE:1, which sites set for preemption: it shares no core, but may be on a node with any job. */
    TOLERATES,
    SHARES;

    static Sharing of(Demand demand, Cluster cluster) {
        if (demand.jobsPerResource() > 1) {
            return SHARES;
        }
        Partition partition = cluster.partitions().get(demand.partitionIndex());
        return partition.overSubscribe() == Partition.OverSubscribe.FORCE ? TOLERATES : REFUSES;
    }

    boolean clashesWith(Sharing other) {
        return this != other && this != TOLERATES && other != TOLERATES;
    }
}
