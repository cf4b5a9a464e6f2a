package dev.slurmlab.engine;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.workload.Submission;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Until a history's window begins, nothing is scheduled: jobs start when and where the history says they did. That leaves
 * the nodes, the queue and fair-share usage as they really were.
 */
final class WarmStart {
    /** One recorded run, which is the {@code number}th of its job, or of that task if the job is an array. */
    private record Placement(LiveJob job, int task, int number, Submission.Recorded run) {}

    private final Controller controller;
    private final Clock clock;
    private final long time;
    private final List<Placement> due = new ArrayList<>();

    /** The tasks that have left their arrays and have another run to be placed. */
    private final Map<List<Object>, LiveJob> requeuedTasks = new HashMap<>();

    private long moved;
    private long unplaced;

    WarmStart(Controller controller, Clock clock) {
        this.controller = controller;
        this.clock = clock;
        time = controller.bounds.warmUntil();
        if (time != Times.UNKNOWN) {
            clock.at(time, this::handOver);
        }
    }

    /** When scheduling begins. */
    long time() {
        return time;
    }

    boolean isWarming() {
        return clock.now() < time;
    }

    void submitted(LiveJob job, List<Submission> submissions) {
        if (!isWarming() || (job.tasks != null && submissions.size() == 1)) {
            return;
        }
        for (Submission submission : submissions) {
            int task = job.tasks == null ? LiveJob.NO_TASK : ArrayTasks.indexOf(submission);
            List<Submission.EarlierRun> earlier = submission.earlierRuns();
            for (int number = 0; number < earlier.size(); number++) {
                expect(new Placement(job, task, number, earlier.get(number).run()));
            }
            submission.recorded().ifPresent(run -> expect(new Placement(job, task, earlier.size(), run)));
        }
    }

    private void expect(Placement placement) {
        if (clock.origin + placement.run.start() <= time) {
            clock.at(clock.origin + placement.run.start(), () -> due.add(placement));
        }
    }

    /** The seconds of work in the run that begins. One that is placed as recorded also ends as recorded. */
    long workOf(LiveJob job) {
        Submission submission = job.submission;
        List<Submission.EarlierRun> earlier = submission.earlierRuns();
        boolean placed = job.run().startedBy == JobRecord.StartedBy.UNKNOWN;
        while (job.earlierRunsDone < earlier.size()) {
            Submission.EarlierRun next = earlier.get(job.earlierRunsDone++);
            if (next.state() != JobState.PREEMPTED
                    || (placed && clock.origin + next.run().end() <= time)) {
                job.run().requeuesAs = next.state();
                return Math.max(0, next.run().end() - next.run().start());
            } else if (placed) {
                // Whether it is cut short again is for the simulation to say.
                return submission.runTime() < 0
                        ? submission.runTime()
                        : Math.max(submission.runTime(), time - clock.now());
            }
        }
        return placed && submission.runTime() >= 0
                ? submission
                        .recorded()
                        .filter(real -> real.end() >= real.start())
                        .map(real -> real.end() - real.start())
                        .orElse(submission.runTime())
                : submission.runTime();
    }

    /** Places the jobs that started in this second, now that those which ended in it are gone. */
    void placeDue() {
        if (isWarming()) {
            // No pass runs, but jobs must become eligible and age as they did.
            controller.eligibility.catchUp();
        }
        if (due.isEmpty()) {
            return;
        }
        // A job that ended in the second of its start makes room for the next; an array gives up its tasks in order.
        due.sort(Comparator.comparing((Placement one) -> one.run.end() > one.run.start())
                .thenComparingInt(Placement::task));
        for (int i = 0; i < due.size(); i++) {
            LiveJob job = jobOf(due.get(i));
            if (job != null && job.state == JobState.PENDING) {
                place(job, due.get(i));
                clock.fireTimers();
            }
        }
        due.clear();
    }

    private @Nullable LiveJob jobOf(Placement placement) {
        LiveJob array = placement.job;
        if (placement.task == LiveJob.NO_TASK) {
            return array;
        }
        List<Object> key = List.of(array, placement.task);
        LiveJob task = requeuedTasks.remove(key);
        if (task == null && array.includes(placement.task)) {
            task = controller.admission.split(array, placement.task);
            controller.eligibility.reviewSoon(task);
        } else if (task == null) {
            task = array.family.waitingTasks.stream()
                    .filter(one -> one.task == placement.task)
                    .findFirst()
                    .orElse(null);
        }
        if (task != null && placement.number < task.submission.earlierRuns().size()) {
            requeuedTasks.put(key, task);
        }
        return task;
    }

    private void place(LiveJob job, Placement placement) {
        job.earlierRunsDone = placement.number;
        // A hold that the history does not date was over by now.
        job.hold = null;
        List<LiveJob> members = job.family.isHeterogeneous() ? List.copyOf(job.family.members) : List.of(job);
        if (job.family.isHeterogeneous()) {
            placeTogether(members);
        } else {
            placeAlone(job, placement.run);
        }
        long end = clock.origin + placement.run.end();
        if (placement.number == job.submission.earlierRuns().size() && end >= clock.now() && end < time) {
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
        Cluster cluster = controller.site.cluster();
        int[] known = names(recorded.nodeList()).stream()
                .mapToInt(cluster::indexOf)
                .filter(node -> node >= 0)
                .toArray();
        NodeMask nodes = NodeMask.of(cluster.size(), known);
        // Of several partitions, the job ran in one that has its nodes.
        Entry entry = job.entries.stream()
                .filter(one -> one.terms.kind() == Entry.Kind.PLAIN
                        && one.policy().nodes.containsAll(nodes))
                .findFirst()
                .orElse(job.entries.get(job.entries.size() - 1));
        boolean brief = clock.origin + recorded.end() < time;
        NodeMask where = known.length == 0 ? entry.shape.possible : nodes;
        if (!place(entry, where, brief)) {
            boolean elsewhere = known.length > 0 && place(entry, entry.shape.possible, brief);
            moved += elsewhere && !brief ? 1 : 0;
            unplaced += elsewhere ? 0 : 1;
        }
        if (job.run != null) {
            job.run.endsInWarmUp = brief;
        }
    }

    /**
     * A record does not say how a job's CPUs were spread over its nodes, so jobs may collide that did not. One that is
     * over before scheduling begins then gives way, and is only charged; moving it would displace ever more jobs.
     */
    private boolean place(Entry entry, NodeMask where, boolean brief) {
        if (controller.starter.force(entry, where, List.of(), true)) {
            return true;
        }
        List<LiveJob> inTheWay = controller.nodes.running().stream()
                .filter(other -> other.run().nodes().intersects(where)
                        && (brief || (other.run().endsInWarmUp && other.state == JobState.RUNNING)))
                .toList();
        return !inTheWay.isEmpty() && controller.starter.force(entry, where, inTheWay, !brief);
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
        } else if (job.run != null) {
            job.run.cancelledWhileCompleting = true;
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
