package org.example.slurmlab;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.SchedulerContext.Outcome;
import java.util.List;

/**
 * The first job that must wait is promised nodes at the earliest time, its shadow time. A later job may start if it will
 * end by then, or keeps off those nodes. As in Slurm, what is promised is whole nodes.
 */
final class Easy implements Scheduler {
    private final SchedulerContext context;
    private final int depth;
    private final NodeMask everyNode;
    private final NodeMask spareNodes;
    private long shadowTime;

    Easy(SchedulerContext context, int depth) {
        this.context = context;
        this.depth = depth;
        everyNode = NodeMask.all(context.site().cluster().size());
        spareNodes = everyNode.copy();
    }

    @Override
    public long cycle() {
        shadowTime = Times.NEVER;
        spareNodes.copyFrom(everyNode);
        List<QueueEntry> queue = context.queue();
        for (QueueEntry entry : queue.subList(0, Math.min(depth, queue.size()))) {
            Outcome outcome = Outcome.STARTED;
            // An array goes on waiting while it has more tasks.
            while (outcome == Outcome.STARTED && context.isWaiting(entry)) {
                outcome = start(entry);
            }
            if (outcome == Outcome.BUSY && shadowTime == Times.NEVER) {
                promiseNodes(entry);
            }
        }
        // The engine calls again as soon as anything changes.
        return Times.NEVER;
    }

    private Outcome start(QueueEntry entry) {
        List<QueueEntry> components = context.components(entry);
        return context.startTogether(
                components, components.stream().map(this::allowedNodes).toList());
    }

    private NodeMask allowedNodes(QueueEntry entry) {
        return context.now() + entry.timeLimit() <= shadowTime ? everyNode : spareNodes;
    }

    private void promiseNodes(QueueEntry entry) {
        NodeMask candidates = new NodeMask(everyNode.size());
        Estimate plan = new Estimate(everyNode.size());
        context.candidates(entry, context.now(), entry.timeLimit(), candidates);
        shadowTime = context.willRun(entry, candidates, context.now(), Times.NEVER, plan);
        if (shadowTime != Times.NEVER) {
            spareNodes.andNot(plan.nodes());
            context.planned(entry, shadowTime, plan.nodes());
        }
    }
}
