package org.example.slurmlab;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.SchedulerContext.Outcome;
import java.util.Collections;
import java.util.List;

/**
 * Jobs start in order until one must wait. That one, the top job, is promised the earliest start there is: its shadow
 * time. A later job may start if it will end by then, or leaves the top job enough nodes.
 */
final class Easy implements Scheduler {
    private final SchedulerContext context;
    private final int depth;
    private final int size;

    Easy(SchedulerContext context, int depth) {
        this.context = context;
        this.depth = depth;
        size = context.site().cluster().size();
    }

    @Override
    public long cycle() {
        List<QueueEntry> queue = context.queue();
        queue = queue.subList(0, Math.min(depth, queue.size()));
        for (int place = 0; place < queue.size(); place++) {
            QueueEntry entry = queue.get(place);
            Outcome outcome = Outcome.STARTED;
            // An array goes on waiting while it has more tasks.
            while (outcome == Outcome.STARTED && context.isWaiting(entry)) {
                outcome = start(entry, context.upNodes());
            }
            Promise promise = outcome == Outcome.BUSY ? new Promise(entry) : null;
            if (promise != null && promise.shadowTime != Times.NEVER) {
                context.planned(entry, promise.shadowTime, promise.plan.nodes());
                context.backfillOrder(queue.subList(place + 1, queue.size())).forEach(promise::backfill);
                break;
            }
        }
        // The engine calls again as soon as anything changes.
        return Times.NEVER;
    }

    private Outcome start(QueueEntry entry, NodeMask allowed) {
        List<QueueEntry> components = context.components(entry);
        return context.startTogether(components, Collections.nCopies(components.size(), allowed));
    }

    private NodeMask candidates(QueueEntry entry) {
        NodeMask nodes = new NodeMask(size);
        context.candidates(entry, context.now(), entry.timeLimit(), nodes);
        return nodes;
    }

    private final class Promise {
        final QueueEntry top;
        final long shadowTime;
        Estimate plan = new Estimate(size);

        Promise(QueueEntry top) {
            this.top = top;
            shadowTime = context.willRun(top, candidates(top), context.now(), Times.NEVER, plan);
        }

        void backfill(QueueEntry entry) {
            boolean started = true;
            while (started && context.isWaiting(entry) && context.mayFitNow(entry, entry.possibleNodes())) {
                boolean endsInTime = context.components(entry).stream()
                        .allMatch(part -> context.now() + planned(part) <= shadowTime);
                started = endsInTime
                        ? start(entry, context.upNodes()) == Outcome.STARTED
                        : startOnSpareNodes(entry) || (planAround(entry) && startOnSpareNodes(entry));
            }
        }

        /** A job with --time-min is started with its whole limit here, so it must be planned with that. */
        private long planned(QueueEntry entry) {
            return entry.shortestLimit() < entry.timeLimit() ? entry.timeLimit() : entry.plannedTime();
        }

        private boolean startOnSpareNodes(QueueEntry entry) {
            NodeMask spare = context.upNodes().copy();
            spare.andNot(plan.nodes());
            return start(entry, spare) == Outcome.STARTED;
        }

        /** Moves the top job off the nodes that the entry could have now, if that keeps the shadow time. */
        private boolean planAround(QueueEntry entry) {
            long now = context.now();
            Estimate wanted = new Estimate(size);
            if (context.willRun(entry, candidates(entry), now, now, wanted) > now) {
                return false;
            }
            NodeMask left = candidates(top);
            left.andNot(wanted.nodes());
            Estimate moved = new Estimate(size);
            if (context.willRun(top, left, now, shadowTime, moved) > shadowTime) {
                return false;
            }
            plan = moved;
            return true;
        }
    }
}
