package dev.slurmlab.inspect.explain;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.inspect.explain.Explanation.Cause;
import dev.slurmlab.inspect.explain.Explanation.Obstacle;
import dev.slurmlab.inspect.explain.Explanation.Overtaker;
import dev.slurmlab.inspect.explain.Explanation.Role;
import dev.slurmlab.inspect.explain.Explanation.Spell;
import dev.slurmlab.store.RunStore;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What the records of a real history show of a wait: who ran meanwhile on the nodes that the job then got, and who passed it there. */
final class RecordedWait {
    /** Three of Slurm's default scheduling intervals. */
    static final long WINDOW = 180;

    private final RunStore store;
    private final JobRecord job;
    private final long until;
    private final long eligible;

    RecordedWait(RunStore store, JobRecord job, long until) {
        this.store = store;
        this.job = job;
        this.until = until;
        eligible = job.eligible() == Times.UNKNOWN ? until : Math.min(until, Math.max(job.submit(), job.eligible()));
    }

    Explanation explain() {
        // Only of these is it certain that the job could use them.
        Set<String> nodes = new HashSet<>(HostList.expandOrEmpty(job.nodeList()));
        List<JobRecord> rivals;
        try (Stream<JobRecord> present = store.jobsDuring(new TimeSpan(eligible, until))) {
            rivals = present.filter(other -> other.id() != job.id() && other.started() && other.start() < until)
                    .filter(other ->
                            HostList.expandOrEmpty(other.nodeList()).stream().anyMatch(nodes::contains))
                    .toList();
        }
        return new Explanation(
                job,
                until,
                1,
                spells(),
                List.of(),
                rivals.stream()
                        .map(this::obstacle)
                        .filter(obstacle -> obstacle.seconds() > 0)
                        .sorted(Comparator.comparingLong(Obstacle::seconds).reversed())
                        .toList(),
                rivals.stream()
                        .filter(other -> other.submit() > job.submit() && other.start() >= eligible)
                        .sorted(Comparator.comparingLong(JobRecord::start))
                        .map(this::overtaker)
                        .toList(),
                new Ending(store, job, WINDOW).describe(List.of(), job.reason()));
    }

    private List<Spell> spells() {
        boolean hasReason = !job.reason().isEmpty() && !job.reason().equals(PendingReasons.NONE);
        return Stream.of(
                        new Spell(job.submit(), eligible, ReasonTexts.NOT_ELIGIBLE, "a dependency, hold or begin time"),
                        new Spell(
                                eligible,
                                until,
                                ReasonTexts.UNKNOWN,
                                hasReason ? "sacct's last reason is " + job.reason() : ""))
                .filter(spell -> spell.to() > spell.from())
                .toList();
    }

    private Obstacle obstacle(JobRecord other) {
        long end = other.end() == Times.UNKNOWN ? until : Math.min(until, other.end());
        return new Obstacle(other.displayId(), other.user(), Role.HELD_NODES, end - Math.max(eligible, other.start()));
    }

    private Overtaker overtaker(JobRecord other) {
        Cause cause = Cause.OTHER;
        String detail = "the records do not say why";
        if (other.startedBy() == JobRecord.StartedBy.BACKFILL) {
            cause = Cause.BACKFILL;
            detail = "backfill started it";
        } else if (job.priority() > 0 && other.priority() > job.priority()) {
            cause = Cause.HIGHER_PRIORITY;
            detail = "recorded priority " + other.priority() + " against " + job.priority();
        }
        return new Overtaker(other.displayId(), other.user(), other.start(), other.priority(), cause, detail);
    }
}
