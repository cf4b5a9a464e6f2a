package dev.slurmlab.analysis.generate;

import com.google.common.primitives.Longs;
import dev.slurmlab.analysis.metrics.RequestSize;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.math3.random.RandomGenerator;

/** One JobClass line of a description. Sizes and times are cut to what the job's nodes, partition and QOS allow. */
final class JobClass implements JobSource {
    static final List<String> KEYS = List.of(
            "JobClass",
            "Share",
            "Load",
            "CPUs",
            "Nodes",
            "GPUs",
            "GPUType",
            "Mem",
            "MemPerCPU",
            "Constraint",
            "Exclusive",
            "Partition",
            "QOS",
            "User",
            "Account",
            "Licenses",
            "Array",
            "Burst",
            "RunTime",
            "TimeLimit",
            "LimitFactor",
            "RoundLimits",
            "NoLimitUsers",
            "Timeouts",
            "Failures");

    /** How much shorter than the first the other jobs of a burst may be. */
    private static final double BURST_VARIATION = 0.3;

    private record Size(long cpus, long gpus) {}

    private final Settings line;
    private final Setting name;
    private final Site site;
    private final Population population;
    private final Optional<Weighted<Population.Member>> users;
    private final Weighted<String> partitions;
    private final Weighted<String> constraints;
    private final Weighted<String> gpuTypes;
    private final Weighted<String> qos;
    private final Weighted<String> accounts;
    private final Weighted<String> licenses;
    private final Weighted<Long> memory;
    private final Weighted<Long> memoryPerCpu;
    private final Optional<Spread> cpus;
    private final Optional<Spread> nodes;
    private final Optional<Spread> gpus;
    private final Optional<Spread> array;
    private final Optional<Spread> burst;
    private final Spread runTime;
    private final boolean exclusive;
    private final int largestArray;
    private final LimitHabit habit;
    private final Map<Pool.Need, Pool> pools = new ConcurrentHashMap<>();

    JobClass(Settings line, Site site, Population population) {
        this.line = line;
        this.site = site;
        this.population = population;
        name = line.get("JobClass").orElseThrow();
        users = line.get("User").map(setting -> Weighted.parse(setting, population::named));
        partitions = choices("Partition", text -> text);
        constraints = choices("Constraint", text -> text);
        gpuTypes = choices("GPUType", text -> text);
        qos = choices("QOS", text -> text);
        accounts = choices("Account", text -> text);
        licenses = choices("Licenses", text -> text);
        memory = choices("Mem", JobClass::megabytes);
        memoryPerCpu = choices("MemPerCPU", JobClass::megabytes);
        cpus = line.get("CPUs").map(Spread::ofCounts);
        nodes = line.get("Nodes").map(Spread::ofCounts);
        gpus = line.get("GPUs").map(Spread::ofCounts);
        array = line.get("Array").map(Spread::ofCounts);
        burst = line.get("Burst").map(Spread::ofCounts);
        runTime = Spread.ofDurations(line.get("RunTime")
                .orElseThrow(() -> name.invalid("has no RunTime", "add one, such as RunTime=5..4:00:00")));
        exclusive = line.bool("Exclusive", false);
        largestArray = Math.max(1, site.settings().count("MaxArraySize", SlurmDefaults.MAX_ARRAY_SIZE));
        habit = new LimitHabit(line);
        if (line.has("Mem") && line.has("MemPerCPU")) {
            throw name.invalid("has both Mem and MemPerCPU", "keep one, as with sbatch");
        }
        if (line.has("Share") && line.has("Load")) {
            throw name.invalid("has both Share and Load", "keep one");
        }
    }

    private <T> Weighted<T> choices(String key, Function<String, T> parser) {
        Setting setting = line.get(key).orElse(new Setting(key, "none", Location.NONE));
        return Weighted.parse(setting, text -> parser.apply(text.equalsIgnoreCase("none") ? "" : text));
    }

    private static long megabytes(String text) {
        return text.isEmpty() ? 0 : Math.max(0, Tres.parseMegabytes(text));
    }

    Settings line() {
        return line;
    }

    /** The nodes that the jobs drawn so far could use. */
    List<Node> nodesUsed() {
        return IntStream.range(0, site.cluster().size())
                .filter(node ->
                        pools.values().stream().anyMatch(pool -> pool.nodes().contains(node)))
                .mapToObj(site.cluster()::node)
                .toList();
    }

