package dev.slurmlab.analysis.sweep;

import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Summary;
import dev.slurmlab.analysis.validate.RealHistory;
import dev.slurmlab.analysis.variant.Resampling;
import dev.slurmlab.analysis.variant.Setups;
import dev.slurmlab.analysis.variant.Sources;
import dev.slurmlab.analysis.variant.Variant;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.settings.Finding;
import dev.slurmlab.formats.settings.SettingsReview;
import dev.slurmlab.formats.settings.Support;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns variants into stored inputs. A variant that is faulty gets its error, and leaves the others alone. */
final class VariantPlanner {
    private record Stored(String name, String home, String generatorSite, Workload workload, long jobs) {}

    private final Sources sources;
    private final InputStore store;
    private final List<Plugin> plugins;
    private final Warnings warnings;
    private final Setups setups;
    private final Resampling resampling;
    private final IdentityHashMap<Setups.Source, Stored> workloads = new IdentityHashMap<>();
    private final Map<String, Map<String, Double>> histories = new TreeMap<>();
    private final List<InputException> errors = new ArrayList<>();

    VariantPlanner(Sources sources, InputStore store, List<Plugin> plugins, Resampling resampling, Warnings warnings) {
        this.resampling = resampling;
        this.sources = sources;
        this.store = store;
        this.plugins = plugins;
        this.warnings = warnings;
        setups = new Setups(sources, warnings);
    }

    List<Manifest.Entry> plan(List<Variant> variants) throws IOException {
        errors.clear();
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
        List<String> changes = Words.written(variant.changes());
        try {
            return new Manifest.Entry(variant.name(), variant.against(), changes, inputs(variant), "");
        } catch (InputException e) {
            InputException placed = variant.placed(e);
            errors.add(placed);
            return new Manifest.Entry(
                    variant.name(), variant.against(), changes, null, String.valueOf(placed.getMessage()));
        }
    }

    private Manifest.Inputs inputs(Variant variant) throws IOException {
        Stored stored = stored(setups.source(variant));
        Site site = setups.site(variant);
        warnOfIdleSettings(variant, site);
        variant.warnOfIdleRules(stored.workload, site, warnings);
        return new Manifest.Inputs(
                store.addSite(site),
                stored.home,
                stored.name,
                stored.generatorSite,
                Words.written(variant.workloadChanges()),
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

    private Stored stored(Setups.Source source) throws IOException {
        Stored stored = workloads.get(source);
        if (stored == null) {
            Workload workload = setups.original(source, 1);
            resampling.check(workload, warnings);
            Setups.Recipe recipe = source.recipe().orElse(null);
            stored = new Stored(
                    recipe == null ? store.addEvents(workload) : store.addDescription(recipe.text()),
                    store.addSite(source.home()),
                    recipe == null ? "" : store.addSite(recipe.site()),
                    workload,
                    workload.submissions());
            workloads.put(source, stored);
            if (recipe == null) {
                noteHistory(source, stored);
            }
        }
        return stored;
    }

    private void noteHistory(Setups.Source source, Stored stored) {
        Optional<Window> window = stored.workload.window().filter(one -> one.until() < Times.NEVER);
        Optional<History> history = sources.history(source.file());
        if (window.isPresent() && history.isPresent()) {
            Window known = window.get();
            Summary real = RealHistory.summary(
                    history.get(), source.home(), known.counted(), known.until(), List.of(), job -> {});
            Map<String, Double> figures = new LinkedHashMap<>();
            Stream.of(Metric.MEAN_WAIT, Metric.P95_WAIT, Metric.UTILIZATION)
                    .filter(metric -> Double.isFinite(real.total().get(metric)))
                    .forEach(metric -> figures.put(metric.key(), real.total().get(metric)));
            histories.put(stored.name, figures);
        }
    }

    /** What really happened in the workloads so far that are histories. */
    Map<String, Map<String, Double>> histories() {
        return histories;
    }
}
