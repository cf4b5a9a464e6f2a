package dev.slurmlab.engine.internal.starting;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobPart;
import dev.slurmlab.engine.internal.jobs.JobRun;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.nodes.Placer;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.running.Lifecycle;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Horizon;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Chooses whom a job displaces, as the PreemptType plugin permits, and displaces them. */
public final class Preemption {
    /** Where a job would go, and the victims that are in its way there. */
    record Plan(Allocation allocation, List<Victim> victims) {
        /** One that needs no victims; null if there is no free room. */
        static @Nullable Plan without(@Nullable Allocation free) {
            return free == null ? null : new Plan(free, List.of());
        }
    }

    /** The jobs that some entries may preempt, until the running jobs change or an exemption ends. */
    private record Candidates(List<Victim> victims, NodeMask nodes, long validUntil) {}

    private final Clock clock;
    private final Changes changes;
    private final Horizon horizon;
    private final NodeTable nodeTable;
    private final Placer placer;
    private final Lifecycle lifecycle;

    /** When a job may next preempt. */
    private final JobPart<Long> pausedUntil;

    private final @Nullable PreemptPolicy policy;
    private final long exemptTime;
    private final long pause;
    private final boolean wholeNodes;
    private final int searches;
    private final boolean strictOrder;
    private final boolean exemptsFromSuspension;
    private final boolean featuresComeFirst;
    private final boolean youngestFirst;
    private final Map<Object, Candidates> known = new HashMap<>();
    private long knownAt = -1;

    /** The entries for which jobs have been displaced in the pass at hand, by job. */
    private final Map<LiveJob, Entry> inProgress = new HashMap<>();

    public Preemption(
            Site site,
            @Nullable PreemptPolicy policy,
            boolean wholeNodes,
            JobTable jobTable,
            long killWait,
            Clock clock,
            Changes changes,
            Horizon horizon,
            NodeTable nodeTable,
            Placer placer,
            Lifecycle lifecycle,
            Eligibility eligibility) {
        eligibility.built.connect(queue -> inProgress.clear());
        this.clock = clock;
        this.changes = changes;
        this.horizon = horizon;
        this.nodeTable = nodeTable;
        this.placer = placer;
        this.lifecycle = lifecycle;
        this.policy = policy;
        this.wholeNodes = wholeNodes;
        pausedUntil = jobTable.newPart(0L);
        Settings settings = site.settings();
        exemptTime = settings.duration("PreemptExemptTime", 0);
        exemptsFromSuspension = site.release().has(Release.Behaviour.EXEMPT_FROM_SUSPENSION)
                && settings.text("PreemptType", "").equalsIgnoreCase("preempt/partition_prio");
        featuresComeFirst = site.release().has(Release.Behaviour.FEATURES_BEFORE_PREEMPTION);
        pause = killWait + settings.count("MessageTimeout", 10);
        // These moved from SchedulerParameters to PreemptParameters in 23.02, and lost their prefix.
        Settings older = settings.options("SchedulerParameters");
        Settings newer = settings.options("PreemptParameters");
        searches = wholeNodes
                ? 2
                : 2 + Math.min(100, newer.count("reorder_count", older.count("preempt_reorder_count", 1)));
        strictOrder = newer.has("strict_order") || older.has("preempt_strict_order");
        youngestFirst = newer.has("youngest_first") || older.has("preempt_youngest_first");
    }

    public boolean isPreemptable(LiveJob job) {
        return policy != null && policy.mode(leader(job).entry()) != PreemptMode.OFF;
    }

    /** Whether a pass should try an entry. Once a job has preempted in one partition, it leaves the others alone. */
    public boolean isOpen(Entry entry) {
        return entry.waiting
                && (inProgress.isEmpty() || inProgress.getOrDefault(entry.job, entry).ordinal == entry.ordinal);
    }

    /** A heterogeneous job is preempted whole, as its first component is. */
    private static LiveJob leader(LiveJob job) {
        return job.family.leaderOf(job);
    }

    /** The running jobs that an entry may displace, in the order in which they are to be taken. */
    public List<Victim> candidates(Entry entry) {
        return entry.canPreempt ? known(entry).victims : List.of();
    }

    private Candidates known(Entry entry) {
        PreemptPolicy rules = requireNonNull(policy);
        if (knownAt != changes.count()) {
            known.clear();
            knownAt = changes.count();
        }
        Object key = rules.goesByPartitionAndQos()
                ? List.of(entry.partitionIndex, entry.job.qos().name())
                : entry;
        Candidates candidates = known.get(key);
        if (candidates == null || candidates.validUntil <= clock.now()) {
            candidates = find(entry, rules);
            known.put(key, candidates);
        }
        horizon.answerExpires(candidates.validUntil);
        return candidates;
    }

