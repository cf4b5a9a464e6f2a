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
    int API_VERSION = 1;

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

    /** For {@code SelectType}. */
    interface Select extends Plugin {
        NodeSelector create(SelectContext context);
    }

    /** For {@code SchedulerType}. */
    interface Schedule extends Plugin {
        Scheduler create(SchedulerContext context);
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
}
