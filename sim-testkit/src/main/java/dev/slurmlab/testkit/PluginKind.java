package dev.slurmlab.testkit;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import java.util.Arrays;

/** The types of plugin, with the lines of slurm.conf that name them. */
enum PluginKind {
    SELECT(Plugin.Select.class, "SelectType", "select/"),
    SCHEDULE(Plugin.Schedule.class, "SchedulerType", "sched/"),
    PRIORITY(Plugin.Priority.class, "PriorityType", "priority/"),
    PREEMPT(Plugin.Preempt.class, "PreemptType", "preempt/"),
    JOB_SUBMIT(Plugin.JobSubmit.class, "JobSubmitPlugins", "job_submit/");

    private final Class<? extends Plugin> type;
    private final String key;
    private final String prefix;

    PluginKind(Class<? extends Plugin> type, String key, String prefix) {
        this.type = type;
        this.key = key;
        this.prefix = prefix;
    }

    static PluginKind of(Plugin plugin) {
        return Arrays.stream(values())
                .filter(kind -> kind.type.isInstance(plugin))
                .findFirst()
                .orElseThrow(() -> new PluginException(plugin.name(), "implements none of the types within Plugin"));
    }

    String key() {
        return key;
    }

    String prefix() {
        return prefix;
    }

    /** What slurm.conf calls the plugin. */
    String value(Plugin plugin) {
        return this == JOB_SUBMIT ? plugin.name().replaceFirst("^" + prefix, "") : plugin.name();
    }
}