    private Candidates find(Entry entry, PreemptPolicy rules) {
        List<Victim> victims = new ArrayList<>();
        long validUntil = Times.NEVER;
        for (LiveJob job : nodeTable.running()) {
            // select/linear counts on only the first component of a heterogeneous job, though all go with it.
            if ((!wholeNodes || job.equals(leader(job)))
                    && rules.mayPreempt(entry, leader(job).entry())
                    && isPreemptable(job)
                    && job.run().nodes().intersects(entry.policy().nodes)) {
                PreemptMode mode = rules.mode(leader(job).entry());
                long exemptUntil =
                        mode == PreemptMode.SUSPEND && !exemptsFromSuspension ? 0 : job.startTime() + exemptTime(job);
                if (exemptUntil > clock.now()) {
                    validUntil = Math.min(validUntil, exemptUntil);
                } else if (mode != PreemptMode.SUSPEND || !job.family.isHeterogeneous()) {
                    victims.add(new Victim(job, mode));
                }
            }
        }
        Comparator<Job> order = youngestFirst
                ? Comparator.comparingLong(job -> -job.startTime())
                : Comparator.<Job>comparingLong(job -> rules.rank(job.entry()))
                        .thenComparingInt(job -> job.allocation().size());
        victims.sort(Comparator.<Victim, Job>comparing(victim -> activeLeader((LiveJob) victim.job()), order)
                .thenComparingLong(victim -> ((LiveJob) victim.job()).listPosition));
        NodeMask nodes = new NodeMask(entry.policy().nodes.size());
        victims.forEach(victim -> nodes.or(victim.job().allocation().nodes()));
        return new Candidates(List.copyOf(victims), nodes, validUntil);
    }

    private static NodeMask footprint(Victim victim) {
        return victim.job().entry().footprint(victim.job().allocation().nodes());
    }

    private static LiveJob activeLeader(LiveJob job) {
        return leader(job).isActive() ? leader(job) : job;
    }

    private long exemptTime(LiveJob job) {
        Qos partitionQos = job.entry().policy().qos;
        OptionalLong own = job.qos().preemptExemptTime();
        OptionalLong shared = partitionQos == null ? OptionalLong.empty() : partitionQos.preemptExemptTime();
        long time = job.qos().has(Qos.Flag.OVER_PART_QOS)
                ? own.orElse(shared.orElse(exemptTime))
                : shared.orElse(own.orElse(exemptTime));
        return time >= Durations.UNLIMITED ? 0 : time;
    }

    /** Whether any job that the entry may displace is on these nodes. */
    public boolean mayMakeRoom(Entry entry, NodeMask nodes) {
        return known(entry).nodes.intersects(nodes);
    }

    /**
     * Where an entry would go on {@code nodes}, given where it would go without victims, if anywhere. Older releases preempt
     * for one of its bracketed features before they try the next, and newer ones only for the last.
     */
    @Nullable
    Plan plan(Entry entry, Fitter fitter, NodeMask nodes, List<Victim> all, @Nullable Allocation free) {
        List<NodeMask> features = entry.nodeRequest.constraint.alternatives();
        if (features.isEmpty()) {
            return free != null ? Plan.without(free) : fewestVictims(entry, fitter, nodes, all);
        }
        if (free != null && featuresComeFirst) {
            return Plan.without(free);
        }
        int first = featuresComeFirst && !onlySuspends(all) ? features.size() - 1 : 0;
        for (NodeMask feature : features.subList(first, features.size())) {
            if (free != null && feature.containsAll(free.nodes())) {
                break;
            }
            NodeMask some = nodes.copy();
            some.and(feature);
            Plan plan = fewestVictims(entry, fitter, some, all);
            if (plan != null) {
                return plan;
            }
        }
        return Plan.without(free);
    }

