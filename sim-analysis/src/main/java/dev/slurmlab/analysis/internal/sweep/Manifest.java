package dev.slurmlab.analysis.internal.sweep;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep is: the content of sweep.json. Inputs are named by their content, so equal manifests mean equal experiments.
 *
 * @param version of the slurmlab that began it
 * @param plugins a digest of each plugin jar that was loaded
 * @param focus groups to show in a table of their own, such as {@code user=alice}
 * @param rowsLeftOut the rows of the input that could not be read
 * @param resultDigests whether each result has a digest, as none of release 0.1.0 has
 */
record Manifest(
        int format,
        String version,
        String zone,
        long seed,
        int replicas,
        List<String> plugins,
        List<String> focus,
        List<Entry> variants,
        long rowsLeftOut,
        boolean resultDigests) {
    static final int FORMAT = 1;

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
    }

    /**
     * Names within the folder's inputs.
     *
     * @param workload events, or a description if there is a generator site
     * @param generatorSite the site for which each replica's workload is generated, or empty
     */
    record Inputs(
            String site, String workload, String generatorSite, List<String> workloadChanges, long jobs, int nodes) {
        List<String> names() {
            return generatorSite.isEmpty() ? List.of(site, workload) : List.of(site, workload, generatorSite);
        }
    }

    Manifest withReplicas(int count) {
        return new Manifest(format, version, zone, seed, count, plugins, focus, variants, rowsLeftOut, resultDigests);
    }

    /** Why the runs of {@code other} cannot be pooled with these, if they cannot. */
    Optional<String> conflict(Manifest other) {
        if (!version.equals(other.version)) {
            return conflict(other.version, other.plugins);
        }
        if (!identities().equals(other.identities())) {
            return Optional.of(
                    names().equals(other.names())
                            ? "the configuration, the workload or a change differs"
                            : "it has other variants");
        }
        if (seed != other.seed || !zone.equals(other.zone)) {
            return Optional.of("it has seed " + seed + " and time zone " + zone);
        }
        return conflict(other.version, other.plugins);
    }

    Optional<String> conflict(String otherVersion, List<String> otherPlugins) {
        if (!version.equals(otherVersion)) {
            return Optional.of("slurmlab " + version + " began it");
        }
        return plugins.equals(otherPlugins) ? Optional.empty() : Optional.of("it began with other plugin jars");
    }

    private List<String> names() {
        return variants.stream().map(Entry::name).toList();
    }

    private List<List<Object>> identities() {
        return variants.stream()
                .map(entry -> List.<Object>of(entry.name, Optional.ofNullable(entry.inputs)))
                .toList();
    }

    /** Every run of every variant that can run. */
    List<RunId> runs() {
        return IntStream.range(0, variants.size())
                .filter(variant -> variants.get(variant).inputs != null)
                .mapToObj(this::runs)
                .flatMap(List::stream)
                .toList();
    }

    List<RunId> runs(int variant) {
        Inputs inputs = variants.get(variant).inputs;
        List<Object> given = inputs == null ? List.of() : List.of(inputs.names(), inputs.workloadChanges);
        String stamp = !resultDigests
                ? ""
                : InputStore.digest(List.of(version, zone, seed, plugins, given).toString());
        return IntStream.range(0, replicas)
                .mapToObj(replica -> new RunId(variant, replica, stamp))
                .toList();
    }

    /** The names of all the stored inputs that the runs need. */
    List<String> inputNames() {
        return variants.stream()
                .flatMap(entry -> Stream.ofNullable(entry.inputs))
                .flatMap(inputs -> inputs.names().stream())
                .distinct()
                .toList();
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
}
