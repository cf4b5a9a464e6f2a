package dev.slurmlab.engine.internal.loading;

import dev.slurmlab.api.plugin.Plugin;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Sees one jar and its libraries, and of the host only the JDK, sim-api and JSpecify. */
final class PluginClassLoader extends URLClassLoader {
    static {
        // The runs of a sweep load classes from several threads.
        registerAsParallelCapable();
    }

    private final Path jar;

    PluginClassLoader(Path jar) throws MalformedURLException {
        super(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
        this.jar = jar;
    }

    Path jar() {
        return jar;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        boolean shared = name.startsWith("dev.slurmlab.api.") || name.startsWith("org.jspecify.");
        return shared ? Class.forName(name, false, Plugin.class.getClassLoader()) : super.loadClass(name, resolve);
    }
}
