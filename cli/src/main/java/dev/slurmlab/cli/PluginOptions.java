package dev.slurmlab.cli;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.internal.settings.SettingsReview;
import dev.slurmlab.testkit.ReferenceSelector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The option of every command that loads plugins. */
final class PluginOptions {
    @Option(names = "--plugin-dir", paramLabel = "DIR", description = "A folder of plugin jars. May be repeated.")
    List<Path> folders = new ArrayList<>();

    /** The plugins for a replay, which never trusts a stored path. */
    List<Plugin> load(Warnings warnings) {
        return load(List.of(), warnings);
    }

    /** The plugins for a new run, with those of the site's {@code PluginDir}. Warns of settings that nothing models. */
    List<Plugin> load(Site site, Warnings warnings) {
        List<Plugin> plugins = new ArrayList<>(load(foldersOf(site), warnings));
        // The cases that the testkit prints may name its selector, which is not a service.
        if (site.settings().text("SelectType", "").equalsIgnoreCase(ReferenceSelector.NAME)) {
            plugins.add(new ReferenceSelector());
        }
        SettingsReview.warn(site, plugins, warnings);
        return plugins;
    }

    static List<Path> foldersOf(Site site) {
        return Splitter.on(':')
                .omitEmptyStrings()
                .splitToStream(site.settings().text("PluginDir", ""))
                .map(Path::of)
                .toList();
    }

    private List<Plugin> load(List<Path> more, Warnings warnings) {
        for (Path folder : folders) {
            if (!Files.isDirectory(folder)) {
                throw new InputException(
                        Location.of(folder.toString()), "no such folder", "give --plugin-dir a folder of jars");
            }
        }
        return Simulation.findPlugins(
                Stream.concat(folders.stream(), more.stream()).toList(), warnings);
    }
}
