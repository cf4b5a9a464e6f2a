package dev.slurmlab.analysis.fit;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Percentiles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds whole-node allocation, and how far backfill reaches. */
final class SchedulerSearch {
    private static final String PARAMETERS = "SchedulerParameters";
    private static final double LEAST_GAIN = 0.03;

    /** No row shows backfill's options, so one must help clearly, and in both sets of stretches. */
    private static final double BLIND_GAIN = 0.08;

    private static final int BLIND_JOBS = 1000;

    private static final int LONGEST_WINDOW_MINUTES = 43_200;

    private SchedulerSearch() {}

    /** Where nodes are shared, running jobs name more nodes between them than there are. */
    static Optional<Inference> wholeNodes(Evidence evidence, NodePool pool) {
        Cluster cluster = evidence.stated.cluster();
        int size = pool.nodes.count();
        long perNode = cluster.total(pool.nodes).get(Tres.CPU) / size;
        long partial = pool.jobs.stream()
                .filter(job -> job.cpus() < job.nodes() * perNode)
                .count();
        long peak = new Occupation(pool.jobs, Observed::nodes, evidence.folds).peak();
        boolean shares = !evidence.stated.selectType().equalsIgnoreCase("select/linear")
                && pool.partitions.stream()
                        .flatMap(name -> cluster.partition(name).stream())
                        .allMatch(one -> one.overSubscribe() == Partition.OverSubscribe.NO);
        if (!shares
                || partial < 0.05 * pool.jobs.size()
                || (double) peak > 1.02 * size
                || (double) peak < 0.75 * size) {
            return Optional.empty();
        }
        UnaryOperator<Site> change = original -> {
            Site site = original;
            for (String name : pool.partitions) {
                site = Evidence.withPartition(site, name, one -> one.overSubscribe(Partition.OverSubscribe.EXCLUSIVE));
            }
            return site;
        };
        return Optional.of(Inference.of(
                "whole_nodes",
                pool.partitions.stream()
                        .map(name -> "PartitionName." + name + ".OverSubscribe=EXCLUSIVE")
                        .collect(Collectors.joining(" ")),
                Figures.count(partial, "job") + " did not fill their nodes, yet running jobs never named more than "
                        + peak + " nodes between them.",
                change,
                evidence.folds,
                LEAST_GAIN));
    }

    static Optional<Inference> backfill(Evidence evidence, Referee referee, Site current) {
        Settings settings = evidence.stated.settings();
        List<Long> limits = evidence.jobs.stream().map(Observed::limit).sorted().toList();
        long minutes = Math.min(LONGEST_WINDOW_MINUTES, Percentiles.of(limits, 99) / 60);
        List<String> options =
                new ArrayList<>(List.of("bf_max_job_test=30", "bf_max_job_test=100", "bf_max_job_user=5"));
        if (minutes > SlurmDefaults.BF_WINDOW_MINUTES) {
            options.add("bf_window=" + minutes);
        }
        options.removeIf(option -> Stream.of(settings, current.settings())
                        .anyMatch(given -> given.options(PARAMETERS).has(option.replaceFirst("=.*", "")))
                || (evidence.guessesUsers && option.contains("user"))
                || !settings.text("SchedulerType", "sched/backfill").equalsIgnoreCase("sched/backfill"));
        Referee.Replayed before = referee.replay(current);
        int[] jobs = referee.sample(evidence.folds::learns, job -> true, before);
        if (jobs.length < BLIND_JOBS) {
            return Optional.empty();
        }
        Function<String, Referee.Replayed> after =
                option -> referee.replay(Evidence.append(current, PARAMETERS, option));
        return options.stream()
                .min(Comparator.comparingDouble(
                        option -> referee.closeness(after.apply(option), jobs).error()))
                .filter(option -> referee.helps(before, after.apply(option), jobs, Closeness::error, BLIND_GAIN))
                .map(option -> Inference.of(
                        "backfill",
                        PARAMETERS + "." + option,
                        "Of " + String.join(", ", options)
                                + ", this brought replays nearest to the history. No row shows it directly.",
                        site -> Evidence.append(site, PARAMETERS, option),
                        evidence.folds,
                        BLIND_GAIN));
    }
}
