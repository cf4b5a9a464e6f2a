package dev.slurmlab.formats.settings;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.text.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Knows whose values a simulation or a later command needs. Any other may be a password or a token, whatever its key is
 * called, and is hidden on reading. Its key stays, to be listed and warned of.
 */
public final class NeededSettings {
    public static final String HIDDEN = "hidden";

    /** Where other plugins may come later. */
    public static final NeededSettings OPEN = new NeededSettings(Set.of(), true);

    /** They decide no schedule, but commands read them. */
    private static final Set<String> READ = Set.of("JobCompType", "PluginDir", "Hidden");

    /** It matters only that they are set. */
    private static final Set<String> PROGRAMS = Set.of("SuspendProgram", "ResumeProgram");

    /** Enough to tell whether what is not modelled is in use. */
    private static final Pattern PLAIN =
            Pattern.compile("(?i)\\d{0,6}|yes|no|true|false|none|unlimited|[a-z_]+/[a-z_]+");

    private final Set<String> declared;
    private final boolean keepsUnknown;

    private NeededSettings(Set<String> declared, boolean keepsUnknown) {
        this.declared = declared;
        this.keepsUnknown = keepsUnknown;
    }

    /** Plugins need what they declare, and those of third parties may have keys of their own that they do not declare. */
    public static NeededSettings with(List<Plugin> plugins, boolean ofThirdParties) {
        return new NeededSettings(
                plugins.stream()
                        .flatMap(plugin -> plugin.options().stream())
                        .map(Spelling::fold)
                        .flatMap(option -> Stream.of(option, option.replaceFirst("\\..*", "")))
                        .collect(Collectors.toSet()),
                ofThirdParties);
    }

    /** Whether slurmlab needs the value, whatever it is. */
    public static boolean isNeeded(Catalogue.Entry entry) {
        return entry.scope().equals(Catalogue.SIM_CONF)
                || READ.contains(entry.name())
                || (!PROGRAMS.contains(entry.name())
                        && (entry.support() == Support.MODELLED || entry.support() == Support.APPROXIMATED));
    }

    public Site applyTo(Site site) {
        Cluster cluster = site.cluster();
        List<Partition> partitions = cluster.partitions().stream()
                .map(partition -> partition.toBuilder()
                        .options(map(
                                partition.options(), one -> shown(one, Catalogue.find(Catalogue.PARTITION, one.key()))))
                        .build())
                .toList();
        return site.toBuilder()
                .settings(map(site.settings(), this::global))
                .cluster(partitions.equals(cluster.partitions()) ? cluster : cluster.withPartitions(partitions))
                .build();
    }

    private Setting global(Setting setting) {
        if (keepsUnknown || !Catalogue.hasOptions(setting.key())) {
            return shown(setting, Catalogue.key(setting.key()));
        }
        // An item that is known, or has no value, is a word of Slurm's.
        String items = setting.asList().stream()
                .map(item -> {
                    String name = item.split("=", 2)[0].strip();
                    return item.contains("=")
                                    && Catalogue.find(setting.key(), name).isEmpty()
                                    && !declared.contains(Spelling.fold(setting.key() + "." + name))
                            ? name + "=" + HIDDEN
                            : item;
                })
                .collect(Collectors.joining(","));
        return new Setting(setting.key(), items, setting.location());
    }

    private Setting shown(Setting setting, Optional<Catalogue.Entry> entry) {
        boolean needed = declared.contains(Spelling.fold(setting.key()))
                || entry.map(known -> isNeeded(known)
                                || (known.support() == Support.NOT_MODELLED
                                        && PLAIN.matcher(setting.value()).matches()))
                        .orElse(keepsUnknown)
                || (keepsUnknown && setting.key().equals("PriorityParameters"));
        return needed ? setting : new Setting(setting.key(), HIDDEN, setting.location());
    }

    private static Settings map(Settings settings, UnaryOperator<Setting> change) {
        return Settings.of(settings.all().stream().map(change).toList());
    }
}
