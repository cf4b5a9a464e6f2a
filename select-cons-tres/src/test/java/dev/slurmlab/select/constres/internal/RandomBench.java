package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Switch;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws a cluster of up to three bitmap words, its settings, and demands that use every feature now and then. */
final class RandomBench {
    final Bench bench;

    private final Random random;
    private final int size;
    private final boolean oversubscribed;

    RandomBench(long seed, String... releases) {
        random = new Random(seed);
        size = 1 + random.nextInt(random.nextBoolean() ? 10 : 150);
        oversubscribed = oneIn(6);
        String release = pick(releases);
        bench = new Bench(
                drawCluster(),
                "SlurmVersion=" + release,
                "SelectType=select/" + (!release.equals("26.05") && oneIn(3) ? "cons_res" : "cons_tres"),
                "SelectTypeParameters="
                        + pick("CR_Core", "CR_Core_Memory", "CR_Core_Memory", "CR_CPU_Memory", "CR_Socket_Memory")
                        + pick("", "", "", "", ",CR_LLN", ",CR_ONE_TASK_PER_CORE"),
                "SchedulerParameters=" + pick("", "", "pack_serial_at_end", "bf_window_linear=200"));
    }

    private Cluster drawCluster() {
        List<Node.Builder> kinds =
                Stream.generate(this::drawNode).limit(1 + random.nextInt(3)).toList();
        int stretch = 1 + random.nextInt(size);
        List<Node> nodes = IntStream.range(0, size)
                .mapToObj(i -> kinds.get(i / stretch % kinds.size())
                        .name("n" + (i + 1))
                        .build())
                .toList();
        Partition capped = Partition.builder("capped").maxCpusPerNode(6).build();
        return new Cluster(
                nodes, List.of(Partition.builder("batch").build(), capped), oneIn(3) ? drawTree() : List.of());
    }

    private Node.Builder drawNode() {
        return Bench.node(0, 2, 2 + random.nextInt(3), oneIn(3) ? 2 : 1)
                .weight(1 + random.nextInt(2))
                .specializedCores(oneIn(8) ? 1 : 0)
                .gres(oneIn(2) ? List.of(new Gres("gpu", "a", 2), new Gres("gpu", "b", 2)) : List.of());
    }

    private List<Switch> drawTree() {
        int leaves = 1 + random.nextInt(4);
        List<Switch> switches = new ArrayList<>();
        for (int leaf = 0; leaf < leaves; leaf++) {
            List<String> names = IntStream.range(leaf * size / leaves, (leaf + 1) * size / leaves)
                    .mapToObj(i -> "n" + (i + 1))
                    .toList();
            switches.add(new Switch("leaf" + leaf, names, List.of()));
        }
        switches.add(new Switch(
                "spine", List.of(), switches.stream().map(Switch::name).toList()));
        return switches;
    }

    Demand demand() {
        int tasks = 1 + random.nextInt(oneIn(2) ? 6 : 2 * size);
        Demand.Builder demand = Bench.tasks(tasks, oneIn(4) ? 1 + random.nextInt(3) : 1);
        if (oneIn(3)) {
            int nodes = 1 + random.nextInt(Math.min(tasks, size));
            int most = Math.min(tasks, nodes + (oneIn(3) ? 3 : 0));
            demand.minNodes(nodes).wantedNodes(most).maxNodes(most);
        }
        List<Gres> gpus = List.of(new Gres("gpu", pick("", "a"), 1));
        switch (random.nextInt(20)) {
            case 0 -> demand.gresPerNode(gpus).cpusPerGpu(random.nextInt(3));
            case 1 -> demand.gresPerTask(gpus);
            case 2 -> demand.gresPerJob(List.of(new Gres("gpu", "", tasks))).cpusPerGpu(random.nextInt(3));
            case 3 -> demand.contiguous(true);
            case 4 -> demand.spread(true);
            case 5 -> demand.requiredNodes(List.of(random.nextInt(size)));
            case 6 -> demand.switches(1);
            case 7 -> demand.threadsPerCore(1);
            case 8 -> demand.partitionIndex(1);
            case 9, 10 -> demand.exclusive(true);
            default -> demand.jobsPerResource(oversubscribed ? 2 : 1);
        }
        return (oneIn(2)
                        ? demand.memoryPerCpu(1000L * (1 + random.nextInt(6)))
                        : demand.memoryPerNode(4000L * random.nextInt(6)))
                .build();
    }

    NodeMask candidates() {
        NodeMask nodes = bench.all();
        for (int holes = random.nextInt(4); holes > 0; holes--) {
            int from = random.nextInt(size);
            IntStream.range(from, Math.min(size, from + 1 + random.nextInt(1 + size / 4)))
                    .forEach(nodes::remove);
        }
        return nodes;
    }

    List<Victim> victims() {
        PreemptMode mode = oneIn(2) ? PreemptMode.CANCEL : PreemptMode.SUSPEND;
        return oneIn(4)
                ? bench.running().stream()
                        .filter(job -> oneIn(3))
                        .map(job -> new Victim(job, mode))
                        .toList()
                : List.of();
    }

    /** Starts a job if it fits, and now and then ends one. */
    void step() {
        if (oneIn(4) && !bench.running().isEmpty()) {
            bench.end(bench.running().get(random.nextInt(bench.running().size())));
        }
        startOne();
    }

    /** Jobs have distinct ends, so that a time names one moment of the timeline. */
    void startOne() {
        Allocation allocation = bench.selector.prepare(demand()).place(candidates(), List.of());
        long end = time();
        if (allocation != null && bench.running().stream().noneMatch(job -> job.expectedEnd() == end)) {
            bench.start(allocation, end);
        }
    }

    long time() {
        return bench.now + 1 + random.nextInt(1 << (5 + random.nextInt(10)));
    }

    private boolean oneIn(int count) {
        return random.nextInt(count) == 0;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
