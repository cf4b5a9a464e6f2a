package dev.slurmlab.api.plugin;

import java.util.ServiceLoader;
import java.util.Set;

/**
 * A factory that a line of slurm.conf can name. {@link ServiceLoader} finds it: list its class in
 * {@code META-INF/services/dev.slurmlab.api.plugin.Plugin}, and give it a public constructor without parameters.
 *
 * <p>Implement one of the nested types. One factory serves many runs, perhaps at once, so state belongs in what it creates.
 */
public interface Plugin {
    /** The version of this API. The compiler copies it into a plugin that returns it from {@link #apiVersion}. */
    int API_VERSION = 2;

    /** The name in slurm.conf, such as {@code sched/backfill}. */
    String name();

    /** One line for {@code slurmlab plugins}. */
    default String description() {
        return "";
    }

    /**
     * The settings that it reads, so that they count as modelled: a key such as {@code PriorityMaxAge}, or an item of a
     * list such as {@code SchedulerParameters.bf_window}.
     */
    default Set<String> options() {
        return Set.of();
    }

    /** The oldest API that it runs on. Return {@link #API_VERSION}, and an older slurmlab refuses it by name. */
    default int apiVersion() {
        return 1;
    }

    /**
     * The properties of the testkit that it keeps, by their names in {@code slurmlab fairness}, such as {@code
     * top_job_is_not_delayed}. Its contract suite then checks them.
     */
    default Set<String> promises() {
        return Set.of();
    }

    /** For {@code SelectType}. */
    interface Select extends Plugin {
        NodeSelector create(SelectContext context);
    }

    /** For {@code SchedulerType}. */
    interface Schedule extends Plugin {
        Scheduler create(SchedulerContext context);

        /** Whether nothing starts unless the scheduler starts it. If not, Slurm's main pass goes before each cycle. */
        default boolean decidesEveryStart() {
            return false;
        }
    }

    /** For {@code PriorityType}. */
    interface Priority extends Plugin {
        PriorityPolicy create(PriorityContext context);
    }

    /** For {@code PreemptType}. */
    interface Preempt extends Plugin {
        PreemptPolicy create(PluginContext context);
    }

    /** For {@code JobSubmitPlugins}, which lists {@code job_submit/name} as {@code name}. */
    interface JobSubmit extends Plugin {
        SubmitFilter create(PluginContext context);
    }

    /** For {@code NodeFilterPlugins}, a list. */
    interface Filter extends Plugin {
        NodeFilter create(PluginContext context);
    }

    /** For {@code NodeScorePlugin}. */
    interface Score extends Plugin {
        NodeScore create(PluginContext context);
    }

    /** For {@code PredictorPlugin}. */
    interface Predict extends Plugin {
        RunTimePredictor create(PluginContext context);
    }

    /** For {@code BackfillOrderPlugin}. */
    interface Order extends Plugin {
        BackfillOrder create(PluginContext context);
    }

    /** For {@code PrioritySiteFactorPlugin}. */
    interface Factor extends Plugin {
        SiteFactor create(PluginContext context);
    }

    /** For {@code ListenerPlugins}, a list. */
    interface Listen extends Plugin {
        Gauge create(PluginContext context);
    }
}
