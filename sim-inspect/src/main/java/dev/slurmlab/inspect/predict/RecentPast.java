package dev.slurmlab.inspect.predict;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Every future plays the past again, so a long one is cut down: old jobs are dropped, and the rest are placed as they
 * ran instead of being scheduled.
 */
public final class RecentPast {
    /** A shorter past is replayed exactly. */
    private static final int LONG_PAST = 3000;

    private static final long WEEK = 7 * 86_400;

    /** Older usage has decayed to a sixteenth. */
    private static final int HALF_LIVES = 4;

    private static final Set<AdminCommand.Verb> ON_JOBS =
            EnumSet.range(AdminCommand.Verb.CANCEL, AdminCommand.Verb.UPDATE_JOB);

    private RecentPast() {}

    /** From when finished jobs still matter: a week back for the arrivals, and further where their usage counts. */
    public static long since(Site site, long now) {
        Settings settings = site.settings();
        if (settings.number("PriorityWeightFairshare", 0, 0, Long.MAX_VALUE) == 0 && !hasBudgets(site.accounts())) {
            return now - WEEK;
        }
        long halfLife = settings.duration("PriorityDecayHalfLife", SlurmDefaults.PRIORITY_DECAY_HALF_LIFE);
        return halfLife == 0 || halfLife >= Durations.UNLIMITED ? 0 : now - Math.max(WEEK, HALF_LIVES * halfLife);
    }

    /** The site on which scheduling begins after {@code now}. */
    private static Site warmStarted(Site site, long now) {
        return site.toBuilder()
                .settings(site.settings().with("WarmStart", Long.toString(now + 1)))
                .build();
    }

    /**
     * Cuts a simulated past down to the jobs that have a record in {@code recent}, by position. One that is short, or
     * that has what a warm start cannot restore, stays whole.
     */
    static Past of(Past whole, Map<Integer, JobRecord> recent, long since) {
        if (whole.events().size() < LONG_PAST) {
            return whole;
        }
        List<WorkloadEvent> events = new ArrayList<>();
        Map<Integer, Integer> moved = new HashMap<>();
        int position = -1;
        for (WorkloadEvent event : whole.events()) {
            if (event instanceof Submission job) {
                JobRecord record = recent.get(++position);
                if (record != null) {
                    if (!isPlain(job, record)) {
                        return whole;
                    }
                    moved.put(position, moved.size());
                    events.add(asRecorded(job, record, whole));
                }
            } else if (!(event instanceof AdminCommand command && ON_JOBS.contains(command.verb()))) {
                events.add(event);
            } else if (!moved.isEmpty()) {
                return whole;
            }
        }
        return renumbered(whole, events, moved, since);
    }

    private static Past renumbered(Past whole, List<WorkloadEvent> events, Map<Integer, Integer> moved, long since) {
        Map<Integer, Past.Unfinished> unfinished = new HashMap<>();
        whole.unfinished().forEach((position, job) -> unfinished.put(requireNonNull(moved.get(position)), job));
        Map<String, Integer> pending = new LinkedHashMap<>();
        whole.pending().forEach((id, position) -> pending.put(id, requireNonNull(moved.get(position))));
        RunInputs inputs = whole.with(events, whole.inputs().seed())
                .withSite(warmStarted(whole.inputs().site(), whole.now()));
        return new Past(
                inputs,
                events,
                List.of(),
                whole.origin(),
                since,
                whole.now(),
                unfinished,
                pending,
                whole.runTimes(),
                true,
                SlurmsWord.NONE);
    }

    private static boolean isPlain(Submission job, JobRecord record) {
        return job.components().isEmpty()
                && job.request().array().isEmpty()
                && job.request().dependency().isEmpty()
                && job.earlierRuns().isEmpty()
                && record.restarts() == 0
                && !record.requeued()
                && record.suspensions().isEmpty();
    }

    private static Submission asRecorded(Submission job, JobRecord record, Past past) {
        Submission.Builder known = job.toBuilder().label(record.id()).recorded(Optional.empty());
        boolean ended = record.end() != Times.UNKNOWN;
        if (!record.started()) {
            return (ended ? known.cancelAfter(record.end() - record.submit()) : known).build();
        }
        long end = ended ? record.end() : past.now() + 1;
        return known.request(job.request().toBuilder()
                        .partitions(List.of(record.partition()))
                        .timeLimit(record.timeLimit())
                        .build())
                .runTime(end - record.start())
                .cancelAfter(OptionalLong.empty())
                .recorded(
                        new Submission.Recorded(record.start() - past.origin(), end - past.origin(), record.nodeList()))
                .build();
    }

    static boolean hasBudgets(Accounts accounts) {
        return Stream.concat(
                        accounts.associations().stream().map(Association::limits),
                        accounts.qos().stream().map(Qos::limits))
                .anyMatch(limits -> limits.count(Limit.GRP_WALL).isPresent()
                        || !limits.tres(Limit.GRP_TRES_MINS).isEmpty());
    }
}
