package dev.slurmlab.engine.internal.loading;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The plugins that a site may name. */
public final class Catalog {
    private final Map<String, Plugin> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The plugins that ship with slurmlab, so that a fault in them is ours. */
    private final Set<Class<?>> ours = new HashSet<>();

    private final Watchdog watchdog;

    public Catalog(List<Plugin> given, Watchdog watchdog) {
        this.watchdog = watchdog;
        given.forEach(this::add);
        for (Plugin plugin : PluginLoader.onClassPath()) {
            if (plugin.getClass().getName().startsWith("dev.slurmlab.")) {
                ours.add(plugin.getClass());
            }
            // An instance that the caller configured stands in for the one that ServiceLoader makes.
            if (given.stream().noneMatch(other -> other.getClass() == plugin.getClass())) {
                add(plugin);
            }
        }
    }

    static void checkApi(Plugin plugin) {
        if (plugin.apiVersion() > Plugin.API_VERSION) {
            throw new PluginException(
                    plugin.name(),
                    "needs plugin API " + plugin.apiVersion() + ", but this slurmlab has " + Plugin.API_VERSION
                            + "; use a newer slurmlab");
        }
    }

    private void add(Plugin plugin) {
        checkApi(plugin);
        Plugin other = byName.put(plugin.name(), plugin);
        if (other != null) {
            throw new PluginException(
                    plugin.name(),
                    "is defined by both " + origin(other) + " and " + origin(plugin) + "; remove or rename one");
        }
    }

    private static String origin(Plugin plugin) {
        Class<?> type = plugin.getClass();
        return type.getName()
                + (type.getClassLoader() instanceof PluginClassLoader loader ? " in " + loader.jar() : "");
    }

    List<Plugin> all() {
        return List.copyOf(byName.values());
    }

    <P extends Plugin> Optional<P> find(Class<P> type, String name) {
        return Optional.ofNullable(byName.get(name))
                .filter(type::isInstance)
                .map(plugin -> ours.contains(plugin.getClass())
                        ? type.cast(plugin)
                        : Guard.around(type, plugin.name(), plugin, watchdog));
    }

    /** The plugin that a line of slurm.conf names. */
    <P extends Plugin> P named(Class<P> type, Settings settings, String key, String unset) {
        return named(type, settings.get(key).orElse(new Setting(key, unset, Location.NONE)));
    }

    <P extends Plugin> P named(Class<P> type, Setting line) {
        return find(type, line.value())
                .orElseThrow(() -> new InputException(
                        line.location(), "unknown " + line.key() + " '" + line.value() + "'", choices(type)));
    }

    private String choices(Class<? extends Plugin> type) {
        String names = byName.values().stream()
                .filter(type::isInstance)
                .map(Plugin::name)
                .collect(Collectors.joining(", "));
        return names.isEmpty() ? "name the folder of its jar with --plugin-dir" : "use one of: " + names;
    }
}
