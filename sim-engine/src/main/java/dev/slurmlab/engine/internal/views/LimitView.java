package dev.slurmlab.engine.internal.views;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.engine.internal.accounts.AssociationTree;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.running.Charges;
import dev.slurmlab.engine.internal.terms.LimitCheck;
import dev.slurmlab.engine.internal.terms.LimitUsage;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Which limits hold a job, and who fills them. */
public record LimitView(AssociationTree associations, NodeTable nodeTable, LimitKeeper limits, Charges charges) {

    List<Job> limitHolders(Job job) {
        LiveJob waiting = (LiveJob) job;
        Stream<LiveJob> running = nodeTable.running().stream();
        if (waiting.reason.equals(PendingReasons.LICENSES)) {
            return running.filter(other -> !Collections.disjoint(other.licenses.keySet(), waiting.licenses.keySet()))
                    .map(Job.class::cast)
                    .toList();
        }
        List<LimitUsage> counters = waiting.entries.stream()
                .flatMap(entry -> Stream.of(entry.rules.beforeSelection, entry.rules.afterSelection))
                .flatMap(Arrays::stream)
                .filter(check -> check.reason().equals(waiting.reason) && limits.sharesCounter(check, waiting.entry()))
                .map(LimitCheck::usage)
                .toList();
        return running.filter(other -> !Collections.disjoint(other.entry().rules.counters, counters))
                .map(Job.class::cast)
                .toList();
    }

    Optional<ClusterState.LimitInTheWay> limitInTheWay(Job job) {
        LiveJob waiting = (LiveJob) job;
        if (waiting.entries.stream().anyMatch(entry -> failingLimit(entry).isEmpty())) {
            return Optional.empty();
        }
        LimitCheck check = failingLimit(waiting.entry()).orElseThrow();
        boolean shared = limits.sharesCounter(check, waiting.entry());
        List<Job> holders = nodeTable.running().stream()
                .filter(other -> shared && other.entry().rules.counters.contains(check.usage()))
                .map(Job.class::cast)
                .toList();
        String limit =
                check.limit().slurmName() + (check.tres().isEmpty() ? "" : " " + check.tres()) + "=" + check.value();
        return Optional.of(new ClusterState.LimitInTheWay(check.reason(), limit, holders));
    }

    private Optional<LimitCheck> failingLimit(Entry entry) {
        long shortest = entry.job.request.timeMin() > 0 ? entry.job.request.timeMin() : entry.timeLimit();
        return Optional.ofNullable(limits.beforeSelection(entry, shortest))
                .or(() -> Optional.ofNullable(limits.anyPlacement(entry, shortest)))
                .or(() -> Optional.ofNullable(limits.afterSelection(entry, shortest, charges.unplaced(entry), null))
                        .filter(LimitCheck::countsDistinctNodes));
    }

    Tres committedMinutes(int association) {
        Map<String, Long> seconds = new TreeMap<>();
        for (LiveJob job : nodeTable.running()) {
            if (associations.lineage(job.association()).contains(association)) {
                long left = limits.committedSeconds(job.run());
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
}
