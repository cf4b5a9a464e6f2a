package dev.slurmlab.engine.internal.builtin;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import java.util.List;

/** sched/builtin: the main pass alone. */
public final class BuiltinScheduler implements Plugin.Schedule {
    @Override
    public String name() {
        return "sched/builtin";
    }

    @Override
    public String description() {
        return "Strict priority order: the main scheduling pass alone";
    }

    @Override
    public Scheduler create(SchedulerContext context) {
        return new Estimator(context);
    }

    /** Starts nothing. Its estimates are coarse: a job that needs nodes promised to others waits for the last of them. */
    private record Estimator(SchedulerContext context) implements Scheduler {
        private static final int DEPTH = 50;

        @Override
        public long cycle() {
            return Times.NEVER;
        }

        @Override
        public void estimate(List<QueueEntry> queue) {
            int size = context.upNodes().size();
            NodeMask candidates = new NodeMask(size);
            NodeMask promised = new NodeMask(size);
            Estimate placement = new Estimate(size);
            long lastEnd = context.now();
            for (QueueEntry entry :
                    queue.stream().filter(context::isWaiting).limit(DEPTH).toList()) {
                long limit = Math.min(entry.timeLimit(), Durations.YEAR);
                context.candidates(entry, context.now(), limit, candidates);
                long start = context.willRun(entry, candidates, context.now(), Times.NEVER, placement);
                if (start >= 0 && start < Times.NEVER) {
                    start = Math.max(start, promised.intersects(placement.nodes()) ? lastEnd : context.now());
                    promised.or(placement.nodes());
                    lastEnd = start + limit;
                    // squeue shows no SchedNodes under this scheduler.
                    context.planned(entry, start, new NodeMask(size));
                }
            }
        }
    }
}
