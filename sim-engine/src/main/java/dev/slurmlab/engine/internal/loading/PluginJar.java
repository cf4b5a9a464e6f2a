package dev.slurmlab.engine.internal.loading;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.PluginKind;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * A jar in a plugin folder.
 *
 * @param libraries the files that its manifest's {@code Class-Path} names, as far as they exist
 */
record PluginJar(Path path, boolean listsPlugins, List<Path> libraries) {
    static final String SERVICES = "META-INF/services/" + Plugin.class.getName();
    static final String MISMATCH =
            "\n  build it against this slurmlab's sim-api, and put its libraries in its jar or its manifest's Class-Path";

    // A class loader would pass over a broken jar in silence.
    static PluginJar open(Path path) {
        try (JarFile jar = new JarFile(path.toFile())) {
            return new PluginJar(path, jar.getEntry(SERVICES) != null, libraries(path, jar.getManifest()));
        } catch (IOException | IllegalArgumentException e) {
            throw new PluginException(
                    path.toString(), "cannot be read as a jar: " + e.getMessage() + "\n  replace or remove it", e);
        }
    }

    private static List<Path> libraries(Path path, @Nullable Manifest manifest) throws IOException {
        String list = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
        List<Path> libraries = new ArrayList<>();
        for (String item : Splitter.on(' ').omitEmptyStrings().split(Objects.toString(list, ""))) {
            URI address = path.toUri().resolve(item);
            if ("file".equals(address.getScheme()) && Files.exists(Path.of(address))) {
                libraries.add(Path.of(address).toRealPath());
            }
        }
        return libraries;
    }

    /** Makes its plugins, in a class loader of their own. */
    List<Plugin> load() {
        try {
            return ServiceLoader.load(Plugin.class, new PluginClassLoader(path)).stream()
                    .map(provider -> examined(provider.get()))
                    .toList();
        } catch (IOException | ServiceConfigurationError | LinkageError e) {
            Throwable cause = Throwables.getRootCause(e);
            String problem = cause.equals(e) ? e.getMessage() : e.getMessage() + " (" + cause + ")";
            throw new PluginException(path.toString(), "cannot be loaded: " + problem + remedy(cause), e);
        }
    }

    private static String remedy(Throwable cause) {
        if (cause instanceof UnsupportedClassVersionError) {
            return "\n  compile it with --release 17, or run slurmlab on a newer Java";
        }
        return cause instanceof ClassNotFoundException || cause instanceof LinkageError
                ? MISMATCH
                : "\n  " + SERVICES + " must list public classes whose public constructors take nothing and succeed";
    }

    /** Asks once what every command asks, so that a fault there names the plugin. */
    private Plugin examined(Plugin plugin) {
        Watchdog unwatched = new Watchdog(Settings.of());
        Plugin guarded = Guard.around(Plugin.class, plugin.getClass().getName() + " in " + path, plugin, unwatched);
        guarded = Guard.around(Plugin.class, guarded.name(), plugin, unwatched);
        Catalog.checkApi(guarded);
        guarded.description();
        guarded.options();
        PluginKind.of(plugin);
        return plugin;
    }
}
