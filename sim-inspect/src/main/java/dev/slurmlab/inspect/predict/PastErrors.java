package dev.slurmlab.inspect.predict;

import com.google.common.collect.Maps;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.inspect.run.Replicas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleToLongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * How real waits have compared with simulated ones at this site. At some earlier moments the queue is predicted from what
 * was known then; the range of a new prediction is scaled by the ratios that were found. They hold whatever the files leave out, too.
 */
final class PastErrors {
    static final int MOMENTS = 24;
    static final long SPAN = 21 * 86_400L;
    static final PastErrors NONE = new PastErrors(0, new Scale(1, 0), 1, 0, 1);

    private static final int FEWEST_MOMENTS = 6;
    private static final int FEWEST_CASES = 20;

    /** Queues are predicted until they have had so many jobs in all. */
    private static final int MOST_CASES = 6000;

    /** Waits are compared with this added, for a start is never sharper than a scheduler's cycle. */
    private static final double FLOOR = 60;

    /** Where the simulation misses what holds jobs back, the time that a job has already waited says more. */
    private record Scale(double ofSimulated, double ofAge) {
        double of(long simulated, long age) {
            return ofSimulated * (double) simulated + ofAge * (double) age + FLOOR;
        }
    }

    private static final List<Scale> SCALES =
            List.of(new Scale(1, 0), new Scale(1, 0.25), new Scale(1, 1), new Scale(0.25, 1));

    /** One waiting job at one moment. If it has not started since, {@code real} is only how long it has gone on waiting. */
    private record Case(long simulated, long age, long real, boolean started, double weight) {
        double ratio(Scale scale) {
            return ((double) real + FLOOR) / scale.of(simulated, age);
        }
    }

    private final int moments;
    private final Scale scale;
    private final double low;
    private final double ofAge;
    private final double high;

    private PastErrors(int moments, Scale scale, double low, double ofAge, double high) {
        this.moments = moments;
        this.scale = scale;
        this.low = low;
        this.ofAge = ofAge;
        this.high = high;
    }

    /** {@link #NONE} where jobs waited at too few of the moments. */
    static PastErrors of(List<Supplier<RebuiltPast.Earlier>> earlier, long now, boolean arrivals, Site site) {
        if (earlier.size() < FEWEST_MOMENTS) {
            return NONE;
        }
        List<List<Case>> found = new ArrayList<>();
        // Each batch spans the whole period, so that stopping early leaves a fair sample.
        int batches = MOMENTS / FEWEST_MOMENTS;
        for (int batch = 0;
                batch < batches
                        && (found.size() < FEWEST_MOMENTS
                                || found.stream().mapToInt(List::size).sum() < MOST_CASES);
                batch++) {
            int first = batch;
            int[] chosen = IntStream.range(0, earlier.size())
                    .filter(index -> index % batches == first)
                    .toArray();
            Replicas.run(
                            chosen.length,
                            site,
                            index -> cases(earlier.get(chosen[index]).get(), chosen[index], now, arrivals))
                    .stream()
                    .filter(cases -> !cases.isEmpty())
                    .forEach(found::add);
        }
        List<Case> cases = found.stream().flatMap(List::stream).toList();
        if (found.size() < FEWEST_MOMENTS
                || cases.stream().filter(Case::started).count() < FEWEST_CASES) {
            return NONE;
        }
        Scale best = Collections.min(SCALES, Comparator.comparingDouble(scale -> error(cases, scale)));
        // The jobs of one queue err together, so it is the count of moments that says how far the sample's tails fall
        // short.
        double tail = 0.1 * (found.size() - 1) / (found.size() + 3);
        return new PastErrors(
                found.size(), best, quantile(cases, best, tail), shareOfAge(cases), quantile(cases, best, 1 - tail));
    }

