package dev.slurmlab.engine;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The plugins that a site may name. */
final class Catalog {
    private final Map<String, Plugin> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Catalog(List<Plugin> given) {
        given.forEach(this::add);
        for (Plugin plugin : PluginLoader.onClassPath()) {
            // An instance that the caller configured stands in for the one that ServiceLoader makes.
            if (given.stream().noneMatch(other -> other.getClass() == plugin.getClass())) {
                add(plugin);
            }
        }
    }

    private void add(Plugin plugin) {
        if (plugin.apiVersion() > Plugin.API_VERSION) {
            throw new PluginException(
                    plugin.name(),
                    "needs plugin API " + plugin.apiVersion() + ", but this slurmlab has " + Plugin.API_VERSION
                            + "; use a newer slurmlab");
        }
        Plugin other = byName.put(plugin.name(), plugin);
        if (other != null) {
            throw new PluginException(
                    plugin.name(),
                    "is defined by both " + other.getClass().getName() + " and "
                            + plugin.getClass().getName() + "; remove or rename one");
        }
    }

    /** Whether a plugin ships with slurmlab, so that a fault in it is ours. */
    static boolean isOurs(Plugin plugin) {
        return plugin.getClass().getName().startsWith("dev.slurmlab.")
                && PluginLoader.onClassPath().stream().anyMatch(shipped -> shipped.getClass() == plugin.getClass());
    }

    List<Plugin> all() {
        return List.copyOf(byName.values());
    }

    <P extends Plugin> Optional<P> find(Class<P> type, String name) {
        return Optional.ofNullable(byName.get(name)).filter(type::isInstance).map(type::cast);
    }

    /** The plugin that a line of slurm.conf names. */
    <P extends Plugin> P named(Class<P> type, Settings settings, String key, String unset) {
        Setting line = settings.get(key).orElse(new Setting(key, unset, Location.NONE));
        return find(type, line.value())
                .orElseThrow(() -> new InputException(
                        line.location(),
                        "unknown " + key + " '" + line.value() + "'",
                        byName.values().stream()
                                .filter(type::isInstance)
                                .map(Plugin::name)
                                .collect(Collectors.joining(", ", "use one of: ", ""))));
    }
}
