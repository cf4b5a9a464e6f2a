package dev.slurmlab.analysis.fit;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.formats.output.Figures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.util.MathArrays;

/** Reads priority weights off a history: from its Priority column, and from who overtook whom. */
final class PriorityTerms {
    private static final int AGE = 1;
    private static final int FAIR_SHARE = 2;
    private static final int SIZE = 3;
    private static final int NAMED = 4;

    private static final List<Long> MAX_AGES =
            Stream.of(7L, 1L, 3L, 14L, 30L).map(days -> days * 86_400).toList();
    private static final int MOST_NAMES = 12;
    private static final int MOST_ROWS = 6000;
    private static final int LEAST_ROWS = 50;

    /** A term counts if it moves priorities by this share of what all do. */
    private static final double NOTABLE = 0.05;

    /** A model that is not Slurm's default must explain this much more. */
    private static final double CLEARLY_MORE = 0.005;

    private static final double EXACT = 0.8;
    private static final double USUAL_WEIGHT = 10_000;

    private record Overtaking(Observed winner, Observed loser) {}

    /** With a {@code maxAge} of 0, the terms are those at submission, which is when some releases record Priority. */
    private record Form(ShareSeries shares, long maxAge) {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Fitted(Form form, double[][] rows, Regression.Model model) {}

    private final Evidence evidence;
    private final List<ShareSeries> series;
    private final List<String> qos;
    private final List<String> partitions;
    private final Tres total;

    PriorityTerms(Evidence evidence, List<ShareSeries> series) {
        this.evidence = evidence;
        this.series = series;
        qos = commonest(Observed::qos);
        partitions = commonest(Observed::partition);
        total = evidence.stated.cluster().total();
    }

    private List<String> commonest(Function<Observed, String> name) {
        Multiset<String> names =
                evidence.jobs.stream().map(name).collect(Collectors.toCollection(TreeMultiset::create));
        return Multisets.copyHighestCountFirst(names).elementSet().stream()
                .limit(MOST_NAMES)
                .toList();
    }

    Optional<PriorityGuess> fromPriority() {
        List<Observed> jobs = thinned(
                evidence.jobs.stream()
                        .filter(job -> job.row().priority() > 0 && evidence.folds.learns(job.start()))
                        .toList(),
                job -> job);
        if (jobs.size() < LEAST_ROWS) {
            return Optional.empty();
        }
        double lowest = (double)
                jobs.stream().mapToLong(job -> job.row().priority()).min().orElseThrow();
        double[] priorities = jobs.stream()
                .mapToDouble(job -> (double) job.row().priority() - lowest)
                .toArray();
        Fitted best = best(Stream.concat(MAX_AGES.stream(), Stream.of(0L)).toList(), form -> {
            double[][] rows = jobs.stream()
                    .map(job -> terms(job, form, form.maxAge == 0 ? job.since() : job.start()))
                    .toArray(double[][]::new);
            return new Fitted(form, rows, Regression.robust(rows, priorities));
        });
        // Its scale is kept, for Slurm cuts priorities to whole points, and small ones then tie.
        return guess(
                best,
                1,
                best.model.explained() >= EXACT && best.form.maxAge > 0,
                "These terms explain " + Figures.percent(best.model.explained()) + " of how the recorded Priority of "
                        + Figures.count(jobs.size(), "job") + " varies.");
    }

    /** Only jobs of one size are compared, for backfill lets a smaller one pass whatever its priority. */
    Optional<PriorityGuess> fromOvertaking() {
        List<Overtaking> pairs = thinned(overtakings(), Overtaking::winner);
        if (pairs.size() < LEAST_ROWS) {
            return Optional.empty();
        }
        Fitted best = best(MAX_AGES, form -> {
            double[][] rows = pairs.stream()
                    .map(pair -> MathArrays.ebeSubtract(
                            terms(pair.winner, form, pair.winner.start()),
                            terms(pair.loser, form, pair.winner.start())))
                    .toArray(double[][]::new);
            Arrays.stream(rows).forEach(row -> row[SIZE] = 0);
            return new Fitted(form, rows, Regression.ranking(rows));
        });
        double[] weights = best.model.weights().toArray();
        long right = Arrays.stream(best.rows)
                .filter(row -> Regression.dot(row, weights) > 0)
                .count();
        return guess(
                best,
                USUAL_WEIGHT / Arrays.stream(weights).map(Math::abs).max().orElseThrow(),
                false,
                "Of " + Figures.count(pairs.size(), "pair")
                        + " of like jobs that waited together, these terms tell which started first in "
                        + Figures.percent((double) right / pairs.size()) + ".");
    }

    private Fitted best(List<Long> maxAges, Function<Form, Fitted> fit) {
        List<Long> ages = evidence.states("PriorityMaxAge")
                ? List.of(Math.max(60, evidence.stated.settings().duration("PriorityMaxAge", 0)))
                : maxAges;
        return series.stream()
                .flatMap(shares -> ages.stream().map(maxAge -> fit.apply(new Form(shares, maxAge))))
                .reduce((usual, other) ->
                        other.model.explained() > usual.model.explained() + CLEARLY_MORE ? other : usual)
                .orElseThrow();
    }

