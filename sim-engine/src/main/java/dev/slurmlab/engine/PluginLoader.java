package dev.slurmlab.engine;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds plugins on the class path and in folders of jars. */
final class PluginLoader {
    private PluginLoader() {}

    static List<Plugin> onClassPath() {
        return instantiate(Plugin.class.getClassLoader(), "on the class path", provider -> true);
    }

    static List<Plugin> load(List<Path> folders, Warnings warnings) {
        List<Plugin> plugins = new ArrayList<>(onClassPath());
        for (Path jar : jarsIn(folders)) {
            ClassLoader loader = loaderFor(jar);
            List<Plugin> found = instantiate(loader, jar.toString(), type -> type.getClassLoader() == loader);
            if (!found.isEmpty()) {
                String names = found.stream().map(Plugin::name).collect(Collectors.joining(", "));
                warnings.warn(Location.of(jar.toString()), "loaded " + names);
            }
            plugins.addAll(found);
        }
        return new Catalog(plugins).all();
    }

    private static Set<Path> jarsIn(List<Path> folders) {
        Set<Path> jars = new LinkedHashSet<>();
        for (Path folder : folders) {
            if (Files.isDirectory(folder)) {
                try (Stream<Path> files = Files.list(folder.toRealPath())) {
                    files.filter(file -> file.toString().endsWith(".jar"))
                            .sorted()
                            .forEach(jars::add);
                } catch (IOException e) {
                    throw new InputException(
                            Location.of(folder.toString()), "cannot be listed: " + e, "check its permissions");
                }
            }
        }
        return jars;
    }

    private static ClassLoader loaderFor(Path jar) {
        try {
            return new URLClassLoader(new URL[] {jar.toUri().toURL()}, Plugin.class.getClassLoader());
        } catch (IOException e) {
            throw new PluginException(jar.toString(), "cannot be opened", e);
        }
    }

    private static List<Plugin> instantiate(ClassLoader loader, String source, Predicate<Class<?>> wanted) {
        try {
            return ServiceLoader.load(Plugin.class, loader).stream()
                    .filter(provider -> wanted.test(provider.type()))
                    .map(ServiceLoader.Provider::get)
                    .toList();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new PluginException(source, "cannot be loaded: " + e.getMessage(), e);
        }
    }
}