    @Override
    public List<Draft> drawBurst(RandomGenerator random) {
        Population.Member member = users.isPresent() ? users.get().draw(random) : population.draw(random);
        Pool.Need need = new Pool.Need(
                partitions.draw(random),
                constraints.draw(random),
                gpuTypes.draw(random),
                draw(gpus, 0, random),
                memory.draw(random));
        Pool pool = pools.computeIfAbsent(need, this::pool);
        String account = accounts.draw(random);
        String chosenQos = qos.draw(random);
        JobRequest.Builder request = JobRequest.builder(member.user())
                .name(name.value())
                .account(account.isEmpty() ? member.account() : account)
                .qos(chosenQos)
                .partitions(List.of(pool.partition().name()))
                .constraint(need.constraint())
                .licenses(licenses.draw(random))
                .memoryPerCpu(memoryPerCpu.draw(random));
        Size size = size(request, need, pool, random);
        long tasks = Math.min(largestArray, draw(array, 1, random));
        long longest = Longs.min(
                pool.partition().maxTime(),
                RequestSize.maxWall(site, chosenQos),
                RequestSize.maxWall(site, pool.partition().qos()));
        long seconds = runTime.drawWhole(random);
        long limit = habit.limit(member, seconds, longest, random);
        long allowed = limit > 0
                ? limit
                : Math.min(longest, pool.partition().defaultTime().orElse(longest));
        request.timeLimit(limit).array(tasks > 1 ? "0-" + (tasks - 1) : "");
        return repeat(
                request.build(), new Size(size.cpus * tasks, size.gpus * tasks), Math.min(seconds, allowed), random);
    }

    private List<Draft> repeat(JobRequest request, Size size, long seconds, RandomGenerator random) {
        List<Draft> drafts = new ArrayList<>();
        for (long left = Math.min(100_000, draw(burst, 1, random)); left > 0; left--) {
            long run = drafts.isEmpty()
                    ? seconds
                    : (long) Math.ceil(seconds * (1 - BURST_VARIATION * random.nextDouble()));
            JobState end = habit.endState(request.timeLimit(), random);
            boolean killed = end == JobState.TIMEOUT;
            double held = killed ? request.timeLimit() : run;
            drafts.add(new Draft(
                    request,
                    killed ? Submission.UNTIL_KILLED : run,
                    killed ? JobState.COMPLETED : end,
                    held * size.cpus,
                    held * size.gpus));
        }
        return drafts;
    }

    /** With Nodes, CPUs counts per node and defaults to all. Without, a job that fits on one node stays on one. */
    private Size size(JobRequest.Builder request, Pool.Need need, Pool pool, RandomGenerator random) {
        if (need.memory() > 0) {
            request.memoryPerNode(need.memory());
        }
        if (need.gpus() > 0) {
            request.gresPerNode(List.of(new Gres("gpu", need.gpuType(), need.gpus())));
        }
        request.sharing(exclusive ? JobRequest.Sharing.EXCLUSIVE : JobRequest.Sharing.DEFAULT);
        boolean whole = exclusive || pool.partition().overSubscribe() == Partition.OverSubscribe.EXCLUSIVE;
        int mostNodes = Math.max(1, Math.min(pool.wholeNodes(), pool.partition().maxNodes()));
        long wanted = draw(cpus, nodes.isPresent() ? pool.cpusPerNode() : 1, random);
        if (nodes.isEmpty() && need.gpus() == 0 && wanted > pool.cpusPerNode()) {
            long total = Math.min(wanted, (long) mostNodes * pool.cpusPerNode());
            request.tasks((int) total);
            return new Size(
                    whole ? (total + pool.cpusPerNode() - 1) / pool.cpusPerNode() * pool.cpusPerNode() : total, 0);
        }
        int count = (int) Math.min(mostNodes, Math.max(pool.partition().minNodes(), draw(nodes, 1, random)));
        int perNode = (int)
                Math.min(wanted, Math.min(pool.cpusPerNode(), pool.partition().maxCpusPerNode()));
        request.minNodes(count).maxNodes(count).tasksPerNode(perNode);
        return new Size((long) count * (whole ? pool.cpusPerNode() : perNode), count * need.gpus());
    }

    private Pool pool(Pool.Need need) {
        try {
            return Pool.of(site.cluster(), need);
        } catch (InputException e) {
            throw new InputException(name.location(), name + ": " + e.problem(), e.remedy());
        }
    }

    private static long draw(Optional<Spread> spread, long unset, RandomGenerator random) {
        return spread.isPresent() ? spread.get().drawWhole(random) : unset;
    }
}
