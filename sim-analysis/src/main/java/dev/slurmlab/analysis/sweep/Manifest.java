package dev.slurmlab.analysis.sweep;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.analysis.internal.study.Question;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.variant.Resampling;
import dev.slurmlab.inspect.run.Replicas;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep is: the content of sweep.json. Inputs are named by their content, so equal manifests mean equal experiments.
 *
 * @param version of the slurmlab that began it
 * @param plugins a digest of each plugin jar that was loaded
 * @param metric the headline, such as {@code mean_wait_s[gpus>0]}
 * @param focus groups to show in a table of their own, such as {@code user=alice}
 * @param rowsLeftOut the rows of the input that could not be read
 * @param histories what really happened in each workload that is a history: some figures, by their keys
 */
record Manifest(
        int format,
        String version,
        String zone,
        long seed,
        int replicas,
        Resampling resample,
        List<String> plugins,
        String metric,
        List<String> focus,
        List<Entry> variants,
        long rowsLeftOut,
        Map<String, Map<String, Double>> histories) {
    static final int FORMAT = 2;

    // Format 1 lacks these.
    Manifest {
        resample = Objects.requireNonNullElse(resample, Resampling.NONE);
        metric = Objects.requireNonNullElse(metric, Metric.MEAN_WAIT.key());
        histories = Objects.requireNonNullElse(histories, Map.of());
    }

    /**
     * One variant.
     *
     * @param error why it cannot run, and then it has no inputs; else empty
     */
    record Entry(
            String name,
            String against,
            List<String> changes,
            @Nullable Inputs inputs,
            String error) {
        boolean isWhole() {
            return Stream.of(name, against, changes, error).allMatch(Objects::nonNull)
                    && (inputs == null
                            || Stream.of(inputs.site, inputs.workload, inputs.generatorSite, inputs.workloadChanges)
                                    .allMatch(Objects::nonNull));
        }

        boolean isBaseline() {
            return against.equals(name);
        }
    }

    /**
     * Names within the folder's inputs.
     *
     * @param home the site before any change, whose defaults decide the groups that jobs are in
     * @param workload events, or a description if there is a generator site
     * @param generatorSite the site for which each replica's workload is generated, or empty
     */
    record Inputs(
            String site,
            String home,
            String workload,
            String generatorSite,
            List<String> workloadChanges,
            long jobs,
            int nodes) {
        Inputs {
            home = home == null ? site : home;
        }

        List<String> names() {
            return isGenerated() ? List.of(site, home, workload, generatorSite) : List.of(site, home, workload);
        }

        boolean isGenerated() {
            return !generatorSite.isEmpty();
        }
    }

    /** The same runs, more or fewer of them, shown in another way. */
    Manifest with(int count, String headline, List<String> groups) {
        return new Manifest(
                format,
                version,
                zone,
                seed,
                count,
                resample,
                plugins,
                headline,
                groups,
                variants,
                rowsLeftOut,
                histories);
    }

    Question question() {
        return Question.parse(metric, focus);
    }

    /** Why {@code other} is not this experiment, with at most more variants or replicas. */
    Optional<String> conflict(Manifest other) {
        Optional<String> program = conflict(other.version, other.plugins);
        if (program.isPresent()) {
            return program;
        }
        if (seed != other.seed || !zone.equals(other.zone) || resample != other.resample) {
            return Optional.of("it has seed " + seed + ", time zone " + zone + " and --resample " + resample.key());
        }
        Set<Inputs> kept = other.allInputs().collect(Collectors.toSet());
        return variants.stream()
                .filter(entry -> entry.inputs != null && !kept.contains(entry.inputs))
                .findFirst()
                .map(entry -> other.variants.stream().anyMatch(one -> one.name.equals(entry.name))
                        ? "the configuration, the workload or a change of '" + entry.name + "' differs"
                        : "this command lacks its variant '" + entry.name + "', and variants can only be added");
    }

    Optional<String> conflict(String otherVersion, List<String> otherPlugins) {
        if (!version.equals(otherVersion) || format != FORMAT) {
            return Optional.of("slurmlab " + version + " began it");
        }
        return plugins.equals(otherPlugins) ? Optional.empty() : Optional.of("it began with other plugin jars");
    }

    /** Every run that is needed. Variants that do not differ share theirs. */
    List<RunId> runs() {
        Set<String> seen = new HashSet<>();
        return IntStream.range(0, variants.size())
                .filter(variant -> variants.get(variant).inputs != null)
                .mapToObj(this::runs)
                .flatMap(List::stream)
                .filter(run -> seen.add(run.name()))
                .toList();
    }

    List<RunId> runs(int variant) {
        Inputs inputs = variants.get(variant).inputs;
        List<Object> given = inputs == null ? List.of() : List.of(inputs.names(), inputs.workloadChanges);
        String stem = format == 1
                ? Integer.toString(variant)
                : InputStore.digest(
                        List.of(version, zone, seed, resample, plugins, given).toString());
        return IntStream.range(0, replicas)
                .mapToObj(replica -> new RunId(variant, replica, stem + "-" + replica))
                .toList();
    }

    /** Those of the variants that can run. */
    Stream<Inputs> allInputs() {
        return variants.stream().flatMap(entry -> Stream.ofNullable(entry.inputs));
    }

    /** The names of all the stored inputs that the runs need. */
    List<String> inputNames() {
        return allInputs().flatMap(inputs -> inputs.names().stream()).distinct().toList();
    }

    /** Whether it has every part, as one read from a damaged file may not. */
    boolean isWhole() {
        return Stream.of(version, zone, plugins, focus, variants).allMatch(Objects::nonNull)
                && replicas > 0
                && !variants.isEmpty()
                && variants.stream().allMatch(entry -> Objects.nonNull(entry) && entry.isWhole());
    }

    Inputs inputs(RunId run) {
        return requireNonNull(variants.get(run.variant()).inputs);
    }

    /** How many runs the heap holds at a time, up to {@code cores}. */
    int threads(int cores) {
        return allInputs()
                .mapToInt(
                        inputs -> Replicas.threads(cores, Runtime.getRuntime().maxMemory(), inputs.nodes, inputs.jobs))
                .min()
                .orElse(1);
    }
}
