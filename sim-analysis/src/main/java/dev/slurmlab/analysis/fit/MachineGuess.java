package dev.slurmlab.analysis.fit;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.history.Histories;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Percentiles;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A first slurm.conf for a history that has none: the smallest machine on which it could have happened. */
public final class MachineGuess {
    /** Where the export counts no nodes, their size does not matter. */
    private static final int CPUS_IF_UNKNOWN = 16;

    /** A partition shares others' nodes if it raises their peak by less than this share of its own. */
    private static final double SHARED = 0.6;

    private static final String ONLY_PARTITION = "batch";

    /** @param memory in MB; 0 if the export has none */
    private record Shape(long cpus, long memory, long gpus) {
        String words() {
            return " CPUs=" + cpus + (memory > 0 ? " RealMemory=" + memory : "")
                    + (gpus > 0 ? " Gres=gpu:" + gpus : "");
        }
    }

    private final List<Observed> jobs;
    private final Folds whole;
    private final Map<String, List<Observed>> byPartition;
    private final Map<String, Collection<String>> members = new TreeMap<>();

    /** Each line, with its evidence. */
    private final Map<String, String> lines = new LinkedHashMap<>();

    public MachineGuess(History history, long until) {
        List<JobRecord> rows = new ArrayList<>();
        history.forEach((row, where) -> rows.add(row));
        long last = Math.min(
                until,
                rows.stream()
                        .mapToLong(row -> Math.max(row.start(), row.end()))
                        .max()
                        .orElse(0));
        jobs = Observed.of(rows, ONLY_PARTITION, last).stream()
                .filter(job -> job.cpus() > 0)
                .toList();
        if (jobs.isEmpty()) {
            throw new InputException(
                    "no job of the history has a start and CPUs" + (until < Times.NEVER ? " before --until" : "")
                            + ", so no machine can be made from it",
                    (until < Times.NEVER ? "give a later --until, or " : "") + "export with: "
                            + Histories.EXPORT_COMMAND);
        }
        whole = new Folds(new TimeSpan(jobs.get(0).start(), Math.max(jobs.get(0).start(), last)));
        byPartition =
                jobs.stream().collect(Collectors.groupingBy(Observed::partition, TreeMap::new, Collectors.toList()));
        boolean memory = jobs.stream().allMatch(job -> memoryOf(job) > 0);
        lines.put(
                "ClusterName="
                        + history.clusters().stream()
                                .filter(name -> !name.isEmpty())
                                .sorted()
                                .findFirst()
                                .orElse("cluster"),
                "The export's cluster, if it names one.");
        lines.put("SelectType=select/cons_tres", "Slurm's usual selector.");
        lines.put(
                "SelectTypeParameters=CR_CPU" + (memory ? "_Memory" : ""),
                "The export " + (memory ? "has" : "lacks") + " the memory of jobs.");
        if (jobs.stream().anyMatch(job -> job.gpus() > 0)) {
            lines.put("GresTypes=gpu", "Jobs had GPUs.");
        }
        if (jobs.stream().noneMatch(job -> job.nodeNames().isEmpty())) {
            namedNodes(memory);
        } else {
            countedNodes(memory);
        }
        String busiest = Collections.max(
                byPartition.keySet(),
                Comparator.comparingInt(
                        name -> byPartition.getOrDefault(name, List.of()).size()));
        members.forEach((name, nodes) -> lines.put(
                "PartitionName=" + name + " Nodes="
                        + HostList.compress(
                                nodes.stream().sorted(HostList.NATURAL_ORDER).toList())
                        + (name.equals(busiest) ? " Default=YES" : ""),
                Figures.count(byPartition.getOrDefault(name, List.of()).size(), "job") + " ran in it."));
        lines.put("MaxJobCount=" + Math.max(10_000, 2L * rows.size()), "Enough for every job of the history.");
    }

    public void enforceLimits() {
        lines.put("AccountingStorageType=accounting_storage/slurmdbd", "--set names a QOS, an account or a user.");
        lines.put("AccountingStorageEnforce=limits", "Without it, the limits of --set would not apply.");
    }

    public String slurmConf() {
        return String.join("\n", lines.keySet()) + "\n";
    }

