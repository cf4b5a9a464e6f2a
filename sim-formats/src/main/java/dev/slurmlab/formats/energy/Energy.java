package dev.slurmlab.formats.energy;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.text.Excerpts;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a site's nodes draw and cost. A job is charged for its CPUs and GPUs, and for its share of its nodes' idle draw
 * and wear, so a job with whole nodes has the figure that their meters would show. The rest is idle.
 */
public final class Energy {
    public static final String IDLE = "WattsIdle";
    public static final String PER_CPU = "WattsPerCPU";
    public static final String PER_GPU = "WattsPerGPU";

    private static final String OFF = "WattsOff";
    private static final String NODE_PRICE = "NodePrice";
    private static final String LIFE = "NodeLife";
    private static final String PUE = "PUE";
    private static final double YEAR = 365.25 * 86_400;

    /**
     * What something draws at the nodes.
     *
     * @param idleWatts the part of the watts that the nodes would draw anyway
     * @param wear the money that their hardware loses in a second
     */
    public record Draw(double watts, double idleWatts, double wear) {}

    private final Site site;
    private final Cluster cluster;
    private final double[] off;
    private final double[] idle;
    private final double[] perCpu;
    private final double[] perGpu;
    private final double[] price;
    private final double[] life;
    private final double pue;
    private final Optional<Tariff> tariff;
    private final Optional<Tariff> carbon;

    private Energy(Site site) {
        this.site = site;
        cluster = site.cluster();
        Settings settings = site.settings();
        off = byNode(OFF, 0, 0, 1e6);
        idle = byNode(IDLE, 0, 0, 1e6);
        perCpu = byNode(PER_CPU, 0, 0, 1e6);
        perGpu = byNode(PER_GPU, 0, 0, 1e6);
        price = byNode(NODE_PRICE, 0, 0, 1e12);
        life = byNode(LIFE, Double.POSITIVE_INFINITY, 0.01, 1000);
        pue = settings.get(PUE).map(setting -> setting.asDouble(1, 10)).orElse(1.0);
        tariff = settings.get(Tariff.PRICE).map(Tariff::new);
        carbon = settings.get(Tariff.CARBON).map(Tariff::new);
        needs(IDLE, OFF, PER_CPU, PER_GPU, PUE, Tariff.PRICE, Tariff.CARBON);
        needs(NODE_PRICE, LIFE);
        for (int node = 0; node < off.length; node++) {
            if (off[node] > idle[node]) {
                throw settings.get(OFF)
                        .orElseThrow()
                        .invalid(
                                "is above " + IDLE + " for "
                                        + cluster.node(node).name(),
                                "lower it");
            }
        }
    }

    /** Empty unless sim.conf asks for it. Bad values are refused. */
    public static Optional<Energy> of(Site site) {
        return Stream.of(OFF, IDLE, PER_CPU, PER_GPU, NODE_PRICE, LIFE, PUE, Tariff.PRICE, Tariff.CARBON)
                        .anyMatch(site.settings()::has)
                ? Optional.of(new Energy(site))
                : Optional.empty();
    }

    private void needs(String key, String... others) {
        Stream.of(others)
                .flatMap(other -> site.settings().get(other).stream())
                .findFirst()
                .filter(any -> !site.settings().has(key))
                .ifPresent(setting -> {
                    throw new InputException(
                            setting.location(), setting.key() + " means nothing without " + key, "set " + key + " too");
                });
    }

    /** Nodes are of one kind if these are equal. */
    public static List<Object> kindOf(Node node) {
        return List.of(node.cpus(), node.memory(), node.gres(), node.features());
    }

    /** A list such as {@code 120,g1=400}: a value for all, and values for the kinds of some nodes. Every node that it concerns needs one; {@code unset} serves if there is no list. */
    private double[] byNode(String key, double unset, double least, double most) {
        double[] values = new double[cluster.size()];
        Setting list = site.settings().get(key).orElse(null);
        if (list == null) {
            Arrays.fill(values, unset);
            return values;
        }
        double general = Double.NaN;
        int generals = 0;
        Map<Object, Double> given = new HashMap<>();
        for (String item : list.asList()) {
            int equals = item.indexOf('=');
            double value = new Setting(key, item.substring(equals + 1), list.location()).asDouble(least, most);
            if (equals < 0 || item.regionMatches(true, 0, "ALL=", 0, 4)) {
                general = value;
                generals += equals < 0 ? 1 : 0;
                continue;
            }
            for (String name : list.parse(whole -> HostList.expand(item.substring(0, equals)))) {
                if (cluster.indexOf(name) < 0) {
                    throw list.invalid(
                            "names " + Excerpts.quote(name) + ", which is no node", "name one node of each kind");
                }
                given.put(name, value);
                given.put(kindOf(cluster.node(cluster.indexOf(name))), value);
            }
        }
        if (generals > 1) {
            throw list.invalid(
                    "has several values for all nodes", "write decimals with a point, and other kinds as NODE=VALUE");
        }
        for (int index = 0; index < values.length; index++) {
            Node node = cluster.node(index);
            double value = given.getOrDefault(node.name(), given.getOrDefault(kindOf(node), general));
            boolean concerned =
                    node.state() != Node.State.FUTURE && (!key.equals(PER_GPU) || Gres.gpus(node.gres()) > 0);
            if (Double.isNaN(value) && concerned) {
                throw list.invalid(
                        "has no value for " + node.name(), "add " + node.name() + "=VALUE, or a value for all nodes");
            }
            values[index] = concerned ? value : unset;
        }
        return values;
    }