    private static List<Case> cases(RebuiltPast.Earlier then, int draw, long now, boolean arrivals) {
        Past past = then.past();
        // A job that was cancelled while it waited has no start to compare with.
        Map<Integer, JobRecord> watched = Maps.filterValues(
                then.waiting(),
                job -> isQueued(job, past.now())
                        && (job.started() || !job.state().isEnded()));
        if (watched.isEmpty()) {
            return List.of();
        }
        Trial trial = Trial.play(
                past.with(new FutureWorkloads(past, arrivals).draw(draw), draw + 2L),
                Set.copyOf(watched.keySet()),
                past.now());
        double weight = 1 / Math.sqrt(watched.size());
        List<Case> cases = new ArrayList<>();
        watched.forEach((position, job) -> {
            long start = trial.outcome(position).start();
            if (start != Times.NEVER) {
                cases.add(new Case(
                        start - past.now(),
                        past.now() - job.eligible(),
                        (job.started() ? job.start() : now) - past.now(),
                        job.started(),
                        weight));
            }
        });
        return cases;
    }

    private static boolean isQueued(JobRecord job, long time) {
        return job.eligible() != Times.UNKNOWN && job.eligible() <= time;
    }

    /**
     * How much of the time that a job has waited is best added to its simulated wait. Scaling the likely start as the range
     * is scaled would multiply the simulation's own errors.
     */
    private static double shareOfAge(List<Case> cases) {
        double best = 0;
        for (double share : List.of(0.1, 0.25, 0.5)) {
            best = miss(cases, share) < 0.98 * miss(cases, best) ? share : best;
        }
        return best;
    }

    /** Roots keep a few long waits from deciding. A job that still waits is taken to be at least halfway. */
    private static double miss(List<Case> cases, double shareOfAge) {
        return cases.stream()
                .mapToDouble(one -> {
                    double guess = (double) one.simulated + shareOfAge * (double) one.age;
                    double real = (double) one.real;
                    return one.weight
                            * Math.sqrt(Math.max(0, Math.max(real - guess, guess - (one.started ? 1 : 2) * real)));
                })
                .sum();
    }

    private static double error(List<Case> cases, Scale scale) {
        double median = quantile(cases, scale, 0.5);
        return cases.stream()
                .filter(one -> one.started || one.ratio(scale) > median)
                .mapToDouble(one -> one.weight * Math.abs(StrictMath.log(one.ratio(scale) / median)))
                .sum();
    }

    /** By Kaplan and Meier's method: leaving out the jobs that still wait would make waits look short. */
    private static double quantile(List<Case> cases, Scale scale, double share) {
        List<Case> sorted = cases.stream()
                .sorted(Comparator.comparingDouble(one -> one.ratio(scale)))
                .toList();
        double left = sorted.stream().mapToDouble(Case::weight).sum();
        double surviving = 1;
        double ratio = 1;
        for (int at = 0; at < sorted.size() && 1 - surviving < share; at++) {
            Case one = sorted.get(at);
            ratio = one.ratio(scale);
            surviving *= one.started ? 1 - one.weight / left : 1;
            left -= one.weight;
        }
        return ratio;
    }

    /** The moments that it rests on; none if it changes nothing. */
    int moments() {
        return moments;
    }

    /** A job that is not in the queue yet, or would never start, keeps its simulated range. */
    static boolean canScale(Forecast simulated, JobRecord job, long now) {
        return simulated.median() != Times.NEVER && isQueued(job, now);
    }

    Forecast applyTo(Forecast simulated, JobRecord job, long now) {
        if (moments == 0 || !canScale(simulated, job, now)) {
            return simulated;
        }
        double expected = scale.of(simulated.median() - now, now - job.eligible());
        DoubleToLongFunction start = ratio -> now + Math.max(0, Math.round(expected * ratio - FLOOR));
        long likely = simulated.median() + Math.round(ofAge * (double) (now - job.eligible()));
        return simulated.between(
                Math.min(likely, start.applyAsLong(low)), likely, Math.max(likely, start.applyAsLong(high)));
    }
}
