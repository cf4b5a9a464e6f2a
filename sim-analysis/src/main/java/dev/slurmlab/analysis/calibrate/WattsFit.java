package dev.slurmlab.analysis.calibrate;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.energy.Energy;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.Percentiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Fits each kind of node's watts to the energy that Slurm measured. A meter reads a whole node, so only jobs that had their
 * nodes to themselves say anything.
 */
public final class WattsFit {
    /** Sensors are read too seldom for shorter jobs. */
    private static final long SHORTEST = 300;

    private static final int FEWEST_JOBS = 10;

    /** Above this a node's reading is a counter that wrapped, or none. */
    private static final double MOST_WATTS = 100_000;

    /** The mean power of a node during one job. */
    private record Reading(double watts, double nodeSeconds) {}

    /** @param error the median share by which a job's energy is missed, when the other half of the jobs is fitted */
    private record Kind(Node model, int jobs, double idle, double busy, double error) {}

    private final List<Kind> kinds = new ArrayList<>();
    private final double cpuWatts;

    public WattsFit(Site site, History history, Location where, Warnings warnings) {
        if (!history.columns().contains("ConsumedEnergyRaw")) {
            throw new InputException(where, "the export has no ConsumedEnergyRaw", "add that column to sacct's -o");
        }
        Cluster cluster = site.cluster();
        Map<List<Object>, Node> models = new LinkedHashMap<>();
        cluster.nodes().stream()
                .filter(node -> node.state() != Node.State.FUTURE)
                .forEach(node -> models.putIfAbsent(Energy.kindOf(node), node));
        ListMultimap<List<Object>, Reading> readings = ArrayListMultimap.create();
        try (Stream<JobRecord> jobs = history.records()) {
            jobs.forEach(job -> read(job, cluster, readings));
        }
        Optional<Energy> given = Energy.of(site).filter(Energy::hasWatts);
        models.forEach((kind, node) -> {
            if (readings.get(kind).size() >= FEWEST_JOBS) {
                kinds.add(fit(
                        node, readings.get(kind), given.map(energy -> energy.idleWatts(cluster.indexOf(node.name())))));
            } else {
                warnings.warn(
                        where,
                        "nodes like " + node.name() + " ran fewer than " + FEWEST_JOBS
                                + " whole-node jobs with an energy, so give their watts yourself");
            }
        });
        if (kinds.isEmpty()) {
            throw new InputException(
                    where,
                    "too few jobs had whole nodes of one kind for five minutes, with a NodeList and an energy",
                    "export a longer period, from a cluster with AcctGatherEnergyType");
        }
        if (!site.settings().options("PrologFlags").has("Contain")) {
            warnings.warn(
                    where,
                    "without PrologFlags=Contain, Slurm counts a job's first node twice while srun runs, so these watts may be too high");
        }
        cpuWatts = kinds.stream()
                .filter(kind -> Gres.gpus(kind.model.gres()) == 0)
                .mapToDouble(kind -> (kind.busy - kind.idle) / kind.model.cpus())
                .average()
                .orElse(0);
    }

    private static void read(JobRecord job, Cluster cluster, Multimap<List<Object>, Reading> readings) {
        String joules = job.columns().getOrDefault("ConsumedEnergyRaw", "");
        if (!job.started()
                || !job.state().isEnded()
                || job.elapsed(job.end()) < SHORTEST
                || !joules.matches("[1-9]\\d{0,17}")
                || job.wholeNodeList().isEmpty()) {
            return;
        }
        List<String> names = HostList.expand(job.nodeList());
        List<Node> nodes = names.stream()
                .filter(name -> cluster.indexOf(name) >= 0)
                .map(name -> cluster.node(cluster.indexOf(name)))
                .toList();
        double nodeSeconds = (double) names.size() * (double) job.elapsed(job.end());
        double watts = (double) Long.parseLong(joules) / nodeSeconds;
        if (nodes.size() == names.size()
                && nodes.stream().map(Energy::kindOf).distinct().count() == 1
                && watts < MOST_WATTS
                && job.allocated().get(Tres.CPU)
                        >= nodes.stream().mapToLong(Node::usableCpus).sum()) {
            readings.put(Energy.kindOf(nodes.get(0)), new Reading(watts, nodeSeconds));
        }
    }

    /** No job shows an idle node, so unless that is given, the quietest jobs stand in. */
    private static Kind fit(Node model, List<Reading> readings, Optional<Double> idle) {
        int half = readings.size() / 2;
        double earlier = mean(readings.subList(0, half));
        List<Double> errors = readings.subList(half, readings.size()).stream()
                .map(one -> Math.abs(earlier / one.watts - 1))
                .sorted()
                .toList();
        double busy = mean(readings);
        double quiet = idle.orElseGet(() ->
                Percentiles.of(readings.stream().map(Reading::watts).sorted().toList(), 2));
        return new Kind(model, readings.size(), Math.min(busy, quiet), busy, Percentiles.of(errors, 50));
    }

    private static double mean(List<Reading> readings) {
        return readings.stream().mapToDouble(one -> one.watts * one.nodeSeconds).sum()
                / readings.stream().mapToDouble(Reading::nodeSeconds).sum();
    }

    /** Beside GPUs, a CPU draws what it does on the other nodes. */
    private double perCpu(Kind kind) {
        double all = (kind.busy - kind.idle) / kind.model.cpus();
        return Gres.gpus(kind.model.gres()) == 0 ? all : Math.min(all, cpuWatts);
    }

    private double perGpu(Kind kind) {
        return Gres.gpus(kind.model.gres()) == 0
                ? 0
                : Math.max(0, kind.busy - kind.idle - perCpu(kind) * kind.model.cpus())
                        / (double) Gres.gpus(kind.model.gres());
    }

    /** For sim.conf. */
    public String lines() {
        StringBuilder text = new StringBuilder();
        kinds.forEach(kind -> text.append(String.format(
                Locale.ROOT,
                "# Nodes like %s drew %.0f W in %s whole-node jobs. One job's energy is typically missed by %s.\n",
                kind.model.name(),
                kind.busy,
                Figures.count(kind.jobs),
                Figures.percent(kind.error))));
        return text
                + line(Energy.IDLE, Kind::idle)
                + line(Energy.PER_CPU, this::perCpu)
                + line(Energy.PER_GPU, this::perGpu);
    }

    private String line(String key, ToDoubleFunction<Kind> watts) {
        return kinds.stream()
                .map(kind -> String.format(Locale.ROOT, "%s=%.2f", kind.model.name(), watts.applyAsDouble(kind)))
                .collect(Collectors.joining(",", key + "=", "\n"));
    }

    public Json json() {
        return Json.object()
                .put(
                        "kinds",
                        Lists.transform(
                                kinds,
                                kind -> Json.object()
                                        .put("node", kind.model.name())
                                        .put("jobs", kind.jobs)
                                        .put("watts_idle", kind.idle)
                                        .put("watts_per_cpu", perCpu(kind))
                                        .put("watts_per_gpu", perGpu(kind))
                                        .put("median_error", kind.error)));
    }
}