    public void warnOfGaps(Warnings warnings) {
        if (tariff.isPresent() && !site.settings().has(LIFE)) {
            site.settings()
                    .get(NODE_PRICE)
                    .ifPresent(given ->
                            warnings.warn(given.location(), "without NodeLife, the cost is that of the energy alone"));
        }
    }

    public boolean hasWatts() {
        return site.settings().has(IDLE);
    }

    public boolean hasCarbon() {
        return carbon.isPresent();
    }

    public boolean hasCost() {
        return tariff.isPresent() || site.settings().has(LIFE);
    }

    /** What all the nodes cost to buy; NaN if that is not given. */
    public double hardwarePrice() {
        return site.settings().has(NODE_PRICE) ? Arrays.stream(price).sum() : Double.NaN;
    }

    public double pue() {
        return pue;
    }

    public double idleWatts(int node) {
        return idle[node];
    }

    /** The whole machine, on and idle. */
    public Draw baseline() {
        double watts = Arrays.stream(idle).sum();
        return new Draw(
                watts,
                watts,
                IntStream.range(0, price.length).mapToDouble(this::wear).sum());
    }

    /** What a node saves while it is powered down. */
    public Draw saving(String name) {
        int node = cluster.indexOf(name);
        double watts = node < 0 ? 0 : idle[node] - off[node];
        return new Draw(watts, watts, 0);
    }

    /** A running job. A record does not say how its CPUs and GPUs lay on its nodes, so they are spread by the nodes' sizes. */
    public Draw of(JobRecord job) {
        int[] nodes = nodesOf(job);
        double cpus = Arrays.stream(nodes)
                .mapToLong(node -> cluster.node(node).cpus())
                .sum();
        double gpus = Arrays.stream(nodes)
                .mapToLong(node -> Gres.gpus(cluster.node(node).gres()))
                .sum();
        double cpuShare = Math.min(1, (double) job.allocated().get(Tres.CPU) / Math.max(1, cpus));
        double gpuShare = Math.min(1, (double) job.allocated().get(Tres.GPU) / Math.max(1, gpus));
        double active = 0;
        double anyway = 0;
        double wear = 0;
        for (int index : nodes) {
            Node node = cluster.node(index);
            long own = Gres.gpus(node.gres());
            double share = own == 0 ? cpuShare : (cpuShare + gpuShare) / 2;
            active += cpuShare * node.cpus() * perCpu[index] + gpuShare * (double) own * perGpu[index];
            anyway += share * idle[index];
            wear += share * wear(index);
        }
        return new Draw(active + anyway, anyway, wear);
    }

    /** Where a history names no known node, the first ones of the job's partition stand in. */
    private int[] nodesOf(JobRecord job) {
        int[] named = HostList.expand(job.wholeNodeList()).stream()
                .mapToInt(cluster::indexOf)
                .filter(node -> node >= 0)
                .toArray();
        long count = Math.max(1, job.allocated().get(Tres.NODE));
        return named.length > 0
                ? named
                : cluster.partition(job.partition())
                        .map(partition -> partition.nodes().stream().mapToInt(cluster::indexOf))
                        .orElseGet(() -> IntStream.range(0, cluster.size()))
                        .limit(count)
                        .toArray();
    }

    private double wear(int node) {
        return price[node] / (life[node] * YEAR);
    }

    public Footprint over(TimeSpan span, Draw draw) {
        double watts = draw.watts * pue;
        ToDoubleFunction<Optional<Tariff>> weighed =
                series -> series.map(one -> watts * one.over(span) / Footprint.JOULES_PER_KWH)
                        .orElse(0.0);
        return new Footprint(
                watts * (double) span.length(),
                weighed.applyAsDouble(carbon),
                weighed.applyAsDouble(tariff) + draw.wear * (double) span.length());
    }

    /** What the nodes' own meters would show for a job, without the site's overhead. */
    public long joules(JobRecord job, long seconds) {
        return job.started() ? Math.round(of(job).watts * (double) seconds) : 0;
    }

    public void requireCovers(TimeSpan span) {
        Stream.concat(tariff.stream(), carbon.stream()).forEach(series -> series.requireCovers(span, site.zone()));
    }
}
