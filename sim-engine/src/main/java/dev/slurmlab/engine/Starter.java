package dev.slurmlab.engine;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Site;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt to start a job now, with every check, for the main pass and for the scheduler plugin alike. */
final class Starter {
    enum Verdict {
        STARTED,
        LIMITED,
        NO_LICENSES,
        BUSY,
        PREEMPTING,
        /** It would have started, but never ran in its history. */
        LEFT
    }

    private final Controller controller;
    private final Clock clock;
    private final NodeTable nodes;
    private final LimitKeeper limits;
    private final Placer placer;
    private final AllocationCheck check;
    private final NodeMask candidates;
    private final NodeMask awake;
    private final long maxSwitchWait;
    private String limitReason = "";
    private String blockingQos = "";

    Starter(Controller controller, Site site, String selectorName) {
        this.controller = controller;
        clock = controller.clock;
        nodes = controller.nodes;
        limits = controller.limits;
        placer = controller.placer;
        check = new AllocationCheck(site.cluster(), nodes.tally, selectorName, controller.gang.isOn());
        candidates = new NodeMask(site.cluster().size());
        awake = new NodeMask(site.cluster().size());
        maxSwitchWait = site.settings().options("SchedulerParameters").count("max_switch_wait", 300);
    }

    /** The reason behind the latest {@link Verdict#LIMITED}. */
    String limitReason() {
        return limitReason;
    }

    /** The QOS whose group limit on TRES refused the latest attempt, or empty. */
    String blockingQos() {
        return blockingQos;
    }

    /** The reason for which an entry is held before any node is looked at, or null. */
    @Nullable
    String heldBeforeSelection(Entry entry, long timeLimit) {
        LimitCheck limit = limits.beforeSelection(entry, timeLimit);
        if (limit != null) {
            return limit.reason();
        }
        return entry.hasUsageThreshold && isBelowUsageThreshold(entry.job) ? "QOSUsageThreshold" : null;
    }

    private boolean isBelowUsageThreshold(LiveJob job) {
        long weight = controller.site.settings().number("PriorityWeightFairshare", 0, 0, Long.MAX_VALUE);
        return weight * controller.priorities.fairShare(job.association())
                < job.qos().usageThreshold();
    }

    /** Writes the nodes that an entry may use over a span, and returns as {@link Reservations#restrict} does. */
    long candidates(Entry entry, long start, long duration, NodeMask answer) {
        answer.copyFrom(entry.shape.possible);
        answer.and(controller.states.up);
        nodes.removeForeignNodes(entry, answer);
        return controller.reservations.restrict(entry, start, Math.min(duration, Durations.YEAR), answer);
    }

    /** The entry's fitter, which heeds {@code --switches} only until the job has waited long enough. */
    Fitter fitter(Entry entry) {
        if (entry.demand().switches() > 0) {
            long asked = entry.job.request.switchWait();
            long until = entry.job.eligibleTime + (asked > 0 ? Math.min(asked, maxSwitchWait) : maxSwitchWait);
            if (clock.now() < until) {
                clock.answerExpires(until);
                return entry.shape.fitter;
            }
        }
        return entry.shape.relaxed;
    }

    /** Whether the free resources of any of a shape's nodes might do. The answer keeps until something is released. */
    boolean mayFitAnywhere(Shape shape) {
        long stamp = shape.mayFit ? nodes.changes() : nodes.releases();
        if (shape.testedAt != stamp) {
            shape.mayFit = shape.relaxed.mayFitNow(shape.possible);
            shape.testedAt = shape.mayFit ? nodes.changes() : nodes.releases();
        }
        return shape.mayFit;
    }

