package dev.slurmlab.formats.internal.events;

import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** As many events as may be held in memory at once. */
final class EventBatch {
    private static final long MOST_BYTES = 16 << 20;
    private static final int BYTES_EACH = 450;

    private final List<WorkloadEvent> events = new ArrayList<>();
    private long bytes;

    void add(WorkloadEvent event) {
        events.add(event);
        if (event instanceof Submission job) {
            bytes += size(job.request());
            bytes +=
                    job.recorded().isPresent() ? job.recorded().get().nodeList().length() : 0;
            bytes += (long) BYTES_EACH * job.earlierRuns().size();
            for (JobRequest component : job.components()) {
                bytes += size(component);
            }
        } else {
            bytes += BYTES_EACH + 8L * event.toString().length();
        }
    }

    /** Adds the event unless there are too many, in which case none is worth keeping. */
    void addOrForget(WorkloadEvent event) {
        if (isFull()) {
            events.clear();
        } else {
            add(event);
        }
    }

    boolean isFull() {
        return bytes >= MOST_BYTES;
    }

    List<WorkloadEvent> sorted(Comparator<WorkloadEvent> order) {
        events.sort(order);
        return events;
    }

    private static long size(JobRequest job) {
        return BYTES_EACH
                + 64L * (job.partitions().size() + job.gresPerNode().size())
                + length(job.name(), job.comment(), job.dependency(), job.constraint())
                + length(job.nodeList(), job.excludeList(), job.array(), job.licenses())
                + length(job.prefer(), job.reservation(), job.account(), job.user());
    }

    private static long length(String first, String second, String third, String fourth) {
        return (long) first.length() + second.length() + third.length() + fourth.length();
    }
}