    private List<Overtaking> overtakings() {
        List<Overtaking> pairs = new ArrayList<>();
        SplittableRandom dice = new SplittableRandom(1);
        Deque<Observed> ahead = evidence.jobs.stream()
                .filter(job -> job.plain() && job.waited())
                .sorted(Comparator.comparingLong(Observed::since))
                .collect(Collectors.toCollection(ArrayDeque::new));
        Map<List<Long>, List<Observed>> waiting = new HashMap<>();
        Cluster cluster = evidence.stated.cluster();
        Function<Observed, List<Long>> shape = job -> List.of(
                job.cpus(),
                job.nodes(),
                job.gpus(),
                cluster.partition(job.partition())
                        .map(partition -> (long) partition.nodes().size())
                        .orElse(0L));
        for (Observed winner : evidence.jobs) {
            while (!ahead.isEmpty() && ahead.element().since() + Observed.PROMPT < winner.start()) {
                waiting.computeIfAbsent(shape.apply(ahead.element()), absent -> new ArrayList<>())
                        .add(ahead.remove());
            }
            List<Observed> rivals = waiting.getOrDefault(shape.apply(winner), new ArrayList<>());
            for (int tries = 0; tries < 4 && !rivals.isEmpty() && evidence.folds.learns(winner.start()); ) {
                int at = dice.nextInt(rivals.size());
                Observed loser = rivals.get(at);
                if (loser.start() <= winner.start() + Observed.PROMPT) {
                    rivals.set(at, Iterables.getLast(rivals));
                    rivals.remove(rivals.size() - 1);
                    continue;
                }
                tries++;
                if (loser.limit() <= winner.limit() && !loser.user().equals(winner.user())) {
                    pairs.add(new Overtaking(winner, loser));
                }
            }
        }
        return pairs;
    }

    private static <T> List<T> thinned(List<T> all, Function<T, Observed> job) {
        return Bursts.thinned(all, one -> job.apply(one).row()).limit(MOST_ROWS).toList();
    }

    /** The commonest QOS and partition have no term: the others count from them. */
    private double[] terms(Observed job, Form form, long time) {
        double[] terms = new double[NAMED + qos.size() + partitions.size()];
        Tres asked = job.row().requested();
        terms[0] = 1;
        terms[AGE] = form.maxAge == 0 ? 0 : Math.min(1, (double) (time - job.since()) / (double) form.maxAge);
        terms[FAIR_SHARE] = form.shares.of(job, time);
        terms[SIZE] = ((double) Math.max(1, asked.get(Tres.NODE)) / (double) total.get(Tres.NODE)
                        + (double) asked.get(Tres.CPU) / (double) total.get(Tres.CPU))
                / 2;
        if (qos.indexOf(job.qos()) > 0) {
            terms[NAMED + qos.indexOf(job.qos())] = 1;
        }
        if (partitions.indexOf(job.partition()) > 0) {
            terms[NAMED + qos.size() + partitions.indexOf(job.partition())] = 1;
        }
        return terms;
    }

    private Optional<PriorityGuess> guess(Fitted fitted, double scale, boolean exact, String why) {
        double[] weights = fitted.model.weights().toArray();
        double[] reach = new double[weights.length];
        for (int term = AGE; term < weights.length; term++) {
            int column = term;
            DoubleSummaryStatistics values =
                    Arrays.stream(fitted.rows).mapToDouble(row -> row[column]).summaryStatistics();
            reach[term] = Math.abs(weights[term]) * (values.getMax() - values.getMin());
        }
        double least = NOTABLE * (exact ? 0.2 : 1) * Arrays.stream(reach).max().orElseThrow();
        for (int term = AGE; term < weights.length; term++) {
            weights[term] = reach[term] > least ? scale * weights[term] : 0;
        }
        PriorityGuess guess = new PriorityGuess(
                Math.max(0, weights[AGE]),
                Math.max(0, weights[FAIR_SHARE]),
                exact ? weights[SIZE] : Math.max(0, weights[SIZE]),
                points(qos, weights, NAMED),
                points(partitions, weights, NAMED + qos.size()),
                fitted.form.maxAge == 0 ? SlurmDefaults.PRIORITY_MAX_AGE : fitted.form.maxAge,
                fitted.form.shares.halfLife,
                fitted.form.shares.classic,
                exact,
                why);
        return Optional.of(guess)
                .filter(any -> fitted.model.explained() > 0
                        && guess.weights().values().stream().anyMatch(weight -> weight > 0));
    }

    private static Map<String, Double> points(List<String> names, double[] weights, int first) {
        DoubleSummaryStatistics range =
                Arrays.stream(weights, first, first + names.size()).summaryStatistics();
        Map<String, Double> points = new TreeMap<>();
        for (int i = 0; i < names.size() && range.getMax() > range.getMin(); i++) {
            points.put(names.get(i), weights[first + i] - range.getMin());
        }
        return points;
    }
}
