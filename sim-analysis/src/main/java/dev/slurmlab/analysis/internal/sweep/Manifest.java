package dev.slurmlab.analysis.internal.sweep;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep is: the content of sweep.json. Inputs are named by their content, so equal manifests mean equal experiments.
 *
 * @param version of the slurmlab that began it
 * @param plugins a digest of each plugin jar that was loaded
 * @param focus groups to show in a table of their own, such as {@code user=alice}
 */
record Manifest(
        int format,
        String version,
        String zone,
        long seed,
        int replicas,
        List<String> plugins,
        List<String> focus,
        List<Entry> variants) {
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
            String error) {}

    /**
     * Names within the folder's inputs.
     *
     * @param workload events, or a description if there is a generator site
     * @param generatorSite the site for which each replica's workload is generated, or empty
     */
    record Inputs(
            String site, String workload, String generatorSite, List<String> workloadChanges, long jobs, int nodes) {}

    Manifest withReplicas(int count) {
        return new Manifest(format, version, zone, seed, count, plugins, focus, variants);
    }

    /** Why the runs of {@code other} cannot be pooled with these, if they cannot. */
    Optional<String> conflict(Manifest other) {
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
        List<RunId> runs = new ArrayList<>();
        for (int variant = 0; variant < variants.size(); variant++) {
            for (int replica = 0; replica < replicas && variants.get(variant).inputs != null; replica++) {
                runs.add(new RunId(variant, replica));
            }
        }
        return runs;
    }

    Inputs inputs(RunId run) {
        return requireNonNull(variants.get(run.variant()).inputs);
    }
}
