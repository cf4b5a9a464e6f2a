package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.analysis.internal.generate.Description;
import dev.slurmlab.analysis.internal.generate.Generator;
import dev.slurmlab.analysis.internal.variant.Variant;
import dev.slurmlab.analysis.internal.variant.WorkloadChanges;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.internal.settings.Finding;
import dev.slurmlab.formats.internal.settings.SettingsReview;
import dev.slurmlab.formats.internal.settings.Support;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns variants into stored inputs. A variant that is faulty gets its error, and leaves the others alone. */
final class Planner {
    /** A stored workload; {@code site} is what it needs to run on, which differs only if a description brings accounts. */
    private record Stored(String name, String generatorSite, Site site, Workload workload, long jobs) {}

    private final Sweep.Sources sources;
    private final InputStore store;
    private final List<Plugin> plugins;
    private final Warnings warnings;
    private final Map<List<String>, Site> sites = new HashMap<>();
    private final Map<List<String>, Stored> workloads = new HashMap<>();
    private final List<InputException> errors = new ArrayList<>();

    Planner(Sweep.Sources sources, InputStore store, List<Plugin> plugins, Warnings warnings) {
        this.sources = sources;
        this.store = store;
        this.plugins = plugins;
        // Variants share most of their inputs, and would repeat each other's warnings.
        Set<String> given = new HashSet<>();
        this.warnings = (place, message) -> {
            if (given.add(place.prefix(message))) {
                warnings.warn(place, message);
            }
        };
    }

    List<Manifest.Entry> plan(List<Variant> variants) throws IOException {
        Map<String, Manifest.Entry> entries = new LinkedHashMap<>();
        for (Variant variant : variants) {
            Manifest.Entry entry = plan(variant);
            Manifest.Entry baseline = entries.get(variant.against());
            if (baseline != null && entry.inputs() != null && entry.inputs().equals(baseline.inputs())) {
                warnings.warn(
                        Location.NONE, "variant '" + entry.name() + "' is no different from '" + baseline.name() + "'");
            }
            entries.put(variant.name(), entry);
        }
        if (errors.size() == variants.size()) {
            throw errors.get(0);
        }
        entries.values().stream()
                .filter(entry -> entry.inputs() == null)
                .forEach(entry ->
                        warnings.warn(Location.NONE, "variant '" + entry.name() + "' cannot run: " + entry.error()));
        return List.copyOf(entries.values());
    }

    private Manifest.Entry plan(Variant variant) throws IOException {
        try {
            return new Manifest.Entry(variant.name(), variant.against(), words(variant.changes()), inputs(variant), "");
        } catch (InputException e) {
            InputException placed = variant.placed(e);
            errors.add(placed);
            return new Manifest.Entry(
                    variant.name(),
                    variant.against(),
                    words(variant.changes()),
                    null,
                    String.valueOf(placed.getMessage()));
        }
    }

    private Manifest.Inputs inputs(Variant variant) throws IOException {
        String config = variant.last("Config").map(Setting::value).orElse("");
        String accounts = variant.last("Accounts").map(Setting::value).orElse("");
        Optional<Setting> source = variant.last("Workload", "Generate");
        Stored stored = workload(source);
        Site base = stored.site;
        if (!config.isEmpty() || !accounts.isEmpty()) {
            String jobs = source.map(Setting::value).orElse("");
            base = stored.generatorSite.isEmpty()
                    ? sites.computeIfAbsent(
                            List.of(config, accounts, jobs),
                            key -> sources.siteFor(file(jobs), file(config), file(accounts)))
                    : site(config, accounts);
        }
        Site site = variant.apply(base, warnings);
        warnOfIdleSettings(variant, site);
        new WorkloadChanges(variant.workloadChanges(), site).warnOfIdleRules(stored.workload, warnings);
        return new Manifest.Inputs(
                store.addSite(site),
                stored.name,
                stored.generatorSite,
                words(variant.workloadChanges()),
                stored.jobs,
                site.cluster().size());
    }

    /** A setting that is not simulated would otherwise pass for one that makes no difference. */
    private void warnOfIdleSettings(Variant variant, Site site) {
        Set<String> common = SettingsReview.of(sources.described(), plugins).stream()
                .map(Finding::written)
                .collect(Collectors.toSet());
        for (Finding finding : SettingsReview.of(site, plugins)) {
            Optional<Setting> change = variant.last(finding.name());
            boolean idle = finding.support() == Support.NOT_MODELLED
                    || finding.support() == Support.UNKNOWN
                    || (finding.support() == Support.NO_EFFECT && !finding.isTurnedOff() && change.isPresent());
            if (idle && !common.contains(finding.written())) {
                warnings.warn(change.map(Setting::location).orElse(finding.location()), finding.message());
            }
        }
    }

    private Site site(String config, String accounts) {
        return sites.computeIfAbsent(List.of(config, accounts), key -> sources.site(file(config), file(accounts)));
    }

    private Stored workload(Optional<Setting> source) throws IOException {
        boolean generated = source.filter(setting -> setting.key().equalsIgnoreCase("Generate"))
                .isPresent();
        String file = source.map(Setting::value).orElse("");
        List<String> key = List.of(file, Boolean.toString(generated));
        Stored stored = workloads.get(key);
        if (stored == null) {
            stored = generated ? generated(file) : recorded(file);
            workloads.put(key, stored);
        }
        return stored;
    }

    private Stored recorded(String file) throws IOException {
        Workload workload = sources.workload(file(file));
        return new Stored(
                store.addEvents(workload),
                "",
                sources.siteFor(file(file), Optional.empty(), Optional.empty()),
                workload,
                workload.submissions());
    }

    private Stored generated(String file) throws IOException {
        String text = sources.text(Path.of(file));
        Description description = Description.parse(file, text);
        Generator generator = Generator.of(site("", ""), description, warnings);
        Workload sample = generator.workload(description.seed());
        return new Stored(
                store.addDescription(text),
                store.addSite(site("", "")),
                generator.site(),
                sample,
                sample.submissions());
    }

    private static Optional<Path> file(String name) {
        return name.isEmpty() ? Optional.empty() : Optional.of(Path.of(name));
    }

    private static List<String> words(List<Setting> changes) {
        return changes.stream()
                .map(change -> change.key() + "=" + change.value())
                .toList();
    }
}
