package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.plugin.Plugin;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles and packs plugins, as their authors would. */
final class Jars {
    private final Map<String, byte[]> entries = new TreeMap<>();

    /** Compiles source files into a folder. */
    static Path compile(Path classes, List<Path> sources) throws IOException {
        List<String> words = new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
        words.addAll(List.of("-d", Files.createDirectories(classes).toString()));
        sources.forEach(source -> words.add(source.toString()));
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int exit = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, words.toArray(String[]::new));
        assertThat(exit).as(messages.toString(StandardCharsets.UTF_8)).isZero();
        return classes;
    }

    /** Adds the files under a path within a folder of classes. */
    Jars classes(Path root, String under) throws IOException {
        try (Stream<Path> files = Files.walk(root.resolve(under))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                entries.put(root.relativize(file).toString().replace('\\', '/'), Files.readAllBytes(file));
            }
        }
        return this;
    }

    Jars plugins(String... classNames) {
        return text("META-INF/services/" + Plugin.class.getName(), String.join("\n", classNames));
    }

    Jars classPath(String library) {
        return text("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nClass-Path: " + library + "\n");
    }

    /** Marks the classes as compiled for a Java that is yet to come. */
    Jars forFutureJava() {
        entries.forEach((name, bytes) -> {
            if (name.endsWith(".class")) {
                bytes[7] = 127;
            }
        });
        return this;
    }

    private Jars text(String name, String text) {
        entries.put(name, text.getBytes(StandardCharsets.UTF_8));
        return this;
    }

    Path write(Path jar) throws IOException {
        Files.createDirectories(jar.getParent());
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return jar.toRealPath();
    }
}
