package dev.slurmlab.analysis.sweep;

import com.google.common.cache.CacheBuilder;
import dev.slurmlab.analysis.internal.study.Comparison;
import dev.slurmlab.analysis.internal.study.Pair;
import dev.slurmlab.analysis.internal.study.Question;
import dev.slurmlab.analysis.internal.study.Reading;
import dev.slurmlab.analysis.internal.study.Samples;
import dev.slurmlab.analysis.metrics.Scope;
import dev.slurmlab.analysis.variant.Resampling;
import dev.slurmlab.inspect.run.Replicas;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Measures the runs in a sweep's folder, and pairs each variant's with its baseline's. */
final class ResultsReader {
    private record Run(RunResult result, Optional<Reading> reading) {}

    private record Replica(Run own, Optional<Pair> pair) {}

    private final SweepFolder folder;
    private final Manifest manifest;
    private final Question question;
    private final int threads;

    /** Many variants share a baseline. */
    private final Map<String, Run> baselines =
            CacheBuilder.newBuilder().softValues().<String, Run>build().asMap();

    private final Map<String, Integer> soundVariants = new HashMap<>();
    private final List<Outcome> outcomes = new ArrayList<>();
    private final List<Comparison> comparisons = new ArrayList<>();

    ResultsReader(SweepFolder folder, Manifest manifest, int threads) {
        this.folder = folder;
        this.manifest = manifest;
        this.threads = threads;
        question = manifest.question();
    }

    Results read() {
        manifest.variants().forEach(this::read);
        Comparison.screen(comparisons);
        return new Results(manifest, outcomes, comparisons);
    }

    private void read(Manifest.Entry variant) {
        Samples figures = new Samples(question.chosen()::contains, manifest.replicas());
        boolean generated = variant.inputs() != null && variant.inputs().isGenerated();
        boolean sameJobs = manifest.resample() == Resampling.NONE && !generated;
        Comparison.Builder comparison = new Comparison.Builder(question, manifest.replicas(), sameJobs);
        List<RunResult> telling = new ArrayList<>();
        List<Double> cpuSeconds = new ArrayList<>();
        List<RunId> runs = manifest.runs(outcomes.size());
        Integer baseline = soundVariants.get(variant.against());
        List<RunId> against = baseline == null ? List.of() : manifest.runs(baseline);
        Replicas.run(runs.size(), threads, index -> replica(variant, runs.get(index), against), replica -> {
            RunResult result = replica.own.result;
            if (telling.isEmpty() || (result.failed() && !telling.get(0).failed())) {
                telling.add(0, result);
            }
            cpuSeconds.add(result.cpuSeconds());
            replica.own.reading.ifPresent(reading -> figures.add(reading.groups()));
            replica.pair.ifPresent(comparison::add);
        });
        if (telling.get(0).failed()) {
            outcomes.add(new Outcome(variant, new Samples(group -> false, 0), telling.get(0), List.of()));
            return;
        }
        if (baseline != null) {
            comparisons.add(
                    comparison.build(variant.against(), variant.name(), sameWorkload(runs.get(0), against.get(0))));
        }
        soundVariants.put(variant.name(), outcomes.size());
        outcomes.add(new Outcome(variant, figures, telling.get(0), cpuSeconds));
    }

    private Replica replica(Manifest.Entry variant, RunId run, List<RunId> against) {
        if (variant.inputs() == null) {
            return new Replica(new Run(RunResult.failure(variant.error(), true), Optional.empty()), Optional.empty());
        }
        if (against.isEmpty()) {
            return new Replica(variant.isBaseline() ? baseline(run) : measure(run, null), Optional.empty());
        }
        RunId other = against.get(run.replica());
        Run baseline = baseline(other);
        Run own = measure(run, sameWorkload(run, other) ? baseline.result.scope() : null);
        return new Replica(
                own,
                own.reading.map(reading ->
                        Pair.of(baseline.reading.orElseThrow(), reading, question, sameWorkload(run, other))));
    }

    private boolean sameWorkload(RunId one, RunId other) {
        return manifest.inputs(one).workload().equals(manifest.inputs(other).workload());
    }

    private Run baseline(RunId run) {
        Run known = baselines.get(run.name());
        if (known == null) {
            known = measure(run, null);
            baselines.put(run.name(), known);
        }
        return known;
    }

    /** {@code like} is the scope of a baseline with the same jobs. */
    private Run measure(RunId run, @Nullable Scope like) {
        try {
            RunResult result = folder.result(run)
                    .orElse(RunResult.failure("a result is missing or damaged\n  run the experiment again", true));
            result = like == null ? result : result.measuredLike(like);
            return new Run(
                    result, result.failed() ? Optional.empty() : Optional.of(folder.reading(run, result, question)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
