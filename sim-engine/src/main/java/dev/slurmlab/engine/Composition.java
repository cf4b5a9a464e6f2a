package dev.slurmlab.engine;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.site.Site;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plugins that a site's slurm.conf names. */
record Composition(
        Plugin.Select select,
        Plugin.Schedule schedule,
        Plugin.Priority priority,
        Plugin.@Nullable Preempt preempt,
        List<Plugin.JobSubmit> filters) {

    static Composition of(Site site, Catalog catalog, Warnings warnings) {
        Settings settings = site.settings();
        boolean newer = site.release().has(Release.Behaviour.CONS_TRES_AND_MULTIFACTOR_BY_DEFAULT);
        boolean preempts = !settings.text("PreemptType", "preempt/none").equalsIgnoreCase("preempt/none");
        List<Plugin.JobSubmit> filters = new ArrayList<>();
        for (Setting item : settings.options("JobSubmitPlugins").all()) {
            String name = item.key().startsWith("job_submit/") ? item.key() : "job_submit/" + item.key();
            catalog.find(Plugin.JobSubmit.class, name)
                    .ifPresentOrElse(
                            filters::add,
                            () -> warnings.warn(
                                    item.location(),
                                    "the submit filter " + name
                                            + " is not modelled, so requests are taken as they stand"));
        }
        return new Composition(
                catalog.named(
                        Plugin.Select.class, settings, "SelectType", newer ? "select/cons_tres" : "select/linear"),
                catalog.named(Plugin.Schedule.class, settings, "SchedulerType", "sched/backfill"),
                catalog.named(
                        Plugin.Priority.class,
                        settings,
                        "PriorityType",
                        newer ? "priority/multifactor" : "priority/basic"),
                preempts ? catalog.named(Plugin.Preempt.class, settings, "PreemptType", "") : null,
                filters);
    }

    List<Plugin> all() {
        return Stream.concat(Stream.of(select, schedule, priority, preempt).filter(Objects::nonNull), filters.stream())
                .toList();
    }

    /**
     * Runs some work, and names the outside plugin from whose code any exception came. Reading the stack costs nothing
     * until then, whereas guarding every call would slow the hottest loops.
     */
    <T> T blaming(Supplier<T> work) {
        try {
            return work.get();
        } catch (InputException | PluginException | UncheckedIOException e) {
            throw e;
        } catch (RuntimeException | LinkageError | StackOverflowError | AssertionError e) {
            for (StackTraceElement frame : e.getStackTrace()) {
                Optional<Plugin> culprit = culprit(frame.getClassName());
                if (culprit.isPresent()) {
                    throw new PluginException(culprit.get().name(), "threw " + e + "\n  at " + frame, e);
                }
            }
            throw e;
        }
    }

    private Optional<Plugin> culprit(String className) {
        List<Plugin> outside =
                all().stream().filter(plugin -> !Catalog.isOurs(plugin)).toList();
        // Plugins from one jar may share a package, so one that encloses the class comes first.
        return outside.stream()
                .filter(plugin -> className.equals(plugin.getClass().getName())
                        || className.startsWith(plugin.getClass().getName() + "$"))
                .findFirst()
                .or(() -> outside.stream()
                        .filter(plugin -> sharesPackage(plugin, className))
                        .findFirst());
    }

    private static boolean sharesPackage(Plugin plugin, String className) {
        String home = plugin.getClass().getPackageName();
        return home.isEmpty()
                ? !className.contains(".")
                : !home.equals(Composition.class.getPackageName()) && className.startsWith(home + ".");
    }
}
