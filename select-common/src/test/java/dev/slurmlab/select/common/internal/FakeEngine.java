package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.Switch;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;

/** A workspace on nodes of given sizes, with the test in the engine's place. */
final class FakeEngine implements SelectContext {
    static final int MEMORY = 1000;

    final Workspace space;
    final List<Job> running = new ArrayList<>();
    boolean exhaustive;

    private final Site site;
    private int started;

    FakeEngine(List<Node> nodes, Switch... switches) {
        site = Site.builder(
                        new Cluster(nodes, List.of(Partition.builder("batch").build()), List.of(switches)))
                .build();
        space = new Workspace(this);
    }

    static Node.Builder node(int index, int cores) {
        return Node.builder("n" + index).cpus(cores).coresPerSocket(cores).memory(MEMORY);
    }

    static List<Node> nodes(int size, IntUnaryOperator cores) {
        return IntStream.range(0, size)
                .mapToObj(index -> node(index, cores.applyAsInt(index)).build())
                .toList();
    }

    static NodeMask randomMask(Random random, int size, double density) {
        return NodeMask.of(
                size,
                IntStream.range(0, size)
                        .filter(node -> random.nextDouble() < density)
                        .toArray());
    }

    /** A rule under which a node offers its free cores, if they and its memory are what the demand asks of each node. */
    OfferRule rule(Demand.Builder demand) {
        OfferRule rule = new OfferRule(demand.build(), space, false) {
            @Override
            protected int offer(int kind, Free free) {
                return free.cores() >= demand.minCpusPerNode() && free.memory() >= demand.memoryPerNode()
                        ? free.cores()
                        : 0;
            }
        };
        rule.floor = Math.max(1, rule.demand.minCpusPerNode());
        rule.computeIdleOffers(space.machine, space.scratch);
        return rule;
    }

    /** Ends a running job, or starts one on a few nodes that have a free core. */
    void changeAtRandom(Random random) {
        if (!running.isEmpty() && random.nextInt(3) == 0) {
            space.ledger.remove(running.remove(random.nextInt(running.size())));
            return;
        }
        int size = space.machine.size();
        int[] nodes = random.ints(1 + random.nextInt(5), 0, size)
                .filter(node -> freeCores(node, 0) > 0)
                .sorted()
                .distinct()
                .toArray();
        if (nodes.length == 0) {
            return;
        }
        Allocation.Builder builder = Allocation.on(NodeMask.of(size, nodes));
        int[] cores = new int[nodes.length];
        for (int position = 0; position < nodes.length; position++) {
            cores[position] = 1 + random.nextInt(freeCores(nodes[position], 0));
            builder.cpus(position, cores[position]).memory(position, random.nextInt(100));
        }
        Job job = job(builder.build(), 1 + random.nextInt(50));
        running.add(job);
        space.ledger.add(job, new Claim(rule(Demand.builder(0)), cores));
    }

    private Job job(Allocation allocation, long end) {
        int slot = started++;
        return (Job) Proxy.newProxyInstance(
                Job.class.getClassLoader(),
                new Class<?>[] {Job.class},
                (self, method, arguments) -> switch (method.getName()) {
                    case "id", "listPosition" -> slot + 1L;
                    case "slot" -> (Object) slot;
                    case "expectedEnd" -> end;
                    case "allocation", "countedCpus" -> allocation;
                    case "equals" -> self == arguments[0];
                    case "toString" -> "job " + (slot + 1);
                    default -> throw new UnsupportedOperationException(method.getName());
                });
    }

    /** The plain reference: a node's cores, less those of the jobs that end after a time. */
    int freeCores(int node, long time) {
        return space.machine.cores(node) - (int) used(node, time, Allocation::cpus);
    }

    long freeMemory(int node, long time) {
        return MEMORY - used(node, time, Allocation::memory);
    }

    private long used(int node, long time, ToLongBiFunction<Allocation, Integer> amount) {
        long sum = 0;
        for (Job job : running) {
            Allocation allocation = job.allocation();
            if (job.expectedEnd() > time && allocation.nodes().contains(node)) {
                sum += amount.applyAsLong(
                        allocation, Arrays.binarySearch(allocation.nodes().toArray(), node));
            }
        }
        return sum;
    }

    @Override
    public Site site() {
        return site;
    }

    @Override
    public long now() {
        return 0;
    }

    @Override
    public boolean exhaustive() {
        return exhaustive;
    }

    @Override
    public Warnings warnings() {
        return Warnings.IGNORE;
    }

    @Override
    public List<Job> running() {
        return running;
    }

    @Override
    public Fitter fitter(Demand demand, PlacementRule rule) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long releaseTime(Job job) {
        return job.expectedEnd();
    }
}