    Verdict attempt(Entry entry, NodeMask allowed, long askedLimit, JobRecord.StartedBy by) {
        long timeLimit = Deadlines.cut(entry.job, askedLimit, clock.now());
        if (entry.job.deadline != Times.NEVER) {
            // From then on, the limit that the deadline leaves shrinks by the minute.
            clock.answerExpires(Math.max(clock.now(), entry.job.deadline - askedLimit));
        }
        Verdict early = checkWithoutNodes(entry, timeLimit);
        if (early != null) {
            return early;
        }
        boolean mayFit = controller.exhaustive() || mayFitAnywhere(entry.shape);
        List<Victim> victims = List.of();
        Allocation allocation = null;
        if (mayFit || entry.canPreempt) {
            narrow(entry, allowed, timeLimit);
            allocation = mayFit ? place(entry) : null;
        }
        if (allocation == null && entry.canPreempt) {
            Preemption.Plan plan = controller.preemption.plan(entry, fitter(entry), candidates);
            allocation = plan == null ? null : plan.allocation();
            victims = plan == null ? victims : plan.victims();
        }
        if (allocation == null) {
            return breaks(limits.afterSelection(entry, timeLimit, entry.requestedTres(), null))
                    ? Verdict.LIMITED
                    : Verdict.BUSY;
        }
        check.verify(entry, allocation, candidates, victims);
        Tres tres = tresOf(entry, allocation);
        if (breaks(limits.afterSelection(entry, timeLimit, tres, allocation.nodes()))) {
            return Verdict.LIMITED;
        }
        if (entry.job.submission.neverRan()) {
            controller.lifecycle.leave(entry.job);
            return Verdict.LEFT;
        }
        if (!victims.isEmpty() && !controller.preemption.clearWay(entry, victims)) {
            return Verdict.PREEMPTING;
        }
        controller.lifecycle.launch(entry, allocation, tres, timeLimit, by, victims);
        return Verdict.STARTED;
    }

    /** Starts all the components of a heterogeneous job, or none. They preempt nothing. */
    Verdict attemptTogether(List<Entry> components, List<NodeMask> allowed) {
        List<Run> runs = new ArrayList<>();
        NodeMask taken = new NodeMask(candidates.size());
        Verdict verdict = Verdict.STARTED;
        for (int i = 0; i < components.size() && verdict == Verdict.STARTED; i++) {
            verdict = tryComponent(components.get(i), allowed.get(i), taken, runs);
        }
        // Each was counted for a moment, so that the later ones were checked against it.
        for (Run run : runs) {
            limits.ended(run, false);
            controller.licenses.take(run.entry, -1);
        }
        if (verdict == Verdict.STARTED && components.get(0).job.submission.neverRan()) {
            controller.lifecycle.leave(components.get(0).job);
            return Verdict.LEFT;
        }
        if (verdict == Verdict.STARTED) {
            runs.forEach(run -> controller.lifecycle.launch(
                    run.entry, run.allocation, run.tres, run.timeLimit, run.startedBy, List.of()));
        }
        return verdict;
    }

    private Verdict tryComponent(Entry entry, NodeMask allowed, NodeMask taken, List<Run> runs) {
        long timeLimit = Deadlines.cut(entry.job, entry.shortestLimit(), clock.now());
        Verdict early = checkWithoutNodes(entry, timeLimit);
        if (early != null) {
            return early;
        }
        narrow(entry, allowed, timeLimit);
        candidates.andNot(taken);
        Allocation allocation = place(entry);
        if (allocation == null) {
            return Verdict.BUSY;
        }
        check.verify(entry, allocation, candidates, List.of());
        Run run = new Run(entry, allocation, tresOf(entry, allocation), 0, JobRecord.StartedBy.BACKFILL);
        run.timeLimit = timeLimit;
        if (breaks(limits.afterSelection(entry, run.timeLimit, run.tres, allocation.nodes()))) {
            return Verdict.LIMITED;
        }
        taken.or(allocation.nodes());
        limits.started(run);
        controller.licenses.take(entry, 1);
        runs.add(run);
        return Verdict.STARTED;
    }

    /**
     * Starts a job of a real history on these nodes if it fits there, whatever the policy says.
     *
     * @param ignored running jobs that are taken as gone
     * @param holdsNodes whether it takes its nodes, which any of those jobs that are on them then let go of
     */
    boolean force(Entry entry, NodeMask where, List<LiveJob> ignored, boolean holdsNodes) {
        List<Victim> victims =
                ignored.stream().map(job -> new Victim(job, PreemptMode.CANCEL)).toList();
        Allocation allocation = placer.place(entry.shape, entry.shape.relaxed, where, victims);
        if (allocation == null) {
            return false;
        }
        check.verify(entry, allocation, where, victims);
        for (LiveJob job : holdsNodes ? ignored : List.<LiveJob>of()) {
            if (job.run().nodes().intersects(allocation.nodes())) {
                nodes.release(job);
                job.run().holdsNodes = false;
                controller.gang.changed(job.run().nodes());
            }
        }
        controller.lifecycle.place(entry, allocation, tresOf(entry, allocation), holdsNodes);
        return true;
    }

