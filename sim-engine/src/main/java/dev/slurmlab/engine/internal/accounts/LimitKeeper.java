package dev.slurmlab.engine.internal.accounts;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobRun;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.terms.LimitCheck;
import dev.slurmlab.engine.internal.terms.LimitRules;
import dev.slurmlab.engine.internal.terms.LimitUsage;
import dev.slurmlab.engine.internal.terms.Refused;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Signal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks jobs against association and QOS limits, and keeps the counters as jobs come and go. */
public final class LimitKeeper {
    /** A running job whose budget is spent, and which is to be killed. */
    public final Signal<LiveJob> overBudget = new Signal<>();

    private final Changes changes;
    private final LimitBook book;

    private final Clock clock;
    private final boolean safe;
    private final boolean tracksMinutes;
    private final int nodeKind;
    private boolean budgetsRefill;
    /** Unknown under a priority plugin that has no periods, such as priority/basic: no budget is charged then. */
    private long periodBegan = Times.UNKNOWN;

    public LimitKeeper(Site site, LimitBook book, Clock clock, Changes changes) {
        this.changes = changes;
        this.book = book;
        this.clock = clock;
        safe = site.enforces("safe");
        tracksMinutes = book.inUse.stream()
                .anyMatch(limit ->
                        limit == Limit.GRP_WALL || limit.name().contains("RUN_MINS") || limit == Limit.GRP_TRES_MINS);
        nodeKind = book.kinds.indexOf(Tres.NODE);
        budgetsRefill =
                !site.settings().text("PriorityUsageResetPeriod", "NONE").matches("(?i)NONE|NOW");
    }

    /**
     * Refuses {@code count} jobs that break a submit limit, or under DenyOnLimit any limit on their own. Those that were
     * really {@code accepted} must break a submit limit by the real counts too; otherwise they are held until there is room.
     */
    public void admit(Entry.Terms terms, long shortestLimit, int count, boolean accepted) {
        LimitRules rules = terms.rules();
        for (LimitCheck check : rules.atSubmission) {
            LimitUsage usage = check.usage();
            if ((accepted ? Math.min(usage.submitted, usage.reallySubmitted) : usage.submitted) + count
                    > check.value()) {
                throw new Refused(Refused.POLICY, check.reason());
            }
        }
        String reason = rules.denyOnLimit ? exceededAlone(terms, shortestLimit) : null;
        if (reason != null) {
            throw new Refused(Refused.POLICY, reason);
        }
    }

    /** The limit that a request breaks whatever else is running, or null. */
    @Nullable
    public String exceededAlone(Entry.Terms terms, long timeLimit) {
        for (LimitCheck[] stage : List.of(terms.rules().beforeSelection, terms.rules().afterSelection)) {
            for (LimitCheck check : stage) {
                if (check.failsAlone(
                        terms.requested().get(check.tres()),
                        minutes(timeLimit),
                        terms.nodeRequest().demand.minNodes())) {
                    return check.reason();
                }
            }
        }
        return null;
    }

    /** The first of the limits on job counts and wall time that holds the entry, or null. */
    @Nullable
    public LimitCheck beforeSelection(Entry entry, long timeLimit) {
        for (LimitCheck check : entry.rules.beforeSelection) {
            if (check.fails(0, minutes(entry, timeLimit), 1, safe, false)) {
                return check;
            }
        }
        return null;
    }

    /** The first TRES limit that the request alone breaks at today's usage, wherever the job were placed. */
    @Nullable
    public LimitCheck anyPlacement(Entry entry, long timeLimit) {
        for (LimitCheck check : entry.rules.afterSelection) {
            boolean dependsOnNodes = check.countsDistinctNodes()
                    || check.limit() == Limit.MIN_TRES_PER_JOB
                    || check.limit() == Limit.MAX_TRES_PER_NODE
                    || (check.tres().equals(Tres.MEM) && entry.demand().memoryPerNode() == Demand.ALL_MEMORY);
            if (!dependsOnNodes && fails(check, entry, entry.requestedTres().get(check.tres()), timeLimit, 1)) {
                return check;
            }
        }
        return null;
    }

    /** The first TRES limit that a placement would break; with no {@code nodes}, the request stands in for one. */
    @Nullable
    public LimitCheck afterSelection(Entry entry, long timeLimit, Tres tres, @Nullable NodeMask nodes) {
        for (LimitCheck check : entry.rules.afterSelection) {
            long amount = nodes != null && check.countsDistinctNodes()
                    ? check.usage().newNodes(nodes)
                    : tres.get(check.tres());
            if (fails(check, entry, amount, timeLimit, (int) Math.max(1, tres.get(Tres.NODE)))) {
                return check;
            }
        }
        return null;
    }

    private boolean fails(LimitCheck check, Entry entry, long amount, long timeLimit, int nodes) {
        return check.fails(
                amount, minutes(entry, timeLimit), nodes, safe, entry.job.qos().usageFactor() == 0);
    }

    private static long minutes(Entry entry, long timeLimit) {
        Qos qos = entry.job.qos();
        return qos.usageFactor() != 1 && qos.has(Qos.Flag.USAGE_FACTOR_SAFE)
                ? (long) (minutes(timeLimit) * qos.usageFactor())
                : minutes(timeLimit);
    }

    private static long minutes(long timeLimit) {
        return (timeLimit >= Durations.UNLIMITED ? Durations.YEAR : timeLimit) / 60;
    }

