package dev.slurmlab.testkit;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.workload.JobRequest;
import java.util.stream.IntStream;

/** What a started job held at one moment. */
record HeldJob(
        long id,
        String displayId,
        JobRequest request,
        int association,
        Qos qos,
        Partition partition,
        Demand demand,
        Allocation allocation,
        Tres tres,
        long start,
        long expectedEnd,
        boolean suspended) {

    static HeldJob of(Job job) {
        return new HeldJob(
                job.id(),
                job.displayId(),
                job.request(),
                job.association(),
                job.qos(),
                job.entry().partition(),
                job.entry().demand(),
                job.allocation(),
                job.allocatedTres(),
                job.startTime(),
                job.limitEnd(),
                job.state() == JobState.SUSPENDED);
    }

    /** The place of a node in the allocation, or -1. */
    int position(int node) {
        return IntStream.range(0, allocation.size())
                .filter(position -> allocation.node(position) == node)
                .findFirst()
                .orElse(-1);
    }

    /** The time limit in minutes. */
    long minutes() {
        return (expectedEnd - start) / 60;
    }
}
