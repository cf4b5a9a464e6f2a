package dev.slurmlab.analysis.internal.study;

import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The work that a baseline does and a variant does not. A limit or a rule that stops a job always counts. What timing
 * can also do to a job counts if it goes one way in most replicas, or more one way than the other beyond noise.
 */
public final class LostWork {
    private static final double LEVEL = 0.01;

    // Any change of order moves who is still waiting at the end, so only large shares of such jobs are starved.
    private static final double LATE_SHARE_OF_ALL = 0.01;
    private static final double LATE_SHARE_OF_GROUP = 0.1;

    /** Of a loss that is real, those who bear this share are named even if theirs alone would not be. */
    private static final double NOTABLE_SHARE = 0.1;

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
    private final Set<Fate> everLost = new HashSet<>();
    private final Set<Fate> everWon = new HashSet<>();
    private int added;
    private double ran;

    LostWork(int replicas) {
        this.replicas = replicas;
    }

    void add(Pair pair) {
        add(pair.lost(), 1, everLost);
        add(pair.won(), -1, everWon);
        ran += (double) pair.ran() / replicas;
        added++;
    }

    private void add(Multiset<Kind> kinds, int sign, Set<Fate> seen) {
        kinds.forEachEntry((kind, jobs) -> {
            net.computeIfAbsent(kind, absent -> new double[replicas])[added] += (double) sign * jobs;
            seen.add(kind.fate);
        });
    }

    double ran() {
        return ran;
    }

    /** The groups that lose work, and all jobs if any does. {@code baseline} has how many jobs each group started. */
    Map<Group, Loss> lost(Samples baseline) {
        return real(1, baseline);
    }

    /** The reverse: the work that only the variant does, apart from jobs that were merely late. */
    Map<Group, Loss> won(Samples variant) {
        return real(-1, variant);
    }

    private Map<Group, Loss> real(int sign, Samples side) {
        Set<Kind> real = net.keySet().stream()
                .filter(kind -> (sign > 0 || kind.fate.kind() != Fate.Kind.LATE)
                        && isReal(kind, sign, side.mean(kind.group, Metric.STARTED)))
                .collect(Collectors.toSet());
        Set<Fate> fates = real.stream().map(Kind::fate).collect(Collectors.toSet());
        Map<Group, Map<String, Double>> causes = new LinkedHashMap<>();
        for (Kind kind : net.keySet()) {
            Mean jobs = jobs(kind);
            double count = sign * jobs.mean();
            boolean bearsPart = kind.group.isOf(Dimension.USER)
                    && count > 0
                    && count
                            >= NOTABLE_SHARE
                                    * sign
                                    * jobs(new Kind(Group.ALL, kind.fate)).mean();
            if (real.contains(kind) || (fates.contains(kind.fate) && (bearsPart || count > jobs.margin()))) {
                causes.computeIfAbsent(kind.group, absent -> new LinkedHashMap<>())
                        .put(kind.fate.cause(), count);
            }
        }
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

    /** How many more jobs are left waiting at the stop, of the causes for which that is beyond noise. */
    double stranded() {
        return net.keySet().stream()
                .filter(kind -> kind.group.equals(Group.ALL)
                        && kind.fate.kind() == Fate.Kind.LATE
                        && jobs(kind).chanceWithin(0) < LEVEL)
                .mapToDouble(kind -> Math.max(0, jobs(kind).mean()))
                .sum();
    }

    private Mean jobs(Kind kind) {
        return Mean.of(counts(kind));
    }

    private double[] counts(Kind kind) {
        return net.getOrDefault(kind, new double[] {0});
    }

    /** {@code sign} is 1 to ask whether jobs are lost, and -1 whether they are won. */
    private boolean isReal(Kind kind, int sign, double started) {
        Mean jobs = jobs(kind);
        if (sign * jobs.mean() <= 0 || !kind.fate.canBeChance()) {
            return sign * jobs.mean() > 0;
        }
        boolean late = kind.fate.kind() == Fate.Kind.LATE;
        long often = Arrays.stream(counts(new Kind(Group.ALL, kind.fate)))
                .filter(count -> count != 0)
                .count();
        if (!late && !(sign > 0 ? everWon : everLost).contains(kind.fate) && 2 * often > replicas) {
            return true;
        }
        boolean all = kind.group.equals(Group.ALL);
        double bound =
                !late ? 0 : all ? LATE_SHARE_OF_ALL * ran : LATE_SHARE_OF_GROUP * (Double.isNaN(started) ? 0 : started);
        Mean guarded = new Mean(jobs.mean(), Math.max(jobs.spread(), LEAST_SPREAD), jobs.count());
        return guarded.chanceWithin(bound) < LEVEL / (all ? everLost.size() + 1 : net.size());
    }
}
