package dev.slurmlab.formats.settings;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginKind;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Holds a site's settings against the catalogue and against what its plugins say that they read. */
public final class SettingsReview {
    private static final String SUBMIT_PLUGINS = "JobSubmitPlugins";
    private static final Pattern OFF = Pattern.compile("(?i)0|no|false|none|.*/none");
    private static final Pattern POWER_SAVING =
            Pattern.compile("(?:PartitionName\\.[^.]*\\.)?(?:(?:Suspend|Resume)[A-Z].*|PowerDownOnIdle)");
    private static final int MAX_SUGGESTIONS = 100;

    /** Slurm passes over an unknown item in any other list. */
    private static final Set<String> CHECKED_SCOPES =
            Set.of("", Catalogue.PARTITION, "SelectTypeParameters", "PreemptMode", "TopologyPlugin");

    private final Site site;
    private final List<Plugin> plugins;
    private final Map<String, Plugin> readers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Finding> findings = new ArrayList<>();
    private int suggestions;

    private SettingsReview(Site site, List<Plugin> plugins) {
        this.site = site;
        this.plugins = plugins;
        // A plugin in use comes last, and so has the last word.
        plugins.stream()
                .sorted(Comparator.comparing(this::isNamed))
                .forEach(plugin -> plugin.options().forEach(option -> readers.put(option, plugin)));
    }

    /** Every global setting, list option and partition option, in written order. */
    public static List<Finding> of(Site site, List<Plugin> plugins) {
        SettingsReview review = new SettingsReview(site, plugins);
        site.settings().all().forEach(review::addGlobal);
        for (Partition partition : site.cluster().partitions()) {
            partition
                    .options()
                    .all()
                    .forEach(option -> review.add(
                            Catalogue.PARTITION, Catalogue.PARTITION + "." + partition.name() + ".", option));
        }
        return review.findings;
    }

    /** Names each setting that changes scheduling and is not modelled, and each that is unknown. */
    public static void warn(Site site, List<Plugin> plugins, Warnings warnings) {
        Map<String, List<Finding>> alike = new LinkedHashMap<>();
        for (Finding finding : of(site, plugins)) {
            if (finding.support() == Support.NOT_MODELLED || finding.support() == Support.UNKNOWN) {
                alike.computeIfAbsent(
                                finding.name().replaceFirst("^PartitionName\\..*\\.", "."), name -> new ArrayList<>())
                        .add(finding);
            }
        }
        for (List<Finding> same : alike.values()) {
            Finding first = same.get(0);
            warnings.warn(
                    first.location(), warning(first) + (same.size() > 1 ? " (in " + same.size() + " partitions)" : ""));
        }
    }

    /** The engine names a missing filter too, and the command line prints the same words only once. */
    private static String warning(Finding finding) {
        String prefix = SUBMIT_PLUGINS + ".";
        if (!finding.name().startsWith(prefix)) {
            return finding.message();
        }
        String filter = finding.name().substring(prefix.length()).replaceFirst("^job_submit/", "");
        return "the submit filter job_submit/" + filter + " is not modelled, so requests are taken as they stand";
    }

    private boolean isNamed(Plugin plugin) {
        return PluginKind.of(plugin).named(site.settings()).stream()
                .anyMatch(line -> line.value().equalsIgnoreCase(plugin.name()));
    }

    private static boolean isFilter(Plugin plugin, Setting listed) {
        return plugin.name().equalsIgnoreCase(listed.key())
                || plugin.name().equalsIgnoreCase("job_submit/" + listed.key());
    }

    private void addGlobal(Setting setting) {
        String key = setting.key();
        if (key.equals(SUBMIT_PLUGINS)) {
            site.settings().options(key).all().forEach(this::addFilter);
        } else if (key.equals(PluginKind.FACTOR.key())) {
            addSiteFactor(setting);
        } else if (Catalogue.hasOptions(key)
                || readers.keySet().stream()
                        .anyMatch(path -> Spelling.fold(path).startsWith(Spelling.fold(key) + "."))) {
            site.settings().options(key).all().forEach(option -> add(key, key + ".", option));
        } else {
            add("", "", setting);
        }
    }