    /** Returns null if even all of them would not make room. */
    private @Nullable Plan fewestVictims(Entry entry, Fitter fitter, NodeMask nodes, List<Victim> all) {
        Allocation allocation = placer.place(entry.nodeRequest, fitter, nodes, all);
        if (allocation == null) {
            return null;
        }
        Plan plan = new Plan(allocation, all);
        if (!wholeNodes
                && onlySuspends(all)
                && all.stream().allMatch(victim -> victim.job().entry().partitionIndex() != entry.partitionIndex)) {
            plan = sparePartitions(entry, fitter, nodes, plan);
        } else {
            for (int search = 0; search < Math.min(searches, all.size()) && plan.victims.size() > 1; search++) {
                plan = shortestPrefix(
                        entry,
                        fitter,
                        nodes,
                        search == 0 ? plan : reordered(plan, wholeNodes ? nodes : plan.allocation.nodes()));
            }
        }
        NodeMask chosen = entry.footprint(plan.allocation.nodes());
        return new Plan(
                plan.allocation,
                plan.victims.stream()
                        .filter(victim -> footprint(victim).intersects(chosen))
                        .toList());
    }

    private static boolean onlySuspends(List<Victim> victims) {
        return victims.stream().allMatch(victim -> victim.mode() == PreemptMode.SUSPEND);
    }

    /** The cons selectors do not count whom they suspend. They only keep off whole partitions, from the highest, while they can. */
    private Plan sparePartitions(Entry entry, Fitter fitter, NodeMask nodes, Plan whole) {
        Plan best = whole;
        while (true) {
            int spared = best.victims.stream()
                    .map(victim -> victim.job().entry())
                    .max(Comparator.comparingInt(below -> below.partition().priorityTier()))
                    .orElseThrow()
                    .partitionIndex();
            List<Victim> rest = best.victims.stream()
                    .filter(victim -> victim.job().entry().partitionIndex() != spared)
                    .toList();
            Allocation allocation = rest.isEmpty() ? null : placer.place(entry.nodeRequest, fitter, nodes, rest);
            if (allocation == null) {
                return best;
            }
            best = new Plan(allocation, rest);
        }
    }

    /** Slurm removes victims one by one; halving finds the same count with far fewer placements. */
    private Plan shortestPrefix(Entry entry, Fitter fitter, NodeMask nodes, Plan whole) {
        Plan best = whole;
        int tooFew = 0;
        while (best.victims.size() - tooFew > 1) {
            List<Victim> prefix = whole.victims.subList(0, (tooFew + best.victims.size()) / 2);
            Allocation allocation = placer.place(entry.nodeRequest, fitter, nodes, prefix);
            if (allocation == null) {
                tooFew = prefix.size();
            } else {
                best = new Plan(allocation, prefix);
            }
        }
        return best;
    }

    /** Puts the decisive victim first, and the others by how many they have of some nodes. */
    private Plan reordered(Plan plan, NodeMask nodes) {
        List<Victim> victims = new ArrayList<>(plan.victims);
        Victim decisive = victims.remove(victims.size() - 1);
        if (!strictOrder) {
            victims.sort(Comparator.comparingInt(
                    victim -> -victim.job().allocation().nodes().countShared(nodes)));
        }
        victims.add(0, decisive);
        return new Plan(plan.allocation, victims);
    }

    /** Says whether the entry can start at once, by suspending. If not, sets about ending the other victims. */
    boolean clearWay(Entry entry, List<Victim> victims) {
        if (onlySuspends(victims)) {
            return true;
        }
        if (clock.now() >= pausedUntil.of(entry.job)) {
            pausedUntil.set(entry.job, clock.now() + pause);
            inProgress.put(entry.job, entry);
            changes.note(StateChange.UPDATED, null);
            victims.stream()
                    .filter(victim -> victim.mode() != PreemptMode.SUSPEND)
                    .forEach(this::displace);
        }
        horizon.answerExpires(pausedUntil.of(entry.job));
        return false;
    }

    private void displace(Victim victim) {
        LiveJob job = (LiveJob) victim.job();
        for (LiveJob member : job.family.withComponents(job)) {
            if (member.isActive()) {
                displace(member, victim.mode());
            }
        }
    }

    private void displace(LiveJob job, PreemptMode mode) {
        JobRun run = job.run();
        if (run.graceEnd == Times.NEVER) {
            run.graceEnd = clock.now() + requireNonNull(policy).graceTime(job.entry());
            run.requeueIfPreempted = mode == PreemptMode.REQUEUE;
        }
        run.preempted = true;
        if (run.graceEnd <= clock.now()) {
            lifecycle.end(job, JobState.PREEMPTED, run.requeueIfPreempted);
        } else {
            nodeTable.setExpectedEnd(job, Math.min(run.expectedEnd, run.graceEnd));
            lifecycle.setEndTimer(job);
        }
    }
}
