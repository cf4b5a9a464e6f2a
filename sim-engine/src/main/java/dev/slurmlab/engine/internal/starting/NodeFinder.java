package dev.slurmlab.engine.internal.starting;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeStates;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.nodes.Placer;
import dev.slurmlab.engine.internal.nodes.PowerSaving;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import dev.slurmlab.engine.internal.terms.NodeRequest;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Horizon;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which nodes an entry may use, and where on them it would go now. */
public final class NodeFinder {
    /** The answer of the latest {@link #narrow}. */
    final NodeMask candidates;

    private final Clock clock;
    private final Horizon horizon;
    private final NodeTable nodeTable;
    private final NodeStates nodeStates;
    private final PowerSaving power;
    private final Placer placer;
    private final Reservations reservations;
    public final NodeHooks hooks;
    private final NodeMask awake;
    private final long maxSwitchWait;
    private final boolean plansAroundOwners;

    public NodeFinder(
            Site site,
            Clock clock,
            Horizon horizon,
            NodeTable nodeTable,
            NodeStates nodeStates,
            PowerSaving power,
            Placer placer,
            Reservations reservations,
            NodeHooks hooks) {
        this.hooks = hooks;
        this.clock = clock;
        this.horizon = horizon;
        this.nodeTable = nodeTable;
        this.nodeStates = nodeStates;
        this.power = power;
        this.placer = placer;
        this.reservations = reservations;
        candidates = new NodeMask(site.cluster().size());
        awake = new NodeMask(site.cluster().size());
        maxSwitchWait = site.settings().options("SchedulerParameters").count("max_switch_wait", 300);
        plansAroundOwners = site.release().has(Release.Behaviour.BACKFILL_PLANS_AROUND_OWNERS);
    }

    /** Writes the nodes that an entry may use over a span, and returns as {@link Reservations#restrict} does. */
    public long candidates(Entry entry, long start, long duration, NodeMask answer) {
        long reservationEnd = unreserved(entry, start, duration, answer);
        NodeMask foreign = nodeTable.foreignNodes(entry);
        if (foreign != null && (!plansAroundOwners || start <= clock.now())) {
            answer.andNot(foreign);
        } else if (foreign != null) {
            for (int node = foreign.next(0); node >= 0; node = foreign.next(node + 1)) {
                if (ownedUntil(node) > start) {
                    answer.remove(node);
                }
            }
        }
        return reservationEnd;
    }

    private long unreserved(Entry entry, long start, long duration, NodeMask answer) {
        answer.copyFrom(entry.nodeRequest.possible);
        // A reservation gives backfill a retry time even where its nodes are down.
        long reservationEnd = reservations.restrict(entry, start, Math.min(duration, Durations.YEAR), answer);
        answer.and(nodeStates.up);
        return reservationEnd;
    }

    /** As {@link SchedulerContext#ownersLeave}, after Slurm's {@code _filter_exclusive_user_mcs_nodes}. */
    public long ownersLeave(Entry entry, long start, long duration) {
        NodeMask foreign = plansAroundOwners ? nodeTable.foreignNodes(entry) : null;
        if (foreign == null || foreign.isEmpty()) {
            return Times.NEVER;
        }
        NodeMask usable = entry.nodeRequest.possible.copy();
        usable.and(nodeStates.up);
        reservations.restrict(entry, start, Math.min(duration, Durations.YEAR), usable);
        int count = usable.count();
        usable.and(foreign);
        long[] ends = Arrays.stream(usable.toArray())
                .mapToLong(this::ownedUntil)
                .filter(end -> end > start)
                .sorted()
                .toArray();
        if (ends.length == 0) {
            return Times.NEVER;
        }
        int missing = entry.demand().minNodes() - (count - ends.length);
        return entry.demand().requiredNodes().stream()
                .filter(usable::contains)
                .mapToLong(this::ownedUntil)
                .reduce(ends[Math.max(1, Math.min(missing, ends.length)) - 1], Math::max);
    }

    private long ownedUntil(int node) {
        return Math.max(clock.now() + 1, nodeTable.lastEnd(node));
    }

    /** The entry's fitter, which heeds {@code --switches} only until the job has waited long enough. */
    public Fitter fitter(Entry entry) {
        if (entry.demand().switches() > 0) {
            long asked = entry.job.request.switchWait();
            // The test at submission starts the wait, unless it gives up before it looks at nodes.
            boolean tested = !entry.job.request.has(JobRequest.Flag.HOLD) && entry.reservation() == null;
            long since = tested ? clock.origin + entry.job.submission.time() : entry.job.eligibleTime;
            long until = since + (asked > 0 ? Math.min(asked, maxSwitchWait) : maxSwitchWait);
            if (clock.now() < until) {
                horizon.answerExpires(until);
                return entry.nodeRequest.fitter;
            }
        }
        return entry.nodeRequest.relaxed;
    }

