package dev.slurmlab.engine.internal.scheduling;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.internal.admission.Admission;
import dev.slurmlab.engine.internal.jobs.ArrayTasks;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.running.Lifecycle;
import dev.slurmlab.engine.internal.running.RunLengths;
import dev.slurmlab.engine.internal.starting.HeterogeneousStarter;
import dev.slurmlab.engine.internal.starting.RecordedStarter;
import dev.slurmlab.engine.internal.time.Bounds;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Timers;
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
public final class WarmStart {
    /** One recorded run, which is the {@code number}th of its job, or of that task if the job is an array. */
    private record Placement(LiveJob job, int task, int number, Submission.Recorded run) {}

    private final Site site;
    private final Warnings warnings;
    private final Timers timers;
    private final Changes changes;
    private final NodeTable nodeTable;
    private final Eligibility eligibility;
    private final Admission admission;
    private final RunLengths lengths;
    private final Lifecycle lifecycle;
    private final HeterogeneousStarter together;
    private final RecordedStarter recordedStarter;
    private final Clock clock;
    private final long time;
    private final List<Placement> due = new ArrayList<>();

    /** The tasks that have left their arrays and have another run to be placed. */
    private final Map<List<Object>, LiveJob> requeuedTasks = new HashMap<>();

    private long moved;
    private long unplaced;

    public WarmStart(
            Clock clock,
            Bounds bounds,
            Site site,
            Warnings warnings,
            Timers timers,
            Changes changes,
            NodeTable nodeTable,
            Eligibility eligibility,
            Admission admission,
            RunLengths lengths,
            Lifecycle lifecycle,
            HeterogeneousStarter together,
            RecordedStarter recordedStarter) {
        this.site = site;
        this.warnings = warnings;
        this.timers = timers;
        this.changes = changes;
        this.nodeTable = nodeTable;
        this.eligibility = eligibility;
        this.admission = admission;
        this.lengths = lengths;
        this.lifecycle = lifecycle;
        this.together = together;
        this.recordedStarter = recordedStarter;
        this.clock = clock;
        time = bounds.warmUntil();
        admission.accepted.connect(news -> submitted(news.job(), news.submissions()));
        if (time != Times.UNKNOWN) {
            timers.at(time, this::handOver);
        }
    }

    private boolean isWarming() {
        return clock.now() < time;
    }

    private void submitted(LiveJob job, List<Submission> submissions) {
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
            timers.at(clock.origin + placement.run.start(), () -> due.add(placement));
        }
    }

    /** Places the jobs that started in this second, now that those which ended in it are gone. */
    public void placeDue() {
        if (isWarming()) {
            // No pass runs, but jobs must become eligible and age as they did.
            eligibility.catchUp();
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
                timers.fire();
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
            task = admission.split(array, placement.task);
            eligibility.reviewSoon(task);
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
        lengths.skipTo(job, placement.number);
        // A hold that the history does not date was over by now.
        job.hold = null;
        List<LiveJob> members = job.family.withComponents(job);
        if (job.family.isHeterogeneous()) {
            placeTogether(members);
        } else {
            placeAlone(job, placement.run);
        }
        long end = clock.origin + placement.run.end();
        if (placement.number == job.submission.earlierRuns().size() && end >= clock.now() && end < time) {
            // Neither a late check of time limits nor a failed placement may carry the job past its real end.
            timers.at(end, () -> members.forEach(this::endAsRecorded));
        }
    }

    /** Only the first component's nodes are recorded, so all take what is free. */
    private void placeTogether(List<LiveJob> components) {
        List<Entry> entries = components.stream().map(LiveJob::entry).toList();
        List<NodeMask> anywhere =
                entries.stream().map(entry -> entry.nodeRequest.possible).toList();
        unplaced += together.attempt(entries, anywhere).job() != null ? 0 : 1;
    }

    private void placeAlone(LiveJob job, Submission.Recorded recorded) {
        Cluster cluster = site.cluster();
        int[] known = HostList.expandOrEmpty(recorded.nodeList()).stream()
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
        NodeMask where = known.length == 0 ? entry.nodeRequest.possible : nodes;
        if (!place(entry, where, brief)) {
            boolean elsewhere = known.length > 0 && place(entry, entry.nodeRequest.possible, brief);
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
        if (recordedStarter.force(entry, where, List.of(), true)) {
            return true;
        }
        List<LiveJob> inTheWay = nodeTable.running().stream()
                .filter(other -> other.run().nodes().intersects(where)
                        && (brief || (other.run().endsInWarmUp && other.state == JobState.RUNNING)))
                .toList();
        return !inTheWay.isEmpty() && recordedStarter.force(entry, where, inTheWay, !brief);
    }

    private void endAsRecorded(LiveJob job) {
        if (job.isActive()) {
            lifecycle.end(job, JobState.TIMEOUT, false);
        } else if (job.state == JobState.PENDING) {
            lifecycle.endPending(job, JobState.CANCELLED);
        } else if (job.run != null) {
            job.run.cancelledWhileCompleting = true;
        }
    }

    private void handOver() {
        if (moved > 0) {
            warnings.warn(
                    Location.NONE,
                    "warm start: " + moved + " jobs did not fit on their recorded nodes, and were placed on others");
        }
        if (unplaced > 0) {
            warnings.warn(
                    Location.NONE,
                    "warm start: " + unplaced
                            + " jobs fitted nowhere at their recorded start; those that ended before the warm start are shown as cancelled, and the rest wait");
        }
        changes.wantPass(StateChange.ELIGIBILITY, null);
    }
}
