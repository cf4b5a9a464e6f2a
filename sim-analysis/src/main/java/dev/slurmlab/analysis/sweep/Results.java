package dev.slurmlab.analysis.sweep;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import dev.slurmlab.analysis.internal.study.Comparison;
import dev.slurmlab.analysis.internal.study.Decision;
import dev.slurmlab.analysis.internal.study.Mean;
import dev.slurmlab.analysis.internal.study.Question;
import dev.slurmlab.analysis.internal.study.Sentences;
import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Scope;
import dev.slurmlab.analysis.page.Page;
import dev.slurmlab.analysis.variant.Resampling;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.output.Csv;
import dev.slurmlab.formats.output.Json;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a sweep found. */
public final class Results {
    final Manifest manifest;
    final Question question;
    final Sentences sentences;

    /** Every metric that some variant has. */
    final List<Metric> metrics;

    final List<Decision> decisions;
    private final Map<String, Outcome> outcomes;
    private final Map<String, Comparison> comparisons;

    Results(Manifest manifest, List<Outcome> outcomes, List<Comparison> comparisons) {
        this.manifest = manifest;
        this.outcomes = Maps.uniqueIndex(outcomes, Outcome::name);
        this.comparisons = Maps.uniqueIndex(comparisons, comparison -> comparison.variant);
        question = manifest.question();
        sentences = new Sentences(question);
        metrics = Metric.allWith(
                outcomes.stream().flatMap(outcome -> outcome.figures().ofPlugins()));
        decisions = Decision.of(comparisons, question.metric());
    }

    /** Passes on what the runs warned of, each message once. */
    public void warn(Warnings warnings) {
        for (Group group : question.chosen()) {
            if (!succeeded().isEmpty()
                    && succeeded().stream()
                            .noneMatch(outcome -> outcome.figures().mean(group, Metric.STARTED) > 0)) {
                warnings.warn(
                        Location.NONE,
                        manifest.format() == 1
                                ? "this sweep kept no figures for " + group.label()
                                        + "; run it again into another folder"
                                : "no job started among " + (group.label().contains("jobs") ? "" : "those of ")
                                        + group.label() + ", so they have no waits");
            }
        }
        if (!metrics.contains(question.metric()) && !succeeded().isEmpty()) {
            List<String> given = Metric.keys(metrics.subList(Metric.ALL.size(), metrics.size()));
            warnings.warn(
                    Location.NONE,
                    "no run has the metric " + question.metric()
                            + (given.isEmpty()
                                    ? "; name its plugin in ListenerPlugins"
                                    : "; the listener plugins give " + String.join(", ", given)));
        }
        runWarnings().forEach(message -> warnings.warn(Location.NONE, message));
    }

    List<String> runWarnings() {
        Multimap<String, String> variantsByMessage = LinkedHashMultimap.create();
        List<Outcome> succeeded = succeeded();
        for (Outcome outcome : succeeded) {
            outcome.first().warnings().forEach(message -> variantsByMessage.put(message, outcome.name()));
        }
        return variantsByMessage.asMap().entrySet().stream()
                .map(entry -> entry.getValue().size() == succeeded.size()
                        ? entry.getKey()
                        : entry.getKey() + " (in " + String.join("; ", entry.getValue()) + ")")
                .toList();
    }

    /** A message for each variant that failed. */
    public List<String> failures() {
        return outcomes().stream()
                .filter(Outcome::failed)
                .map(outcome -> "variant '" + outcome.name() + "' failed: "
                        + outcome.first().error())
                .toList();
    }

    /** Whether a failure was slurmlab's own rather than the input's. */
    public boolean hasOwnFault() {
        return outcomes().stream()
                .anyMatch(outcome -> outcome.failed() && !outcome.first().badInput());
    }

    public Json json() {
        return SweepJson.of(this);
    }

    public String csv() {
        StringWriter text = new StringWriter();
        try (Csv csv = new Csv(text)) {
            SweepCsv.variants(this, csv);
        }
        return text.toString();
    }

    public String text() {
        return SweepText.of(this);
    }

    /** A variant against its baseline, unless either failed. */
    public Optional<Comparison> comparison(String variant) {
        return Optional.ofNullable(comparisons.get(variant));
    }

    /** One figure of a variant, over its replicas. */
    public Mean estimate(String variant, Group group, Metric metric) {
        return outcome(variant).estimate(group, metric);
    }

    /** The lines that follow another's question and answer: the effects of a variant, if one is named, and how sure they are. */
    public List<Page.Fact> factsAbout(Optional<Comparison> subject) {
        List<Page.Fact> facts = new ArrayList<>();
        subject.ifPresent(one -> SweepText.effects(this, one).stream()
                .filter(fact -> !fact.label().matches("Change|Tried"))
                .forEach(facts::add));
        facts.addAll(SweepText.footing(this));
        return facts;
    }

    /** Adds the detail of a sweep's page to one that has a first sheet of its own. */
    public void addDetail(Page page) {
        SweepPage.addDetail(this, page);
    }

    List<Outcome> outcomes() {
        return List.copyOf(outcomes.values());
    }

    Outcome outcome(String variant) {
        return requireNonNull(outcomes.get(variant));
    }

    List<Outcome> succeeded() {
        return outcomes.values().stream().filter(outcome -> !outcome.failed()).toList();
    }

    /** The scope of the first variant that has one. */
    Optional<Scope> scope() {
        return outcomes.values().stream()
                .flatMap(outcome -> Stream.ofNullable(outcome.first().scope()))
                .findFirst();
    }

    List<Comparison> comparisons() {
        return List.copyOf(comparisons.values());
    }

    /** Empty for a baseline, and where either side failed. */
    Optional<Comparison> comparison(Outcome outcome) {
        return Optional.ofNullable(comparisons.get(outcome.name()));
    }

    /** What a variant changes that its baseline does not. */
    List<String> changes(Comparison comparison) {
        List<String> own = new ArrayList<>(outcome(comparison.variant).variant().changes());
        outcome(comparison.baseline).variant().changes().forEach(own::remove);
        return own;
    }

    /** What a baseline changes that a variant leaves as the files have it. */
    List<String> undone(Comparison comparison) {
        Function<String, String> key =
                change -> Words.assignment(change, Location.NONE).key().toLowerCase(Locale.ROOT);
        Set<String> own = outcome(comparison.variant).variant().changes().stream()
                .map(key)
                .collect(Collectors.toSet());
        return outcome(comparison.baseline).variant().changes().stream()
                .filter(change -> !own.contains(key.apply(change)))
                .toList();
    }

    /** The real figures of the history that a variant replays as it was, if it does. */
    Map<Metric, Double> real(Outcome outcome) {
        Map<Metric, Double> real = new LinkedHashMap<>();
        Manifest.Inputs inputs = outcome.variant().inputs();
        if (inputs != null && !outcome.failed() && manifest.resample() == Resampling.NONE) {
            manifest.histories()
                    .getOrDefault(inputs.workload(), Map.of())
                    .forEach((key, value) -> real.put(Metric.named(key), value));
        }
        return real;
    }

    /** What differs between replicas besides Slurm's timing: {@code weeks}, {@code users}, {@code workloads} or nothing. */
    Optional<String> sampled() {
        if (manifest.resample() != Resampling.NONE) {
            return Optional.of(manifest.resample().key());
        }
        boolean generated = manifest.allInputs().allMatch(Manifest.Inputs::isGenerated);
        return generated ? Optional.of("workloads") : Optional.empty();
    }
}
