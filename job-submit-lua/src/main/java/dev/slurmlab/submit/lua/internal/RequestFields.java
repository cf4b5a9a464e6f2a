package dev.slurmlab.submit.lua.internal;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.JobRequest.Flag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A request as the fields of {@code job_desc}. A string that is unset is absent. */
final class RequestFields {
    /** By {@code shared}'s value. MCS is not modelled, and is taken as exclusive. */
    static final List<JobRequest.Sharing> SHARING = List.of(
            JobRequest.Sharing.EXCLUSIVE,
            JobRequest.Sharing.OVERSUBSCRIBE,
            JobRequest.Sharing.USER,
            JobRequest.Sharing.EXCLUSIVE,
            JobRequest.Sharing.TOPO);

    /** What the fields hold that no request sets. */
    private static final Map<String, Object> UNSET = unset();

    private final Map<String, Object> values = new HashMap<>(UNSET);
    private final JobRequest job;
    private final Release release;
    private final String gresPrefix;

    private RequestFields(JobRequest job, PluginContext context) {
        this.job = job;
        release = context.site().release();
        gresPrefix = release.has(Release.Behaviour.LUA_SEES_TRES_NAMES) ? "gres/" : "gres:";
        addTexts();
        addSizes();
        addResources();
        addOthers(context);
    }

    private static Map<String, Object> unset() {
        Map<String, Object> unset = new HashMap<>();
        Stream.of("max_cpus priority site_factor delay_boot cpu_freq_min cpu_freq_max cpu_freq_gov".split(" ", -1))
                .forEach(name -> unset.put(name, Constants.NO_VAL));
        Stream.of("ntasks_per_socket reboot".split(" ", -1)).forEach(name -> unset.put(name, Constants.NO_VAL16));
        Stream.of("mail_type end_time immediate boards_per_node ntasks_per_board sockets_per_board spank_job_env_size"
                        .split(" ", -1))
                .forEach(name -> unset.put(name, 0L));
        return unset;
    }

    /** As they stand in a job's record. */
    static Map<String, Object> of(JobRequest request, PluginContext context) {
        return new RequestFields(request, context).values;
    }

    /** With what the client always sends. */
    static Map<String, Object> ofSubmission(JobRequest request, PluginContext context) {
        RequestFields fields = new RequestFields(request, context);
        SentCounts sent = new SentCounts(request, fields.release);
        fields.addCounts(sent.tasks, sent.minNodes, sent.maxNodes, sent.minCpus);
        Map<String, Object> values = fields.values;
        boolean interactive = request.has(Flag.INTERACTIVE);
        values.putIfAbsent("name", interactive ? "interactive" : "job.sh");
        values.putAll(Map.of(
                "work_dir", "/home/" + request.user(), "alloc_node", "localhost", "argc", 1L, "cron_job", false));
        values.put("argv", Map.of(0L, values.getOrDefault("name", "")));
        if (!interactive) {
            values.putAll(Map.of("script", "#!/bin/sh\n", "environment", Map.of("USER", request.user())));
        }
        return values;
    }

    /** Only what an update changes is set. */
    static Map<String, Object> ofUpdate(JobRequest before, JobRequest after, PluginContext context) {
        Map<String, Object> old = of(before, context);
        Map<String, Object> values = of(JobRequest.builder(after.user()).build(), context);
        values.putAll(Map.of("min_cpus", Constants.NO_VAL, "contiguous", Constants.NO_VAL16));
        of(after, context).forEach((name, value) -> {
            if (!value.equals(old.get(name))) {
                values.put(name, value);
            }
        });
        return values;
    }

    static long minutes(long seconds) {
        return seconds >= Durations.UNLIMITED ? Constants.INFINITE : Durations.roundUpToMinute(seconds) / 60;
    }

    private void addTexts() {
        text("account", job.account());
        text("array_inx", job.array());
        text("comment", job.comment());
        text("dependency", job.dependency());
        text("exc_nodes", job.excludeList());
        text("features", job.constraint());
        text("licenses", job.licenses());
        text("name", job.name());
        text("partition", String.join(",", job.partitions()));
        text("prefer", job.prefer());
        text("qos", job.qos());
        text("req_nodes", job.nodeList());
        text("reservation", job.reservation());
        text("user_name", job.user());
    }

    private void addCounts(long tasks, long minNodes, long maxNodes, long minCpus) {
        count("num_tasks", tasks, Constants.NO_VAL);
        count("min_nodes", minNodes, Constants.NO_VAL);
        count("max_nodes", maxNodes, Constants.NO_VAL);
        values.put("min_cpus", minCpus);
    }