    /** Whether the free resources of any of a node request's nodes might do. The answer keeps until something is released. */
    public boolean mayFitAnywhere(NodeRequest nodeRequest) {
        long stamp = nodeRequest.mayFit ? nodeTable.changes() : nodeTable.releases();
        if (nodeRequest.testedAt != stamp) {
            nodeRequest.mayFit = nodeRequest.relaxed.mayFitNow(nodeRequest.possible);
            nodeRequest.testedAt = nodeRequest.mayFit ? nodeTable.changes() : nodeTable.releases();
        }
        return nodeRequest.mayFit;
    }

    /** Finds the {@link #candidates} for a start now. Nodes that ending one victim would empty count, whoever owns them. */
    void narrow(Entry entry, NodeMask allowed, long timeLimit, List<Victim> victims) {
        unreserved(entry, clock.now(), timeLimit, candidates);
        NodeMask foreign = nodeTable.foreignNodes(entry);
        if (foreign != null) {
            NodeMask closed = victims.isEmpty() ? foreign : foreign.copy();
            victims.stream()
                    .filter(victim -> victim.mode() != PreemptMode.SUSPEND)
                    .map(victim -> ((LiveJob) victim.job()).run())
                    .filter(run -> nodeTable.takesWholeNodes(run.entry))
                    .forEach(run -> closed.andNot(run.nodes()));
            candidates.andNot(closed);
        }
        keepReady(entry, allowed, candidates);
        hooks.narrow(entry, candidates, false);
    }

    /** Keeps the allowed nodes that neither a completing nor an uncounted job closes. */
    private void keepReady(Entry entry, NodeMask allowed, NodeMask nodes) {
        nodes.and(allowed);
        nodes.andNot(nodeTable.completing);
        nodeTable.dropUncounted(nodes, !placer.preempts && nodeTable.takesWholeNodes(entry));
    }

    /**
     * If only the node filters keep an entry from starting now on {@code allowed}, the reason that it shows; else null.
     *
     */
    public @Nullable String filteredOut(Entry entry, NodeMask allowed) {
        if (!hooks.filters() || !mayFitAnywhere(entry.nodeRequest)) {
            return null;
        }
        NodeMask nodes = new NodeMask(allowed.size());
        candidates(entry, clock.now(), entry.timeLimit(), nodes);
        keepReady(entry, allowed, nodes);
        Allocation unfiltered = placer.place(entry.nodeRequest, fitter(entry), nodes, List.of());
        if (unfiltered == null) {
            return null;
        }
        hooks.narrow(entry, unfiltered.nodes().copy(), false);
        return hooks.refusal();
    }

    public boolean isFilteredForGood(LiveJob job) {
        return hooks.filters()
                && job.entries.stream().anyMatch(entry -> entry.waiting && filteredForGood(entry) != null);
    }

    /** If the node filters would leave an entry too few nodes even on an empty machine, the reason that it shows; else null. */
    public @Nullable String filteredForGood(Entry entry) {
        if (!hooks.filters()) {
            return null;
        }
        NodeMask nodes = entry.nodeRequest.possible.copy();
        hooks.narrow(entry, nodes, true);
        return placer.canEverRun(entry.nodeRequest, nodes) ? null : hooks.refusal();
    }

    /** Places on the candidates, keeping until last those outside a flexible reservation or powered down. */
    @Nullable
    Allocation place(Entry entry) {
        return hooks.scores()
                ? hooks.bestFirst(entry, candidates, some -> place(entry, some))
                : place(entry, candidates);
    }

    private @Nullable Allocation place(Entry entry, NodeMask candidates) {
        Fitter fitter = fitter(entry);
        awake.copyFrom(candidates);
        awake.andNot(power.poweredDown);
        AdvanceReservation reservation = entry.reservation();
        if (reservation != null && reservation.flexible) {
            awake.and(reservation.nodes);
        }
        Allocation anywhere = placer.steer(entry, fitter, candidates);
        return anywhere == null || awake.equals(candidates)
                ? anywhere
                : rather(awake, anywhere, nodes -> placer.steer(entry, fitter, nodes));
    }

    /** Places on {@code wanted}, adding to it the nodes of a placement that works, one by one, until that is enough. */
    private static Allocation rather(
            NodeMask wanted, Allocation anywhere, Function<NodeMask, @Nullable Allocation> placing) {
        Allocation preferred = placing.apply(wanted);
        for (int i = 0; preferred == null && i < anywhere.size(); i++) {
            if (!wanted.contains(anywhere.node(i))) {
                wanted.add(anywhere.node(i));
                preferred = placing.apply(wanted);
            }
        }
        return preferred == null ? anywhere : preferred;
    }
}