    private @Nullable Verdict checkWithoutNodes(Entry entry, long timeLimit) {
        blockingQos = "";
        if (!controller.licenses.areFree(entry, Math.min(timeLimit, Durations.YEAR))) {
            return Verdict.NO_LICENSES;
        }
        String reason = heldBeforeSelection(entry, timeLimit);
        if (reason != null) {
            limitReason = reason;
            return Verdict.LIMITED;
        }
        return breaks(limits.anyPlacement(entry, timeLimit)) ? Verdict.LIMITED : null;
    }

    private boolean breaks(@Nullable LimitCheck limit) {
        if (limit != null) {
            limitReason = limit.reason();
            blockingQos = limit.limit().isGroup() ? limit.qos() : "";
        }
        return limit != null;
    }

    private void narrow(Entry entry, NodeMask allowed, long timeLimit) {
        candidates(entry, clock.now(), timeLimit, candidates);
        candidates.and(allowed);
        candidates.andNot(nodes.completing);
    }

    /** Places on the candidates, keeping until last those outside a flexible reservation or powered down. */
    private @Nullable Allocation place(Entry entry) {
        Fitter fitter = fitter(entry);
        awake.copyFrom(candidates);
        awake.andNot(controller.power.poweredDown);
        AdvanceReservation reservation = entry.reservation();
        if (reservation != null && reservation.flexible) {
            awake.and(reservation.nodes);
        }
        if (awake.equals(candidates)) {
            return placer.place(entry.shape, fitter, candidates, List.of());
        }
        Allocation anywhere = placer.place(entry.shape, fitter, candidates, List.of());
        Allocation preferred = anywhere == null ? null : placer.place(entry.shape, fitter, awake, List.of());
        // Add the unwanted nodes of a placement that works, one by one, until that is enough.
        for (int i = 0; anywhere != null && preferred == null && i < anywhere.size(); i++) {
            if (!awake.contains(anywhere.node(i))) {
                awake.add(anywhere.node(i));
                preferred = placer.place(entry.shape, fitter, awake, List.of());
            }
        }
        return preferred == null ? anywhere : preferred;
    }

    private Tres tresOf(Entry entry, Allocation allocation) {
        if (allocation.hasGres() || !entry.job.licenses.isEmpty()) {
            return complete(
                    entry, gresOf(allocation), allocation.totalCpus(), allocation.totalMemory(), allocation.size());
        }
        Shape.Charge last = entry.shape.allocated;
        if (!last.repeats(allocation.totalCpus(), allocation.totalMemory(), allocation.size())) {
            last.tres = complete(entry, Tres.NONE, allocation.totalCpus(), allocation.totalMemory(), allocation.size());
        }
        return last.tres;
    }

    private Tres gresOf(Allocation allocation) {
        Tres tres = Tres.NONE;
        for (int i = 0; allocation.hasGres() && i < allocation.size(); i++) {
            List<Gres> kinds =
                    controller.site.cluster().node(allocation.node(i)).gres();
            for (int kind = 0; kind < kinds.size(); kind++) {
                tres = allocation.gres(i, kind) == 0
                        ? tres
                        : Demands.add(tres, kinds.get(kind), allocation.gres(i, kind));
            }
        }
        return tres;
    }

    /** The TRES of a will-run answer, whose GRES are taken to be those requested. */
    Tres tresOf(Entry entry, Estimate estimate) {
        int size = estimate.nodes().count();
        Shape.Charge last = entry.job.licenses.isEmpty() ? entry.shape.estimated : new Shape.Charge();
        if (!last.repeats(estimate.cpus(), estimate.memory(), size)) {
            last.tres = complete(entry, Demands.gres(entry.demand(), size), estimate.cpus(), estimate.memory(), size);
        }
        return last.tres;
    }

    private static Tres complete(Entry entry, Tres gres, long cpus, long memory, int size) {
        Tres tres = Licenses.add(gres, entry.job.licenses).with(Tres.CPU, cpus).with(Tres.NODE, size);
        return entry.policy().billing.billed(memory > 0 ? tres.with(Tres.MEM, memory) : tres);
    }
}
