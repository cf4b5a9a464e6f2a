package dev.slurmlab.engine.internal.jobs;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.Submission;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The jobs of one submission: a single job, an array's tasks or a heterogeneous job's components. */
public final class Family {
    public final long id;

    /** The number by which the trace names it, or 0. */
    final long label;
    /** Those that have not finished completing, in order of creation. */
    public final Set<LiveJob> members = new JobSet();
    /** Jobs whose dependency names this family. */
    public List<LiveJob> dependents = List.of();

    /** The pending members of an array. */
    public final Set<LiveJob> waitingTasks;

    public final boolean isArray;
    /** The most tasks that may be active at once; 0 for no limit. */
    public int throttle;
    /** Members that hold resources. */
    public int active;
    /** The jobs that are pending, counting each task. */
    public int unstarted;
    /** When a member last started or was cancelled. */
    public long lastStart = Times.UNKNOWN;

    public boolean anyFailed;

    /** Whether a member failed that succeeds when it is left to run. */
    public boolean anyCutShort;

    @Nullable
    public BitSet failedTasks;

    /** For each task that an {@code after} dependency names, when it started or was cancelled, once it has. */
    public Map<Integer, Long> awaitedStarts = Map.of();

    private final boolean heterogeneous;

    public Family(Submission submission, long id, boolean isArray) {
        heterogeneous = !submission.components().isEmpty();
        waitingTasks = isArray ? new JobSet() : Set.of();
        this.isArray = isArray;
        label = submission.arrayJob() > 0 ? submission.arrayJob() : submission.label();
        this.id = id;
    }

    public void addDependent(LiveJob job) {
        dependents = dependents.isEmpty() ? new ArrayList<>() : dependents;
        dependents.add(job);
    }

    public void awaitStart(int task) {
        awaitedStarts = awaitedStarts.isEmpty() ? new TreeMap<>() : awaitedStarts;
        awaitedStarts.putIfAbsent(task, lastStart);
    }

    public boolean isHeterogeneous() {
        return heterogeneous;
    }

    /** The job that stands in the queue for a member: itself, or a heterogeneous job's first component. */
    public LiveJob leaderOf(LiveJob member) {
        return isHeterogeneous() && !members.isEmpty() ? members.iterator().next() : member;
    }

    /** The jobs that share a member's fate: itself, or every component of a heterogeneous job. */
    public List<LiveJob> withComponents(LiveJob member) {
        return isHeterogeneous() ? List.copyOf(members) : List.of(member);
    }

    public boolean isThrottled() {
        return throttle > 0 && active >= throttle;
    }

    /** Notes how a member, or the rest of an array, ended for good. */
    void ended(LiveJob job) {
        boolean succeeded = job.state == JobState.COMPLETED;
        anyFailed |= !succeeded;
        anyCutShort |= !succeeded
                && job.submission.endState() == JobState.COMPLETED
                && job.submission.runTime() != Submission.UNTIL_KILLED;
        members.remove(job);
        if (isArray && !succeeded) {
            failedTasks = failedTasks == null ? new BitSet() : failedTasks;
            if (job.tasks != null) {
                job.tasks.addTo(failedTasks);
            } else {
                failedTasks.set(job.task);
            }
        }
    }
}
