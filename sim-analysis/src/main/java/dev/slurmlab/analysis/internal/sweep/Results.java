package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.inspect.internal.output.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a sweep found. */
public final class Results {
    private final Manifest manifest;
    private final Map<String, Outcome> outcomes = new LinkedHashMap<>();
    private final Map<String, Comparison> comparisons = new LinkedHashMap<>();

    private Results(Manifest manifest, List<Outcome> all) {
        this.manifest = manifest;
        all.forEach(outcome -> outcomes.put(outcome.name(), outcome));
        for (Outcome outcome : all) {
            Outcome baseline = outcomes.get(outcome.variant().against());
            if (!outcome.isBaseline()
                    && outcome.failure().isEmpty()
                    && baseline != null
                    && baseline.failure().isEmpty()) {
                comparisons.put(outcome.name(), Comparison.of(baseline, outcome));
            }
        }
    }

    static Results read(SweepFolder folder, Manifest manifest) throws IOException {
        List<Outcome> outcomes = new ArrayList<>();
        for (Manifest.Entry variant : manifest.variants()) {
            List<RunResult> runs = new ArrayList<>();
            for (RunId run : manifest.runs(outcomes.size())) {
                String missing = variant.inputs() == null
                        ? variant.error()
                        : "a result is missing or damaged\n  run the experiment again";
                runs.add(folder.result(run).orElse(RunResult.failure(missing, true)));
            }
            Optional<RunResult> failure =
                    runs.stream().filter(RunResult::failed).findFirst();
            outcomes.add(new Outcome(variant, failure.isPresent() ? List.of() : runs, failure));
        }
        return new Results(manifest, outcomes);
    }

    /** Passes on what the runs warned of, each message once. */
    public void warn(Warnings warnings) {
        for (GroupName group : focus()) {
            if (succeeded().stream()
                    .noneMatch(outcome -> outcome.groups(group.dimension()).contains(group))) {
                warnings.warn(
                        Location.NONE, "no job of " + group.label() + " started, so the focus on it shows nothing");
            }
        }
        runWarnings().forEach(message -> warnings.warn(Location.NONE, message));
    }

    List<String> runWarnings() {
        Map<String, Set<String>> variantsByMessage = new LinkedHashMap<>();
        for (Outcome outcome : succeeded()) {
            outcome.runs()
                    .get(0)
                    .warnings()
                    .forEach(message -> variantsByMessage
                            .computeIfAbsent(message, key -> new LinkedHashSet<>())
                            .add(outcome.name()));
        }
        return variantsByMessage.entrySet().stream()
                .map(entry -> entry.getValue().size() == succeeded().size()
                        ? entry.getKey()
                        : entry.getKey() + " (in " + String.join("; ", entry.getValue()) + ")")
                .toList();
    }

    /** A message for each variant that failed. */
    public List<String> failures() {
        return outcomes().stream()
                .flatMap(outcome ->
                        outcome
                                .failure()
                                .map(run -> "variant '" + outcome.name() + "' failed: " + run.error())
                                .stream())
                .toList();
    }

    /** Whether a failure was slurmlab's own rather than the input's. */
    public boolean hasOwnFault() {
        return outcomes().stream()
                .anyMatch(outcome ->
                        outcome.failure().filter(run -> !run.badInput()).isPresent());
    }

    public Json json() {
        return SweepJson.of(this);
    }

    public String csv() {
        return SweepCsv.variants(this);
    }

    public String text() {
        return SweepText.of(this);
    }

    Manifest manifest() {
        return manifest;
    }

    List<Outcome> outcomes() {
        return List.copyOf(outcomes.values());
    }

    List<Outcome> succeeded() {
        return outcomes.values().stream()
                .filter(outcome -> outcome.failure().isEmpty())
                .toList();
    }

    /** The window of the first variant that has one. */
    Optional<TimeSpan> window() {
        return outcomes().stream().flatMap(outcome -> outcome.window().stream()).findFirst();
    }

    List<Comparison> comparisons() {
        return List.copyOf(comparisons.values());
    }

    /** Empty for a baseline, and where either side failed. */
    Optional<Comparison> comparison(Outcome outcome) {
        return Optional.ofNullable(comparisons.get(outcome.name()));
    }

    List<GroupName> focus() {
        return manifest.focus().stream()
                .map(text -> GroupName.parse(text, Location.NONE))
                .toList();
    }

    /** Whether jobs were held before they became eligible, so that the wait alone would not tell the whole delay. */
    boolean hasHolds() {
        return succeeded().stream()
                .anyMatch(outcome -> outcome.estimate(Metric.SUBMIT_TO_START).mean()
                        > 1.01 * outcome.estimate(Metric.MEAN_WAIT).mean() + 2);
    }
}
