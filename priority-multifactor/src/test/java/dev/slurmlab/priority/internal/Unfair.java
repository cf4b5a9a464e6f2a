package dev.slurmlab.priority.internal;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.site.Association;
import java.util.List;
import java.util.stream.IntStream;

/** priority/multifactor with its priorities or its shares bent. */
record Unfair(Priorities priorities, Table table) implements Plugin.Priority {
    interface Priorities {
        long of(Job job, long fair, long now);
    }

    interface Row<T> {
        T of(Association who, Share fair, long now);
    }

    /** Makes one row from the association, its fair row, all fair rows and the time. */
    interface Table {
        Share of(Association who, Share fair, List<Share> all, long now);
    }

    static Unfair priorities(Priorities priorities) {
        return new Unfair(priorities, (who, fair, all, now) -> fair);
    }

    static Unfair shares(Row<Share> row) {
        return new Unfair((job, fair, now) -> fair, (who, fair, all, now) -> row.of(who, fair, now));
    }

    static Unfair factors(Row<Double> factor) {
        return shares((who, fair, now) -> withFactor(fair, factor.of(who, fair, now)));
    }

    /** Ranks everyone by usage, whatever their account. */
    static Unfair byOwnUsageAlone() {
        return new Unfair(
                (job, fair, now) -> fair,
                (who, fair, all, now) -> withFactor(
                        fair,
                        (double) all.stream()
                                        .filter(other -> other.rawUsage() >= fair.rawUsage())
                                        .count()
                                / all.size()));
    }

    private static Share withFactor(Share row, double factor) {
        return new Share(
                row.normShares(), row.rawUsage(), row.normUsage(), row.effectiveUsage(), factor, row.levelFs());
    }

    @Override
    public String name() {
        return "priority/unfair";
    }

    @Override
    public PriorityPolicy create(PriorityContext context) {
        PriorityPolicy fair = new Multifactor(context);
        return new PriorityPolicy() {
            @Override
            public long priority(QueueEntry entry) {
                return priorities.of(entry.job(), fair.priority(entry), context.now());
            }

            @Override
            public long refresh() {
                return fair.refresh();
            }

            @Override
            public void started(Job job) {
                fair.started(job);
            }

            @Override
            public void ended(Job job) {
                fair.ended(job);
            }

            @Override
            public List<Share> shares() {
                List<Association> everyone = context.site().accounts().associations();
                List<Share> all = fair.shares();
                return IntStream.range(0, all.size())
                        .mapToObj(i -> table.of(everyone.get(i), all.get(i), all, context.now()))
                        .toList();
            }
        };
    }
}
