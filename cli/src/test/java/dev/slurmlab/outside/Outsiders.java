package dev.slurmlab.outside;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.plugin.SubmitFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;

/** Plugins for tests to pack into jars. Their faults lie in one shared method, so no stack trace tells them apart. */
public final class Outsiders {
    private Outsiders() {}

    /** Throws if slurm.conf has {@code Fault=place}. */
    private static void pass(PluginContext context, String place) {
        if (isAt(context, place)) {
            throw new IllegalStateException("fault at " + place);
        }
    }

    private static boolean isAt(PluginContext context, String place) {
        return context.site().settings().text("Fault", "").equals(place);
    }

    /** Reads the setting that says where to fail. */
    public abstract static class Named implements Plugin {
        private final String name;

        Named(String name) {
            this.name = name;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public Set<String> options() {
            return Set.of("Fault");
        }
    }

    public static final class Select extends Named implements Plugin.Select {
        public Select() {
            super("select/outside");
        }

        @Override
        public NodeSelector create(SelectContext context) {
            return prepared -> context.fitter(prepared, (demand, candidates, free) -> {
                pass(context, "place");
                int node = candidates.next(0);
                if (node < 0 || free.jobs(node) > 0) {
                    return null;
                }
                return Allocation.on(NodeMask.of(candidates.size(), node))
                        .cpus(0, free.freeCpus(node) + (isAt(context, "overbook") ? 1 : 0))
                        .build();
            });
        }
    }

    public static final class Schedule extends Named implements Plugin.Schedule {
        public Schedule() {
            super("sched/outside");
        }

        @Override
        public Scheduler create(SchedulerContext context) {
            pass(context, "create");
            return () -> {
                pass(context, "cycle");
                if (isAt(context, "io")) {
                    throw new UncheckedIOException(new IOException("no model file"));
                }
                return isAt(context, "stall") ? context.now() : Times.NEVER;
            };
        }
    }

    public static final class Priority extends Named implements Plugin.Priority {
        public Priority() {
            super("priority/outside");
        }

        @Override
        public PriorityPolicy create(PriorityContext context) {
            return new PriorityPolicy() {
                @Override
                public long priority(QueueEntry entry) {
                    pass(context, "priority");
                    return 1;
                }

                @Override
                public long refresh() {
                    return isAt(context, "refresh") ? context.now() : Times.NEVER;
                }
            };
        }
    }

    public static final class Preempt extends Named implements Plugin.Preempt {
        public Preempt() {
            super("preempt/outside");
        }

        @Override
        public PreemptPolicy create(PluginContext context) {
            return new PreemptPolicy() {
                @Override
                public boolean mayPreempt(QueueEntry preemptor, QueueEntry victim) {
                    pass(context, "preempt");
                    return false;
                }

                @Override
                public PreemptMode mode(QueueEntry victim) {
                    return PreemptMode.CANCEL;
                }
            };
        }
    }

    /** A filter that fails at its own name. */
    public abstract static class Filter extends Named implements Plugin.JobSubmit {
        Filter(String name) {
            super(name);
        }

        @Override
        public SubmitFilter create(PluginContext context) {
            return request -> {
                pass(context, name());
                return isAt(context, "null") ? null : request;
            };
        }
    }

    public static final class First extends Filter {
        public First() {
            super("job_submit/first");
        }
    }

    public static final class Second extends Filter {
        public Second() {
            super("job_submit/second");
        }
    }

    public static final class Impostor extends Filter {
        public Impostor() {
            super("sched/backfill");
        }
    }

    public static final class Newer extends Filter {
        public Newer() {
            super("job_submit/newer");
        }

        @Override
        public int apiVersion() {
            return API_VERSION + 1;
        }
    }

    public static final class Undescribed extends Filter {
        public Undescribed() {
            super("job_submit/undescribed");
        }

        @Override
        public String description() {
            throw new UnsupportedOperationException();
        }
    }
}