    /** The evidence for the line that begins with the same word. */
    Optional<String> evidenceFor(String line) {
        String head = line.replaceFirst(" .*", "");
        return lines.entrySet().stream()
                .filter(own -> own.getKey().replaceFirst(" .*", "").equals(head))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static long memoryOf(Observed job) {
        return Math.max(
                job.row().allocated().get(Tres.MEM), job.row().requested().get(Tres.MEM));
    }

    /** A row does not say how a job was spread, so nodes of one series of names get what most of them were seen to hold. */
    private void namedNodes(boolean memory) {
        Map<String, List<Observed>> byNode = new TreeMap<>(HostList.NATURAL_ORDER);
        for (Observed job : jobs) {
            job.nodeNames()
                    .forEach(node -> byNode.computeIfAbsent(node, absent -> new ArrayList<>())
                            .add(job));
            members.computeIfAbsent(job.partition(), absent -> new HashSet<>()).addAll(job.nodeNames());
        }
        Map<Shape, List<String>> byShape = new LinkedHashMap<>();
        byNode.keySet().stream()
                .collect(Collectors.groupingBy(name -> name.replaceAll("\\d+", ""), TreeMap::new, Collectors.toList()))
                .values()
                .forEach(series -> {
                    List<List<Observed>> used = Lists.transform(series, name -> byNode.getOrDefault(name, List.of()));
                    long[] cpus = capacities(used, Observed::cpus);
                    long[] megabytes = capacities(used, job -> memory ? memoryOf(job) : 0);
                    long[] gpus = capacities(used, Observed::gpus);
                    for (int i = 0; i < series.size(); i++) {
                        byShape.computeIfAbsent(new Shape(cpus[i], megabytes[i], gpus[i]), absent -> new ArrayList<>())
                                .add(series.get(i));
                    }
                });
        byShape.forEach((shape, names) -> lines.put(
                "NodeName=" + HostList.compress(names) + shape.words(),
                "Jobs ran on these nodes, and held this much of one at a time."));
    }

    private long[] capacities(List<List<Observed>> nodes, ToLongFunction<Observed> amount) {
        ToLongFunction<Observed> each =
                job -> amount.applyAsLong(job) / Math.max(1, job.nodeNames().size());
        long[] peaks = nodes.stream()
                .mapToLong(own -> new Occupation(own, each, whole).peak())
                .toArray();
        long usual = Percentiles.of(Arrays.stream(peaks).sorted().boxed().toList(), 50);
        return IntStream.range(0, peaks.length)
                .mapToLong(i -> {
                    long largest = nodes.get(i).stream()
                            .mapToLong(job -> perNode(
                                    amount.applyAsLong(job), job.nodeNames().size()))
                            .max()
                            .orElse(0);
                    return largest == 0
                            ? 0
                            : Math.max(largest, (double) peaks[i] > 1.5 * (double) usual ? peaks[i] : usual);
                })
                .toArray();
    }

    private static long perNode(long amount, long nodes) {
        return LongMath.divide(amount, Math.max(1, nodes), RoundingMode.CEILING);
    }

    private void countedNodes(boolean memory) {
        List<List<Observed>> pools = new ArrayList<>();
        for (List<Observed> own : byPartition.values().stream()
                .sorted(Comparator.comparingLong(this::peakCpus).reversed())
                .toList()) {
            pools.stream()
                    .filter(pool -> hasGpus(pool) == hasGpus(own)
                            && (double) (peakCpus(Stream.concat(pool.stream(), own.stream())
                                                    .toList())
                                            - peakCpus(pool))
                                    < SHARED * (double) peakCpus(own))
                    .findFirst()
                    .ifPresentOrElse(pool -> pool.addAll(own), () -> pools.add(new ArrayList<>(own)));
        }
        int first = 1;
        for (List<Observed> pool : pools) {
            boolean counted = pool.stream().allMatch(job -> job.nodes() > 0);
            Shape shape = counted
                    ? new Shape(
                            most(pool, Observed::cpus),
                            memory ? most(pool, MachineGuess::memoryOf) : 0,
                            most(pool, Observed::gpus))
                    : new Shape(CPUS_IF_UNKNOWN, 0, 0);
            long widest = pool.stream()
                    .mapToLong(job -> Math.max(job.nodes(), perNode(job.cpus(), shape.cpus)))
                    .max()
                    .orElseThrow();
            long gpuNodes =
                    shape.gpus == 0 ? 0 : perNode(new Occupation(pool, Observed::gpus, whole).peak(), shape.gpus);
            int count = (int) Math.min(
                    HostList.MAX_NAMES, Math.max(Math.max(widest, gpuNodes), perNode(peakCpus(pool), shape.cpus)));
            List<String> names = IntStream.range(first, first + count)
                    .mapToObj(number -> "n" + number)
                    .toList();
            first += count;
            pool.forEach(job -> members.put(job.partition(), names));
            lines.put(
                    "NodeName=" + HostList.compress(names) + shape.words(),
                    "At the peak, jobs held " + Figures.count(peakCpus(pool), "CPU")
                            + (counted
                                    ? ", and none held more of a node than this."
                                    : ". The export counts no nodes, so their size is arbitrary."));
        }
    }

    private static boolean hasGpus(List<Observed> some) {
        return some.stream().anyMatch(job -> job.gpus() > 0);
    }

    private static long most(List<Observed> some, ToLongFunction<Observed> amount) {
        return some.stream()
                .mapToLong(job -> perNode(amount.applyAsLong(job), job.nodes()))
                .max()
                .orElse(0);
    }

    private long peakCpus(List<Observed> some) {
        return new Occupation(some, Observed::cpus, whole).peak();
    }
}
