package dev.slurmlab.engine;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Until the time {@code WarmStart}, nothing is scheduled: jobs start when and where the history says they did. That
 * leaves the nodes, the queue and fair-share usage as they really were.
 */
final class WarmStart {
    private final Controller controller;
    private final Clock clock;
    private final long time;
    private final List<LiveJob> due = new ArrayList<>();
    private long moved;
    private long unplaced;

    WarmStart(Controller controller, Site site, Clock clock) {
        this.controller = controller;
        this.clock = clock;
        time = Clock.moment(site, "WarmStart");
        if (time != Times.UNKNOWN) {
            clock.at(time, this::handOver);
        }
    }

    /** When scheduling begins. */
    long time() {
        return time;
    }

    void submitted(LiveJob job) {
        if (time == Times.UNKNOWN) {
            return;
        }
        job.family
                .submission
                .recorded()
                .filter(recorded -> clock.origin + recorded.start() < time && job.tasks == null)
                .ifPresent(recorded -> clock.at(clock.origin + recorded.start(), () -> due.add(job)));
    }

    /** The seconds of work in a run. A run that is placed as recorded also ends as recorded. */
    long workOf(LiveJob job) {
        Submission submission = job.family.submission;
        return job.run().startedBy == JobRecord.StartedBy.UNKNOWN && submission.runTime() >= 0
                ? submission
                        .recorded()
                        .filter(real -> real.end() >= real.start())
                        .map(real -> real.end() - real.start())
                        .orElse(submission.runTime())
                : submission.runTime();
    }

    /** Places the jobs that started in this second, now that those which ended in it are gone. */
    void placeDue() {
        if (due.isEmpty()) {
            return;
        }
        // A job that ended in the second of its start makes room for the next.
        due.sort(Comparator.comparingLong(
                job -> job.family.submission.recorded().orElseThrow().end()));
        for (int i = 0; i < due.size(); i++) {
            if (due.get(i).state == JobState.PENDING) {
                place(due.get(i));
                clock.fireTimers();
            }
        }
        due.clear();
    }

    private void place(LiveJob job) {
        Submission.Recorded recorded = job.family.submission.recorded().orElseThrow();
        List<LiveJob> members = List.copyOf(job.family.members);
        if (job.family.isHeterogeneous()) {
            placeTogether(members);
        } else {
            placeAlone(job, recorded);
        }
        long end = clock.origin + recorded.end();
        if (recorded.end() >= recorded.start() && end < time) {
            // Neither a late check of time limits nor a failed placement may carry the job past its real end.
            clock.at(end, () -> members.forEach(this::endAsRecorded));
        }
    }

    /** Only the first component's nodes are recorded, so all take what is free. */
    private void placeTogether(List<LiveJob> components) {
        List<Entry> entries = components.stream().map(LiveJob::entry).toList();
        List<NodeMask> anywhere =
                entries.stream().map(entry -> entry.shape.possible).toList();
        unplaced += controller.starter.attemptTogether(entries, anywhere) == Starter.Verdict.STARTED ? 0 : 1;
    }

    private void placeAlone(LiveJob job, Submission.Recorded recorded) {
        Entry entry = job.entries.get(job.entries.size() - 1);
        Cluster cluster = controller.site.cluster();
        int[] known = names(recorded.nodeList()).stream()
                .mapToInt(cluster::indexOf)
                .filter(node -> node >= 0)
                .toArray();
        if (known.length == 0 || !controller.starter.force(entry, NodeMask.of(cluster.size(), known))) {
            if (controller.starter.force(entry, entry.shape.possible)) {
                moved += known.length == 0 ? 0 : 1;
            } else {
                unplaced++;
            }
        }
    }

    private static List<String> names(String nodeList) {
        try {
            return HostList.expand(nodeList);
        } catch (InputException notAHostList) {
            return List.of();
        }
    }

    private void endAsRecorded(LiveJob job) {
        if (job.isActive()) {
            controller.lifecycle.end(job, JobState.TIMEOUT, false);
        } else if (job.state == JobState.PENDING) {
            controller.lifecycle.endPending(job, JobState.CANCELLED);
        }
    }

    private void handOver() {
        if (moved > 0) {
            controller.warnings.warn(
                    Location.NONE,
                    "warm start: " + moved + " jobs did not fit on their recorded nodes, and were placed on others");
        }
        if (unplaced > 0) {
            controller.warnings.warn(
                    Location.NONE,
                    "warm start: " + unplaced
                            + " jobs fitted nowhere at their recorded start; those that ended before the warm start are shown as cancelled, and the rest wait");
        }
        controller.mainPass.request();
    }
}
