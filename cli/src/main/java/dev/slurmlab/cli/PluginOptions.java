package dev.slurmlab.cli;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.settings.NeededSettings;
import dev.slurmlab.formats.settings.SettingsReview;
import dev.slurmlab.formats.text.ShellWords;
import dev.slurmlab.testkit.ReferenceSelector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of every command that loads plugins. A jar is loaded only if the user asks, never because a file names it. */
final class PluginOptions {
    private static final String VARIABLE = "SLURMLAB_PLUGIN_DIR";

    @Option(
            names = "--plugin-dir",
            paramLabel = "DIR",
            description = "A folder of plugin jars, beside those of " + VARIABLE + ". May be repeated.")
    List<Path> given = new ArrayList<>();

    /** From a program that embeds slurmlab. */
    List<Plugin> brought = List.of();

    private @Nullable List<Plugin> loaded;

    /** The folders that the user has named, here or in the environment. */
    List<Path> folders() {
        Stream<Path> inherited = paths(Objects.requireNonNullElse(System.getenv(VARIABLE), ""));
        return Stream.concat(given.stream(), inherited).toList();
    }

    List<Plugin> load(Warnings warnings) {
        if (loaded == null) {
            for (Path folder : folders()) {
                if (!Files.isDirectory(folder)) {
                    throw new InputException(
                            Location.of(folder.toString()),
                            "no such folder",
                            "give " + (given.contains(folder) ? "--plugin-dir" : VARIABLE) + " a folder of jars");
                }
            }
            loaded = Stream.concat(Simulation.findPlugins(folders(), warnings).stream(), brought.stream())
                    .toList();
        }
        return loaded;
    }

    /** Which settings are needed beside those that slurmlab itself reads. */
    NeededSettings needs(Warnings warnings) {
        return NeededSettings.with(load(warnings), !folders().isEmpty() || !brought.isEmpty());
    }

    /** The plugins for a new run. Warns of settings that nothing models, and of jars that the site names. */
    List<Plugin> load(Site site, Warnings warnings) {
        List<Plugin> plugins = new ArrayList<>(load(warnings));
        site.settings().get("PluginDir").ifPresent(list -> warnOfJars(list, warnings));
        // The cases that the testkit prints may name its selector, which is not a service.
        if (site.settings().text("SelectType", "").equalsIgnoreCase(ReferenceSelector.NAME)) {
            plugins.add(new ReferenceSelector());
        }
        SettingsReview.warn(site, plugins, warnings);
        return plugins;
    }

    private void warnOfJars(Setting list, Warnings warnings) {
        List<Path> asked = folders().stream().map(Subcommand::whole).toList();
        paths(list.value())
                .filter(folder -> !asked.contains(Subcommand.whole(folder)) && holdsJars(folder))
                .forEach(folder -> warnings.warn(
                        list.location(),
                        "PluginDir holds jars, which are programs and are not loaded unasked; if you trust them, add --plugin-dir "
                                + quoted(folder)));
    }

    private static boolean holdsJars(Path folder) {
        String[] jars = folder.toFile().list((parent, name) -> name.endsWith(".jar"));
        return jars != null && jars.length > 0;
    }

    private static String quoted(Path folder) {
        StringBuilder word = new StringBuilder();
        ShellWords.quote(folder.toString(), word);
        return word.toString();
    }

    private static Stream<Path> paths(String list) {
        return Splitter.on(':').omitEmptyStrings().splitToStream(list).map(Path::of);
    }
}
