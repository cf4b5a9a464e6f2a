package dev.slurmlab.engine.internal.loading;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds plugins on the class path and in folders of jars. */
public final class PluginLoader {
    private PluginLoader() {}

    static List<Plugin> onClassPath() {
        try {
            return ServiceLoader.load(Plugin.class, Plugin.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new PluginException("on the class path", "cannot be loaded: " + e.getMessage(), e);
        }
    }

    public static List<Plugin> load(List<Path> folders, Warnings warnings) {
        List<Plugin> plugins = new ArrayList<>(onClassPath());
        List<PluginJar> jars = jarsIn(folders).stream().map(PluginJar::open).toList();
        for (PluginJar jar : jars) {
            Location place = Location.of(jar.path().toString());
            List<Plugin> found = jar.listsPlugins() ? jar.load() : List.of();
            if (!found.isEmpty()) {
                warnings.notice(place, describe(found, jar.libraries()));
                plugins.addAll(found);
            } else if (jars.stream().noneMatch(other -> other.libraries().contains(jar.path()))) {
                warnings.warn(place, "not loaded, because it lists no plugin in " + PluginJar.SERVICES);
            }
        }
        return new Catalog(plugins, new Watchdog(Settings.of())).all();
    }

    private static String describe(List<Plugin> found, List<Path> libraries) {
        String names = found.stream().map(Plugin::name).collect(Collectors.joining(", ", "loaded ", ""));
        return libraries.isEmpty()
                ? names
                : libraries.stream().map(Path::toString).collect(Collectors.joining(", ", names + ", with ", ""));
    }

    private static Set<Path> jarsIn(List<Path> folders) {
        Set<Path> jars = new LinkedHashSet<>();
        for (Path folder : folders) {
            if (Files.isDirectory(folder)) {
                try (Stream<Path> files = Files.list(folder)) {
                    for (Path jar :
                            files.filter(PluginLoader::holdsClasses).sorted().toList()) {
                        jars.add(jar.toRealPath());
                    }
                } catch (IOException e) {
                    throw new InputException(
                            Location.of(folder.toString()), "cannot be listed: " + e, "check its permissions");
                }
            }
        }
        return jars;
    }

    // A build leaves a sources jar beside the real one, with the same list of plugins.
    private static boolean holdsClasses(Path file) {
        String name = file.toString();
        return name.endsWith(".jar") && !name.endsWith("-sources.jar") && !name.endsWith("-javadoc.jar");
    }
}
