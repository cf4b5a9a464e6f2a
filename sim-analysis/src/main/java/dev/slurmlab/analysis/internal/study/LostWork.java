package dev.slurmlab.analysis.internal.study;

import com.google.common.collect.Maps;
import dev.slurmlab.analysis.internal.metrics.Group;
import dev.slurmlab.analysis.internal.metrics.Metric;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The work that a baseline does and a variant does not. Chance alone decides a few jobs' fate either way, so a cause
 * counts if it only ever takes jobs, or if it takes more than it gives beyond noise.
 */
public final class LostWork {
    private static final double LEVEL = 0.01;

    // Any change of order moves who is still waiting at the end, so only large shares of such jobs are starved.
    private static final double LATE_SHARE_OF_ALL = 0.01;
    private static final double LATE_SHARE_OF_GROUP = 0.25;

    /** Counts that agree in a few replicas may do so by luck. */
    private static final double LEAST_SPREAD = 0.25;

    /** The jobs of one group that met one fate. */
    record Kind(Group group, Fate fate) {}

    /**
     * What one group loses.
     *
     * @param jobs the mean over the replicas
     * @param reason the commonest cause
     */
    public record Loss(double jobs, String reason) {}

    private final int replicas;
    private final Map<Kind, double[]> net = new LinkedHashMap<>();
    private final Set<Fate> everWon = new HashSet<>();
    private int added;

    LostWork(int replicas) {
        this.replicas = replicas;
    }

    void add(Pair pair) {
        pair.lost()
                .forEachEntry((kind, jobs) -> net.computeIfAbsent(kind, absent -> new double[replicas])[added] += jobs);
        pair.won().forEachEntry((kind, jobs) -> {
            net.computeIfAbsent(kind, absent -> new double[replicas])[added] -= jobs;
            everWon.add(kind.fate);
        });
        added++;
    }

    /** The groups that lose work, and all jobs if any does. {@code baseline} has how many jobs each group started. */
    Map<Group, Loss> real(Samples baseline) {
        Map<Group, Map<String, Double>> causes = new LinkedHashMap<>();
        net.forEach((kind, counts) -> {
            Mean jobs = Mean.of(counts);
            if (jobs.mean() > 0 && isReal(kind, jobs, baseline.mean(kind.group, Metric.STARTED))) {
                causes.computeIfAbsent(kind.group, absent -> new LinkedHashMap<>())
                        .put(kind.fate.cause(), jobs.mean());
            }
        });
        // One user may be starved while as many jobs of others get through.
        Map<String, Double> ofAll = causes.getOrDefault(Group.ALL, new LinkedHashMap<>());
        List.copyOf(causes.values())
                .forEach(byCause -> byCause.forEach((cause, jobs) -> ofAll.merge(cause, jobs, Math::max)));
        if (!ofAll.isEmpty()) {
            causes.put(Group.ALL, ofAll);
        }
        return new LinkedHashMap<>(Maps.transformValues(
                causes,
                byCause -> new Loss(
                        byCause.values().stream()
                                .mapToDouble(Double::doubleValue)
                                .sum(),
                        Collections.max(byCause.entrySet(), Map.Entry.comparingByValue())
                                .getKey())));
    }

    /** How many jobs the variant runs that the baseline refuses or can never start. */
    double freed() {
        return net.entrySet().stream()
                .filter(kind -> kind.getKey().group.equals(Group.ALL)
                        && kind.getKey().fate.kind() == Fate.Kind.BLOCKED)
                .mapToDouble(kind -> Math.max(0, -Mean.of(kind.getValue()).mean()))
                .sum();
    }

    private boolean isReal(Kind kind, Mean jobs, double started) {
        boolean late = kind.fate.kind() == Fate.Kind.LATE;
        if (!late && !everWon.contains(kind.fate)) {
            return true;
        }
        double share = kind.group.equals(Group.ALL) ? LATE_SHARE_OF_ALL : LATE_SHARE_OF_GROUP;
        double bound = !late ? 0 : share * (Double.isNaN(started) ? 0 : started);
        Mean guarded = new Mean(jobs.mean(), Math.max(jobs.spread(), LEAST_SPREAD), jobs.count());
        return guarded.chanceWithin(bound) < LEVEL / (kind.group.equals(Group.ALL) ? everWon.size() + 1 : net.size());
    }
}