    private void addSizes() {
        long tasks = job.tasks() == 0 && job.minNodes() == job.maxNodes()
                ? (long) job.minNodes() * job.tasksPerNode()
                : job.tasks();
        addCounts(
                tasks,
                job.minNodes(),
                job.maxNodes(),
                job.has(Flag.OVERCOMMIT)
                        ? Math.max(1L, job.minNodes())
                        : (tasks > 0 ? tasks : Math.max(1, job.minNodes())) * Math.max(1, job.cpusPerTask()));
        count("cpus_per_task", job.cpusPerTask(), Constants.NO_VAL16);
        count("pn_min_cpus", Math.max(job.minCpusPerNode(), job.cpusPerTask()), Constants.NO_VAL16);
        count("ntasks_per_node", job.tasksPerNode(), Constants.NO_VAL16);
        count("ntasks_per_core", job.tasksPerCore(), Constants.NO_VAL16);
        count("ntasks_per_tres", job.tasksPerGpu(), Constants.NO_VAL16);
        count("sockets_per_node", job.socketsPerNode(), Constants.NO_VAL16);
        count("cores_per_socket", job.coresPerSocket(), Constants.NO_VAL16);
        count("threads_per_core", job.threadsPerCore(), Constants.NO_VAL16);
        count("segment_size", job.segment(), 0);
        if (job.coreSpec() > 0) {
            values.put("core_spec", (long) job.coreSpec());
        }
    }

    private void addResources() {
        values.put("pn_min_memory", Constants.NO_VAL64);
        job.memoryPerNode()
                .ifPresent(
                        megabytes -> values.putAll(Map.of("min_mem_per_node", megabytes, "pn_min_memory", megabytes)));
        if (job.memoryPerCpu() > 0) {
            values.putAll(Map.of(
                    "min_mem_per_cpu",
                    job.memoryPerCpu(),
                    "pn_min_memory",
                    Constants.MEM_PER_CPU + job.memoryPerCpu()));
        }
        count("pn_min_tmp_disk", job.tmpDisk(), Constants.NO_VAL);
        text("tres_per_node", gres(job.gresPerNode()));
        text("tres_per_job", gres(job.gresPerJob()));
        text("tres_per_socket", gres(job.gresPerSocket()));
        String perTask = gres(job.gresPerTask());
        if (release.has(Release.Behaviour.LUA_SEES_TRES_NAMES)) {
            perTask = perTask.replaceAll(":(\\d+)(?=,|$)", "=$1");
            perTask = job.cpusPerTask() == 0
                    ? perTask
                    : "cpu=" + job.cpusPerTask() + (perTask.isEmpty() ? "" : "," + perTask);
        }
        text("tres_per_task", perTask);
        text("cpus_per_tres", job.cpusPerGpu() == 0 ? "" : gresPrefix + "gpu:" + job.cpusPerGpu());
        text("mem_per_tres", job.memoryPerGpu() == 0 ? "" : gresPrefix + "gpu:" + job.memoryPerGpu());
    }

    private void addOthers(PluginContext context) {
        count("time_limit", minutes(job.timeLimit()), Constants.NO_VAL);
        count("time_min", minutes(job.timeMin()), Constants.NO_VAL);
        count("req_switch", job.switches(), Constants.NO_VAL);
        count("wait4switch", job.switchWait(), Constants.NO_VAL);
        values.put(
                "begin_time",
                job.begin().isEmpty()
                        ? 0
                        : Times.parseFuture(
                                job.begin(), context.now(), context.site().zone()));
        values.put("nice", job.nice() == 0 ? Constants.NO_VAL : Constants.NICE_OFFSET + job.nice());
        values.put(
                "shared",
                job.sharing() == JobRequest.Sharing.DEFAULT ? Constants.NO_VAL16 : SHARING.indexOf(job.sharing()));
        values.put("contiguous", job.has(Flag.CONTIGUOUS) ? 1L : 0L);
        values.put("requeue", job.has(Flag.REQUEUE) ? 1L : job.has(Flag.NO_REQUEUE) ? 0L : Constants.NO_VAL16);
        values.put(
                "bitflags",
                job.flags().stream()
                        .mapToLong(flag -> Constants.BITS.getOrDefault(flag, 0L))
                        .sum());
        if (job.has(Flag.HOLD)) {
            values.put("priority", 0L);
        }
    }

    private String gres(List<Gres> list) {
        return list.isEmpty()
                ? ""
                : list.stream().map(gres -> gresPrefix + gres).collect(Collectors.joining(","));
    }

    private void text(String name, String value) {
        if (!value.isEmpty()) {
            values.put(name, value);
        }
    }

    private void count(String name, long value, long unset) {
        values.put(name, value == 0 ? unset : value);
    }
}
