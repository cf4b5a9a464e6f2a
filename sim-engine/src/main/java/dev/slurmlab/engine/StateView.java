package dev.slurmlab.engine;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PriorityTerm;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The paused controller, as the client commands see it. */
final class StateView implements ClusterState {
    private final Controller controller;
    private long estimatedAt = Times.UNKNOWN;

    StateView(Controller controller) {
        this.controller = controller;
    }

    @Override
    public Site site() {
        return controller.partitions.site();
    }

    @Override
    public long now() {
        return controller.clock.now();
    }

    @Override
    public long began() {
        return controller.clock.began;
    }

    @Override
    public List<Job> jobs() {
        return List.copyOf(controller.jobs.all());
    }

    @Override
    public List<QueueEntry> queue() {
        controller.queue.update();
        return List.copyOf(controller.queue);
    }

    @Override
    public JobRecord record(Job job) {
        return controller.records.of((LiveJob) job);
    }

    @Override
    public String reason(Job job) {
        return controller.mainPass.reason((LiveJob) job);
    }

    @Override
    public String dependency(Job job) {
        LiveJob live = (LiveJob) job;
        return live.dependency == null || live.state != JobState.PENDING
                ? ""
                : live.dependency.describe(live, controller.eligibility.singletons(), now());
    }

    @Override
    public Tres billed(int partition, Tres resources) {
        return controller.partitions.all().get(partition).billing.billed(resources);
    }

    @Override
    public Optional<Plan> plan(Job job) {
        if (estimatedAt != now()) {
            estimatedAt = now();
            controller.scheduler.estimate(queue());
        }
        return Optional.ofNullable(((LiveJob) job).plan);
    }

    @Override
    public List<Job> limitHolders(Job job) {
        LiveJob waiting = (LiveJob) job;
        Stream<LiveJob> running = controller.nodes.running().stream();
        if (waiting.reason.equals(Reasons.LICENSES)) {
            return running.filter(other -> !Collections.disjoint(other.licenses.keySet(), waiting.licenses.keySet()))
                    .map(Job.class::cast)
                    .toList();
        }
        List<Usage> counters = waiting.entries.stream()
                .flatMap(entry -> Stream.of(entry.rules.beforeSelection, entry.rules.afterSelection))
                .flatMap(Arrays::stream)
                .filter(check -> check.reason().equals(waiting.reason)
                        && controller.limits.sharesCounter(check, waiting.entry()))
                .map(LimitCheck::usage)
                .toList();
        return running.filter(other -> !Collections.disjoint(other.entry().rules.counters, counters))
                .map(Job.class::cast)
                .toList();
    }

    @Override
    public Optional<LimitInTheWay> limitInTheWay(Job job) {
        LiveJob waiting = (LiveJob) job;
        if (waiting.entries.stream().anyMatch(entry -> failingLimit(entry).isEmpty())) {
            return Optional.empty();
        }
        LimitCheck check = failingLimit(waiting.entry()).orElseThrow();
        boolean shared = controller.limits.sharesCounter(check, waiting.entry());
        List<Job> holders = controller.nodes.running().stream()
                .filter(other -> shared && other.entry().rules.counters.contains(check.usage()))
                .map(Job.class::cast)
                .toList();
        String limit =
                check.limit().slurmName() + (check.tres().isEmpty() ? "" : " " + check.tres()) + "=" + check.value();
        return Optional.of(new LimitInTheWay(check.reason(), limit, holders));
    }

    private Optional<LimitCheck> failingLimit(Entry entry) {
        long shortest = entry.job.request.timeMin() > 0 ? entry.job.request.timeMin() : entry.timeLimit();
        return Optional.ofNullable(controller.limits.beforeSelection(entry, shortest))
                .or(() -> Optional.ofNullable(controller.limits.anyPlacement(entry, shortest)));
    }

    @Override
    public List<PriorityTerm> priorityTerms(QueueEntry entry) {
        return entry.job().state() == JobState.PENDING
                ? controller.priorities.policy().terms(entry)
                : List.of();
    }

    @Override
    public List<Share> shares() {
        return controller.priorities.policy().shares();
    }

    @Override
    public Tres committedMinutes(int association) {
        Map<String, Long> seconds = new TreeMap<>();
        for (LiveJob job : controller.nodes.running()) {
            if (controller.tree.lineage(job.association()).contains(association)) {
                long left = controller.limits.committedSeconds(job.run());
                job.run()
                        .tres
                        .names()
                        .forEach(name ->
                                seconds.merge(name, left * job.run().tres.get(name), Long::sum));
            }
        }
        Tres minutes = Tres.NONE;
        for (Map.Entry<String, Long> total : seconds.entrySet()) {
            minutes = minutes.with(total.getKey(), total.getValue() / 60);
        }
        return minutes;
    }

    @Override
    public NodeStatus node(int index) {
        Set<NodeFlag> flags = EnumSet.noneOf(NodeFlag.class);
        NodeStates.Outage outage = controller.states.outage(index);
        if (outage != null) {
            flags.add(outage.state() == Node.State.DRAIN ? NodeFlag.DRAIN : NodeFlag.DOWN);
        }
        for (AdvanceReservation reservation : controller.reservations.all()) {
            if (reservation.isActive(now()) && reservation.nodes.contains(index)) {
                flags.add(reservation.maintenance ? NodeFlag.MAINTENANCE : NodeFlag.RESERVED);
            }
        }
        flag(flags, NodeFlag.COMPLETING, controller.nodes.completing.contains(index));
        flag(flags, NodeFlag.POWERING_UP, controller.power.isBooting(index));
        flag(
                flags,
                controller.states.isPoweringDown(index) ? NodeFlag.POWERING_DOWN : NodeFlag.POWERED_DOWN,
                controller.power.poweredDown.contains(index));
        flag(
                flags,
                NodeFlag.PLANNED,
                controller.priorities.pending().stream()
                        .anyMatch(job -> job.plan != null && job.plan.nodes().contains(index)));
        Tally tally = controller.nodes.tally;
        int cpus = Math.min(
                tally.usedCpus(index), controller.site.cluster().node(index).cpus());
        return new NodeStatus(
                cpus,
                tally.usedMemory(index),
                flags,
                outage == null ? "" : outage.reason(),
                outage == null ? Times.UNKNOWN : outage.since());
    }

    private static void flag(Set<NodeFlag> flags, NodeFlag flag, boolean applies) {
        if (applies) {
            flags.add(flag);
        }
    }

    @Override
    public List<Reservation> reservations() {
        return controller.reservations.all().stream()
                .map(one -> one.describe(controller.site.cluster(), now(), one.end(now())))
                .toList();
    }

    @Override
    public Map<String, Long> licensesInUse() {
        return controller.licenses.inUse();
    }

    @Override
    public Map<String, Long> counters() {
        return controller.counters.snapshot();
    }
}
