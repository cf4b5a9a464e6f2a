package dev.slurmlab.analysis.generate;

import dev.slurmlab.analysis.internal.syntax.Fractions;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.math3.random.MersenneTwister;
import org.apache.commons.math3.random.RandomGenerator;

/** The job classes of a description, each drawn as often as its Share or its own Load demands. */
final class JobMix implements JobSource {
    private static final int PILOT_DRAWS = 4000;

    /** What one burst of a class holds on average. */
    private record Pilot(JobClass jobs, double submissions, double cpuSeconds, double gpuSeconds) {
        static Pilot of(JobClass jobs) {
            RandomGenerator random = new MersenneTwister(0);
            double submissions = 0;
            double cpuSeconds = 0;
            double gpuSeconds = 0;
            for (int i = 0; i < PILOT_DRAWS; i++) {
                for (Draft draft : jobs.drawBurst(random)) {
                    submissions++;
                    cpuSeconds += draft.cpuSeconds();
                    gpuSeconds += draft.gpuSeconds();
                }
            }
            return new Pilot(jobs, submissions / PILOT_DRAWS, cpuSeconds / PILOT_DRAWS, gpuSeconds / PILOT_DRAWS);
        }

        /** The bursts a second that keep all of its nodes' GPUs, or else CPUs, busy. */
        double saturation() {
            Stream<Node> nodes = jobs.nodesUsed().stream();
            return gpuSeconds > 0
                    ? nodes.mapToLong(node -> Gres.gpus(node.gres())).sum() / gpuSeconds
                    : nodes.mapToLong(Node::usableCpus).sum() / cpuSeconds;
        }

        double ownRate() {
            return jobs.line().has("Load") ? Fractions.between(jobs.line(), "Load", 0, 0.0001, 100) * saturation() : 0;
        }

        double share() {
            return jobs.line().has("Load")
                    ? 0
                    : jobs.line().get("Share").map(Fractions::positive).orElse(1.0) / submissions;
        }
    }

    private final Weighted<JobClass> classes;
    private final double busyCpus;

    /** Mixes the classes so that they keep {@code wantedCpus} busy, unless each has a Load of its own. */
    JobMix(Description description, Site site, Population population, double wantedCpus, Warnings warnings) {
        List<Settings> lines = description.classes().isEmpty() ? general(site.cluster()) : description.classes();
        List<Pilot> pilots = lines.stream()
                .map(line -> Pilot.of(new JobClass(line, site, population)))
                .toList();
        double fixedCpus = 0;
        double sharedWork = 0;
        for (Pilot pilot : pilots) {
            fixedCpus += pilot.ownRate() * pilot.cpuSeconds;
            sharedWork += pilot.share() * pilot.cpuSeconds;
        }
        if (sharedWork > 0 && fixedCpus >= wantedCpus) {
            throw new InputException(
                    lines.get(0).get("JobClass").orElseThrow().location(),
                    "the classes that have a Load of their own leave no room for the others",
                    "raise the general Load, or lower theirs");
        }
        double scale = sharedWork > 0 ? (wantedCpus - fixedCpus) / sharedWork : 0;
        busyCpus = sharedWork > 0 ? wantedCpus : fixedCpus;
        double[] rates = pilots.stream()
                .mapToDouble(pilot -> pilot.ownRate() + scale * pilot.share())
                .toArray();
        classes = new Weighted<>(pilots.stream().map(Pilot::jobs).toList(), rates);
        for (int i = 0; i < rates.length; i++) {
            warnIfOverloaded(pilots.get(i), rates[i], busyCpus / Generator.cpus(site.cluster()), warnings);
        }
    }

    private static void warnIfOverloaded(Pilot pilot, double rate, double clusterLoad, Warnings warnings) {
        double load = rate / pilot.saturation();
        if (pilot.share() > 0 && load > 1.05 * Math.max(1, clusterLoad)) {
            Setting name = pilot.jobs.line().get("JobClass").orElseThrow();
            warnings.warn(
                    name.location(),
                    String.format(
                            Locale.ROOT,
                            "%s alone asks for %.0f%% of the nodes that it can use, so its queue will only grow",
                            name,
                            100 * load));
        }
    }

    /** A mix for any cluster: each partition that adds nodes gets serial, small and parallel jobs, and GPU jobs if it has GPUs. */
    private static List<Settings> general(Cluster cluster) {
        List<Partition> partitions = new ArrayList<>(List.of(Pool.partition(cluster, "")));
        partitions.addAll(cluster.partitions());
        Set<String> covered = new HashSet<>();
        StringBuilder text = new StringBuilder();
        for (Partition partition : partitions) {
            List<Node> fresh = partition.nodes().stream()
                    .filter(name -> isOpen(partition) && covered.add(name))
                    .map(name -> cluster.node(cluster.indexOf(name)))
                    .filter(Pool::works)
                    .toList();
            if (!fresh.isEmpty()) {
                text.append(general(partition, fresh));
            }
        }
        if (text.length() == 0) {
            throw new InputException(
                    "no partition is up, open to all accounts and has a working node",
                    "name a partition in a --description");
        }
        return Description.parse("the general mix", text.toString()).classes();
    }

    private static String general(Partition partition, List<Node> nodes) {
        int size = nodes.size();
        long withGpus =
                nodes.stream().filter(node -> Gres.gpus(node.gres()) > 0).count();
        // Parallel jobs grow with the partition, so their number must not.
        String mix = String.format(
                Locale.ROOT,
                """
                JobClass=DEFAULT Partition="%s" QOS="%s" RunTime=1..12:00:00 Timeouts=0.02 Failures=0.05
                JobClass=serial Share=%.3f Burst=1@4,2..20
                JobClass=small Share=%.3f CPUs=2..%d
                JobClass=parallel Share=%.3f Nodes=1..%d
                """,
                partition.name(),
                requiredQos(partition).orElse("none"),
                0.5 * size,
                0.35 * size,
                Math.max(2, nodes.get(0).usableCpus()),
                0.15 * Math.min(size, 50),
                Math.max(2, size / 8));
        return withGpus == 0
                ? mix
                : mix + String.format(Locale.ROOT, "JobClass=gpu Share=%.3f GPUs=1 CPUs=1..4\n", 0.2 * withGpus);
    }

    /** The first QOS that a partition allows, if it does not allow the usual one. */
    private static Optional<String> requiredQos(Partition partition) {
        List<String> allowed =
                partition.options().get("AllowQos").map(Setting::asList).orElse(List.of());
        boolean open =
                allowed.stream().anyMatch(name -> name.equalsIgnoreCase("ALL") || name.equalsIgnoreCase(Qos.NORMAL));
        return open ? Optional.empty() : allowed.stream().findFirst().map(name -> name.toLowerCase(Locale.ROOT));
    }

    private static boolean isOpen(Partition partition) {
        return partition.state() == Partition.State.UP
                && (partition.isDefault()
                        || partition.options().text("AllowAccounts", "ALL").equalsIgnoreCase("ALL"));
    }

    double busyCpus() {
        return busyCpus;
    }

    @Override
    public List<Draft> drawBurst(RandomGenerator random) {
        return classes.draw(random).drawBurst(random);
    }
}