    /** Counts a job, or every task of an array, as submitted in each of its partitions. */
    public void submitted(LiveJob job) {
        job.submittedIn = job.entries.size() == 1
                ? job.entries.get(0).rules.counters
                : job.entries.stream()
                        .flatMap(entry -> entry.rules.counters.stream())
                        .distinct()
                        .toList();
        countSubmitted(job, job.count());
    }

    public void withdrawn(LiveJob job) {
        countSubmitted(job, -job.count());
        job.submittedIn = List.of();
    }

    private static void countSubmitted(LiveJob job, int change) {
        List<LimitUsage> counters = job.submittedIn;
        for (int i = 0; i < counters.size(); i++) {
            counters.get(i).submitted += change;
        }
    }

    /** Counts a run as holding its resources. */
    public void started(JobRun run) {
        run.chargedUntil = clock.now();
        count(run, 1);
        commit(run, Math.round(60 * minutes(run.timeLimit) * run.entry.job.qos().usageFactor()));
    }

    /** The seconds after which a run has used up MaxTRESMinsPerJob, which OverTimeLimit or an update may let it reach. */
    public long secondsAllowed(JobRun run) {
        long seconds = Durations.UNLIMITED;
        for (LimitCheck check : run.entry.rules.afterSelection) {
            long amount = check.limit() == Limit.MAX_TRES_MINS_PER_JOB && !safe ? run.tres.get(check.tres()) : 0;
            if (amount > 0) {
                seconds = Math.min(seconds, (long) Math.ceil(60.0 * check.value() / amount));
            }
        }
        return seconds;
    }

    /** A run's time limit is about to change. */
    public void changeTimeLimit(JobRun run, long timeLimit) {
        long change = Math.round(60
                * (minutes(timeLimit) - minutes(run.timeLimit))
                * run.entry.job.qos().usageFactor());
        commit(run, Math.max(-run.committed, change));
    }

    public void ended(JobRun run, boolean charges) {
        if (charges && tracksMinutes && periodBegan != Times.UNKNOWN) {
            charge(run, 1);
        }
        count(run, -1);
        commit(run, -run.committed);
    }

    private void count(JobRun run, int sign) {
        for (LimitUsage usage : run.entry.rules.counters) {
            usage.running += sign;
            for (int kind = 0; kind < usage.allocated.length; kind++) {
                usage.allocated[kind] += kind == nodeKind
                        ? usage.addNodes(run.nodes(), sign)
                        : sign * run.tres.get(book.kinds.get(kind));
            }
        }
    }

    private void commit(JobRun run, long seconds) {
        run.committed += seconds;
        for (int kind = 0; tracksMinutes && kind < book.kinds.size(); kind++) {
            long amount = run.tres.get(book.kinds.get(kind));
            for (LimitUsage usage : run.entry.rules.counters) {
                usage.committed[kind] += seconds * amount;
            }
        }
    }

    private void charge(JobRun run, double decay) {
        double seconds = (clock.now() - run.chargedUntil) * run.entry.job.qos().usageFactor();
        run.chargedUntil = clock.now();
        commit(run, -Math.min(run.committed, Math.round(seconds)));
        for (LimitUsage usage : run.entry.rules.counters) {
            double decayed = usage.decays ? seconds * decay : seconds;
            usage.usedWall += decayed;
            for (int kind = 0; kind < usage.used.length; kind++) {
                usage.used[kind] += decayed * run.tres.get(book.kinds.get(kind));
            }
        }
    }

    /** Decays the budgets and charges the running jobs, and names those that have spent one. */
    public void endPeriod(double decay, List<LiveJob> running) {
        periodBegan = clock.now();
        if (!tracksMinutes) {
            return;
        }
        budgetsRefill |= decay < 1;
        book.counters().stream().filter(usage -> usage.decays).forEach(usage -> usage.scale(decay));
        running.forEach(job -> charge(job.run(), decay));
        changes.note(StateChange.LIMITS, null);
        if (!safe) {
            running.stream()
                    .filter(job -> budgets(job.entry()).anyMatch(LimitCheck::isSpent))
                    .toList()
                    .forEach(overBudget::send);
        }
    }

    /** The seconds for which a run still counts against the limits on running minutes. */
    public long committedSeconds(JobRun run) {
        return Math.max(
                0,
                run.committed
                        - Math.round(Math.max(0, periodBegan - run.chargedUntil)
                                * run.entry.job.qos().usageFactor()));
    }

    /** Whether it is other jobs, and not the entry's own size, that make a limit hold it. */
    public boolean sharesCounter(LimitCheck check, Entry entry) {
        long amount = entry.requestedTres().get(check.tres());
        return !check.failsAlone(amount, minutes(entry.timeLimit()), 1)
                && (check.limit().isTres() || fails(check, entry, amount, entry.timeLimit(), 1));
    }

    public void reset() {
        book.counters().forEach(usage -> usage.scale(0));
    }

    /** Whether an entry waits for a budget that decay or a reset will refill. */
    public boolean awaitsRefill(Entry entry) {
        long limit = entry.timeLimit();
        return budgetsRefill
                && exceededAlone(entry.terms, limit) == null
                && budgets(entry)
                        .anyMatch(check -> check.usedMinutes() > 0
                                && fails(check, entry, entry.requestedTres().get(check.tres()), limit, 1));
    }

    private static Stream<LimitCheck> budgets(Entry entry) {
        return Stream.of(entry.rules.beforeSelection, entry.rules.afterSelection)
                .flatMap(Arrays::stream)
                .filter(LimitCheck::isBudget);
    }
}
