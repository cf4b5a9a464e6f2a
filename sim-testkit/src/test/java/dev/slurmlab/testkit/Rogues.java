package dev.slurmlab.testkit;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.plugin.Victim;
import java.util.List;
import java.util.function.Function;

/** Plugins made from one function each, most of them to be caught. */
final class Rogues {
    private Rogues() {}

    static Plugin.JobSubmit filter(SubmitFilter filter) {
        record Filter(String name, SubmitFilter filter) implements Plugin.JobSubmit {
            @Override
            public SubmitFilter create(PluginContext context) {
                return filter;
            }
        }
        return new Filter("job_submit/rogue", filter);
    }

    static Plugin.Priority priority(Function<PriorityContext, PriorityPolicy> factory) {
        record Priority(String name, Function<PriorityContext, PriorityPolicy> factory) implements Plugin.Priority {
            @Override
            public PriorityPolicy create(PriorityContext context) {
                return factory.apply(context);
            }
        }
        return new Priority("priority/rogue", factory);
    }

    static Plugin.Schedule scheduler(Function<SchedulerContext, Scheduler> factory) {
        record Schedule(String name, Function<SchedulerContext, Scheduler> factory) implements Plugin.Schedule {
            @Override
            public Scheduler create(SchedulerContext context) {
                return factory.apply(context);
            }
        }
        return new Schedule("sched/rogue", factory);
    }

    static Plugin.Preempt preempt(PreemptPolicy policy) {
        record Preempt(String name, PreemptPolicy policy) implements Plugin.Preempt {
            @Override
            public PreemptPolicy create(PluginContext context) {
                return policy;
            }
        }
        return new Preempt("preempt/rogue", policy);
    }

    /** The reference selector, but for its quick test, which denies everything. */
    static Plugin.Select pessimist() {
        record Pessimist(Fitter fitter) implements Fitter {
            @Override
            public boolean canEverRun(NodeMask candidates) {
                return fitter.canEverRun(candidates);
            }

            @Override
            public Allocation place(NodeMask candidates, List<Victim> victims) {
                return fitter.place(candidates, victims);
            }

            @Override
            public boolean mayFitNow(NodeMask candidates) {
                return false;
            }

            @Override
            public long willRun(
                    NodeMask candidates, List<Victim> victims, long trial, long giveUpAfter, Estimate answer) {
                return fitter.willRun(candidates, victims, trial, giveUpAfter, answer);
            }
        }
        record Select(String name) implements Plugin.Select {
            @Override
            public NodeSelector create(SelectContext context) {
                NodeSelector reference = new ReferenceSelector().create(context);
                return demand -> new Pessimist(reference.prepare(demand));
            }
        }
        return new Select("select/rogue");
    }
}