    private void addFilter(Setting listed) {
        boolean present = plugins.stream().anyMatch(plugin -> isFilter(plugin, listed));
        String note =
                "requests are taken as they stand; a history already shows what the filter did, and SubmitRules can imitate it";
        if (present && listed.key().endsWith("lua") && site.scripts().isEmpty()) {
            // The plugin warns of this itself.
            findings.add(new Finding(
                    SUBMIT_PLUGINS + "." + listed.key(),
                    "",
                    Support.APPROXIMATED,
                    "there is no " + Site.SUBMIT_SCRIPT
                            + " beside the configuration, so requests are taken as they stand",
                    listed.location()));
            return;
        }
        findings.add(new Finding(
                SUBMIT_PLUGINS + "." + listed.key(),
                "",
                present ? Support.MODELLED : Support.NOT_MODELLED,
                present ? "" : note,
                listed.location()));
    }

    private void addSiteFactor(Setting setting) {
        boolean present = PluginKind.FACTOR.named(site.settings()).isEmpty()
                || plugins.stream().anyMatch(plugin -> plugin instanceof Plugin.Factor && isNamed(plugin));
        if (!present && setting.location().source().startsWith("--")) {
            throw setting.invalid("names no plugin", "name the folder of its jar with --plugin-dir");
        }
        findings.add(new Finding(
                setting.key(),
                setting.value(),
                present ? Support.MODELLED : Support.NOT_MODELLED,
                present ? "" : "no jar of --plugin-dir has a plugin of that name, so the site factor is 0",
                setting.location()));
    }

    /** {@code scope} is empty for a global key. */
    private void add(String scope, String prefix, Setting setting) {
        String name = prefix + setting.key();
        Optional<Catalogue.Entry> entry =
                scope.isEmpty() ? Catalogue.key(setting.key()) : Catalogue.find(scope, setting.key());
        Support support = entry.map(Catalogue.Entry::support).orElse(Support.UNKNOWN);
        String note = entry.map(Catalogue.Entry::note).orElse("");
        Plugin reader = readers.get(scope.isEmpty() ? setting.key() : scope + "." + setting.key());
        boolean followed = support == Support.MODELLED || support == Support.APPROXIMATED;
        if (reader != null && !followed && (support == Support.UNKNOWN || isNamed(reader))) {
            support = isNamed(reader) ? Support.MODELLED : Support.NO_EFFECT;
            note = "read by " + reader.name() + (isNamed(reader) ? "" : ", which is not in use");
        } else if (support == Support.UNKNOWN && Catalogue.key(scope).isPresent() && !Catalogue.hasOptions(scope)) {
            support = Support.NO_EFFECT;
        } else if (support == Support.UNKNOWN) {
            note = suggestion(scope, setting);
        } else if (support != Support.MODELLED && support != Support.NO_EFFECT && isOff(name, setting)) {
            support = Support.NO_EFFECT;
            note = Finding.TURNED_OFF;
        }
        findings.add(new Finding(name, setting.value(), support, note, setting.location()));
    }

    private boolean isOff(String name, Setting setting) {
        boolean unlimited = setting.value().equalsIgnoreCase("UNLIMITED")
                || setting.toString().equals("MaxTasksPerNode=512");
        return unlimited
                || OFF.matcher(setting.value()).matches()
                || (POWER_SAVING.matcher(name).matches() && !savesPower());
    }

    private boolean savesPower() {
        return site.settings().has("SuspendProgram") || site.settings().has("SuspendTime");
    }

    private String suggestion(String scope, Setting setting) {
        boolean attribute = scope.isEmpty() || scope.equals(Catalogue.PARTITION);
        String advice = ++suggestions > MAX_SUGGESTIONS ? "" : nearest(scope, setting.key());
        String remedy = advice.isEmpty() ? "docs/settings.md lists what is known" : advice;
        if (attribute && setting.location().source().equals("--set")) {
            throw new InputException(setting.location(), "unknown setting '" + setting.key() + "'", remedy);
        }
        if (CHECKED_SCOPES.contains(scope) && !advice.isEmpty()) {
            Slips.refuse(scope, setting, advice);
        }
        return remedy;
    }

    private String nearest(String scope, String name) {
        List<String> known = new ArrayList<>(scope.isEmpty() ? Catalogue.keys() : Catalogue.names(scope));
        String prefix = scope.isEmpty() ? "" : scope + ".";
        readers.keySet().stream()
                .filter(path -> path.startsWith(prefix))
                .forEach(path -> known.add(path.substring(prefix.length())));
        if (scope.isEmpty()) {
            known.addAll(Catalogue.RECORDS);
        }
        return Spelling.nearest(name, known)
                .map(match -> "did you mean " + match + "?")
                .or(() -> Catalogue.entries().stream()
                        .filter(entry -> entry.name().equalsIgnoreCase(name))
                        .map(entry -> "it belongs in " + entry.scope())
                        .findFirst())
                .orElse("");
    }
}
