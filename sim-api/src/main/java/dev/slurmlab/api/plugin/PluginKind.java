package dev.slurmlab.api.plugin;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import java.util.Arrays;
import java.util.List;

/** The types of plugin, with the lines of slurm.conf that name them. More may be added. */
public enum PluginKind {
    SELECT(Plugin.Select.class, "SelectType", "select/"),
    SCHEDULE(Plugin.Schedule.class, "SchedulerType", "sched/"),
    PRIORITY(Plugin.Priority.class, "PriorityType", "priority/"),
    PREEMPT(Plugin.Preempt.class, "PreemptType", "preempt/"),
    JOB_SUBMIT(Plugin.JobSubmit.class, "JobSubmitPlugins", "job_submit/"),
    FILTER(Plugin.Filter.class, "NodeFilterPlugins", "node_filter/"),
    SCORE(Plugin.Score.class, "NodeScorePlugin", "node_score/"),
    PREDICT(Plugin.Predict.class, "PredictorPlugin", "predictor/"),
    ORDER(Plugin.Order.class, "BackfillOrderPlugin", "backfill_order/"),
    FACTOR(Plugin.Factor.class, "PrioritySiteFactorPlugin", "site_factor/"),
    LISTEN(Plugin.Listen.class, "ListenerPlugins", "listener/");

    private final Class<? extends Plugin> type;
    private final String key;
    private final String prefix;

    PluginKind(Class<? extends Plugin> type, String key, String prefix) {
        this.type = type;
        this.key = key;
        this.prefix = prefix;
    }

    public static PluginKind of(Plugin plugin) {
        return Arrays.stream(values())
                .filter(kind -> kind.type.isInstance(plugin))
                .findFirst()
                .orElseThrow(() -> new PluginException(plugin.name(), "implements none of the types within Plugin"));
    }

    public String key() {
        return key;
    }

    /** What the names of such plugins begin with. */
    public String prefix() {
        return prefix;
    }

    /** The whole name of a plugin that slurm.conf may give without its prefix. */
    public String complete(String name) {
        return name.contains("/") ? name : prefix + name;
    }

    /** The plugins that the line names, each as a setting whose value is the whole name. {@code none} names none. */
    public List<Setting> named(Settings settings) {
        return settings.get(key).stream()
                .flatMap(line -> line.asList().stream().map(name -> new Setting(key, complete(name), line.location())))
                .filter(item -> !item.value().equalsIgnoreCase(prefix + "none"))
                .toList();
    }
}
