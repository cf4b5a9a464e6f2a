package dev.slurmlab.engine.internal.loading;

import com.google.common.collect.Streams;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginKind;
import dev.slurmlab.api.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plugins that a site's slurm.conf names, each outside one behind a {@link Guard}. */
public record Composition(
        Plugin.Select select,
        Plugin.Schedule schedule,
        Plugin.Priority priority,
        Plugin.@Nullable Preempt preempt,
        List<Plugin.JobSubmit> filters,
        Hooks hooks) {

    public static Composition of(Site site, Catalog catalog, Warnings warnings) {
        Settings settings = site.settings();
        boolean newer = site.release().has(Release.Behaviour.CONS_TRES_AND_MULTIFACTOR_BY_DEFAULT);

        List<Plugin.JobSubmit> filters = new ArrayList<>();
        for (Setting item : PluginKind.JOB_SUBMIT.named(settings)) {
            String name = item.value();
            catalog.find(Plugin.JobSubmit.class, name)
                    .ifPresentOrElse(
                            filters::add,
                            () -> warnings.warn(
                                    item.location(),
                                    "the submit filter " + name
                                            + " is not modelled, so requests are taken as they stand"));
        }
        Composition plugins = new Composition(
                catalog.named(Plugin.Select.class, settings, "SelectType", site.selectType()),
                catalog.named(Plugin.Schedule.class, settings, "SchedulerType", "sched/backfill"),
                catalog.named(
                        Plugin.Priority.class,
                        settings,
                        "PriorityType",
                        newer ? "priority/multifactor" : "priority/basic"),
                site.preempts() ? catalog.named(Plugin.Preempt.class, settings, "PreemptType", "") : null,
                filters,
                Hooks.of(settings, catalog));
        warnIfUnread(PluginKind.ORDER, plugins.schedule, settings, warnings);
        if (plugins.hooks.factor().isPresent()) {
            warnIfUnread(PluginKind.FACTOR, plugins.priority, settings, warnings);
        }
        return plugins;
    }

    private static void warnIfUnread(PluginKind kind, Plugin reader, Settings settings, Warnings warnings) {
        for (Setting line : kind.named(settings)) {
            if (!reader.options().contains(kind.key())) {
                warnings.warn(line.location(), line + " has no effect, since " + reader.name() + " does not read it");
            }
        }
    }

    public List<Plugin> all() {
        return Streams.concat(
                        Stream.of(select, schedule, priority, preempt).filter(Objects::nonNull),
                        filters.stream(),
                        hooks.all())
                .toList();
    }
}
