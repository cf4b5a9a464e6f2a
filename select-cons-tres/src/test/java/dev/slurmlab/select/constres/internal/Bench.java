package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.Switch;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A cons selector on its own, with the test in the engine's place. */
final class Bench implements SelectContext {
    final Cluster cluster;
    final NodeSelector selector;
    boolean exhaustive;
    long now = 100;

    private final Site site;
    private final List<Job> running = new ArrayList<>();
    private int started;

    /** The settings come after those for cons_tres by cores in Slurm 22.05. */
    Bench(Cluster cluster, String... settings) {
        this.cluster = cluster;
        Stream<String> usual = Stream.of("SlurmVersion=22.05", "SelectTypeParameters=CR_Core");
        site = Site.builder(cluster)
                .settings(Settings.of(Stream.concat(usual, Stream.of(settings)).toArray(String[]::new)))
                .build();
        boolean res = site.settings().text("SelectType", "").equals("select/cons_res");
        selector = (res ? new ConsPlugin.ConsRes() : new ConsPlugin.ConsTres()).create(this);
    }

    static Node.Builder node(int number, int sockets, int coresPerSocket, int threads) {
        return Node.builder("n" + number)
                .sockets(sockets)
                .coresPerSocket(coresPerSocket)
                .threadsPerCore(threads)
                .cpus(sockets * coresPerSocket * threads)
                .memory(32_000);
    }

    /** Nodes n1, n2 and so on in one partition. */
    static Cluster cluster(int size, IntFunction<Node.Builder> numbered, Switch... switches) {
        List<Node> nodes = IntStream.rangeClosed(1, size)
                .mapToObj(number -> numbered.apply(number).build())
                .toList();
        return new Cluster(nodes, List.of(Partition.builder("batch").build()), List.of(switches));
    }

    static Cluster withCores(int... cores) {
        return cluster(cores.length, number -> node(number, 1, cores[number - 1], 1));
    }

    /** As {@code -n}. */
    static Demand.Builder tasks(int count) {
        return tasks(count, 1);
    }

    /** As {@code -n} with {@code -c}. */
    static Demand.Builder tasks(int count, int cpusEach) {
        return Demand.builder(0)
                .tasks(count)
                .cpusPerTask(cpusEach)
                .minCpusPerNode(cpusEach)
                .cpus(count * cpusEach)
                .maxNodes(count);
    }

    /** As {@code -N} with {@code -n}. */
    static Demand.Builder nodes(int count, int tasks) {
        return tasks(tasks).minNodes(count).wantedNodes(count).maxNodes(count);
    }

    NodeMask all() {
        return NodeMask.all(cluster.size());
    }

    Fitter fitter(Demand.Builder demand) {
        return selector.prepare(demand.build());
    }

    /** Writes where a demand would go as {@code n1:4 n2:6}, or {@code waits}. */
    String shares(Demand.Builder demand, Victim... victims) {
        return describe(fitter(demand).place(all(), List.of(victims)));
    }

    String describe(Allocation allocation) {
        return allocation == null
                ? "waits"
                : IntStream.range(0, allocation.size())
                        .mapToObj(i -> cluster.node(allocation.node(i)).name() + ":" + allocation.cpus(i))
                        .collect(Collectors.joining(" "));
    }

    Allocation place(Demand.Builder demand) {
        return fitter(demand).place(all(), List.of());
    }

    Job start(Demand.Builder demand, long end) {
        return start(place(demand), end);
    }

    /** Takes some cores of the node with this number. */
    Job occupy(int number, int cores, long end) {
        return start(nodes(1, cores).requiredNodes(List.of(number - 1)), end);
    }

    Job start(Allocation allocation, long end) {
        int slot = started++;
        Job job = (Job) Proxy.newProxyInstance(
                Job.class.getClassLoader(),
                new Class<?>[] {Job.class},
                (self, method, arguments) -> switch (method.getName()) {
                    case "id", "listPosition" -> slot + 1L;
                    case "slot" -> (Object) slot;
                    case "expectedEnd" -> end;
                    case "allocation", "countedCpus" -> allocation;
                    case "equals" -> self == arguments[0];
                    default -> throw new UnsupportedOperationException(method.getName());
                });
        running.add(job);
        running.sort(Comparator.comparingLong(Job::expectedEnd).thenComparingLong(Job::id));
        selector.allocated(job);
        return job;
    }

    void end(Job job) {
        running.remove(job);
        selector.released(job);
    }

    long estimate(Demand.Builder demand) {
        return fitter(demand).willRun(all(), List.of(), now, Times.NEVER, new Estimate(cluster.size()));
    }

    @Override
    public Site site() {
        return site;
    }

    @Override
    public long now() {
        return now;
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
        return Math.max(job.expectedEnd(), now + 1);
    }
}
