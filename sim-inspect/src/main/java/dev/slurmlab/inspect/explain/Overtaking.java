package dev.slurmlab.inspect.explain;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.inspect.explain.Explanation.Cause;
import dev.slurmlab.inspect.explain.Explanation.Overtaker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hears which jobs start before an eligible one although they came later or rank lower, and works out why. */
final class Overtaking implements RunListener {
    private final JobRecord record;
    private final long until;
    private final List<Overtaker> overtakers = new ArrayList<>();

    /** A job's priority parts cannot be read once it has started, so these are the latest that were seen, by family. */
    private final Map<Long, Map<String, Long>> parts = new HashMap<>();

    private @Nullable ClusterState state;
    private @Nullable Job waiting;

    Overtaking(JobRecord record, long until) {
        this.record = record;
        this.until = until;
    }

    void observe(ClusterState live) {
        state = live;
    }

    void follow(Job job, List<Job> ahead) {
        waiting = job;
        ahead.forEach(this::noteParts);
    }

    List<Overtaker> overtakers() {
        return overtakers;
    }

    @Override
    public void submitted(Job job) {
        if (job.submitTime() >= record.submit()) {
            noteParts(job);
            if (job.id() == record.jobId().number()) {
                waiting = job;
            }
        }
    }

    @Override
    public void started(Job other) {
        Job job = waiting;
        long now = other.startTime();
        boolean eligible = record.eligible() != Times.UNKNOWN && record.eligible() <= now && now < until;
        if (job == null || !eligible || family(other) == record.jobId().number()) {
            return;
        }
        QueueEntry own = job.entries().stream()
                .filter(entry -> entry.partitionIndex() == other.entry().partitionIndex())
                .findFirst()
                .orElse(job.entry());
        boolean later = other.submitTime() > record.submit()
                || (other.submitTime() == record.submit() && family(other) > job.id());
        if ((later || other.entry().priority() < own.priority())
                && QueuePlace.usable(requireNonNull(state).site().cluster(), job)
                        .intersects(other.allocation().nodes())) {
            overtakers.add(why(other, own));
        }
    }

    private Overtaker why(Job other, QueueEntry own) {
        ClusterState live = requireNonNull(state);
        QueueEntry theirs = other.entry();
        String partition = "partition " + theirs.partition().name();
        String reason = PendingReasons.name(ReasonTexts.of(live, own.job()));
        if (theirs.partition().priorityTier() > own.partition().priorityTier()) {
            return overtaker(other, Cause.HIGHER_TIER, partition + " has a higher PriorityTier");
        }
        if (theirs.priority() > own.priority()) {
            String lead = "priority " + theirs.priority() + " against " + own.priority();
            return overtaker(other, Cause.HIGHER_PRIORITY, lead + mainLead(other, QueuePlace.parts(live, own)));
        }
        if (!PendingReasons.isContention(reason)) {
            return overtaker(other, Cause.NOT_RUNNABLE, "this job was held back by " + reason);
        }
        String size = Figures.count(other.allocatedTres().get(Tres.CPU), "CPU") + " for "
                + Durations.format(theirs.timeLimit());
        return live.record(other).startedBy() == JobRecord.StartedBy.BACKFILL
                ? overtaker(other, Cause.BACKFILL, "backfill found a gap for its " + size)
                : overtaker(
                        other,
                        Cause.OTHER,
                        "its " + size + " fitted in " + partition + ", which this job did not block");
    }

    private String mainLead(Job other, Map<String, Long> own) {
        return parts.getOrDefault(family(other), Map.of()).entrySet().stream()
                .map(part -> Map.entry(part.getKey(), part.getValue() - own.getOrDefault(part.getKey(), 0L)))
                .filter(lead -> lead.getValue() > 0)
                .max(Map.Entry.comparingByValue())
                .map(lead -> ", mostly from " + lead.getKey())
                .orElse("");
    }

    private void noteParts(Job job) {
        parts.put(family(job), QueuePlace.parts(requireNonNull(state), job.entry()));
    }

    private static Overtaker overtaker(Job job, Cause cause, String detail) {
        return new Overtaker(
                job.displayId(),
                job.request().user(),
                job.startTime(),
                job.entry().priority(),
                cause,
                detail);
    }

    private static long family(Job job) {
        return JobId.parse(job.displayId()).number();
    }
}
