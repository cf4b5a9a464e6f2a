package dev.slurmlab.submit.lua.internal;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.User;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of {@code job_desc}, of {@code part_list}, and of {@code slurm.jobs} and {@code slurm.reservations}. */
final class Records {
    /** Users whose uid is unknown are numbered from here, in order of appearance. */
    private static final long FIRST_UID = 100_000;

    private static final long USERS_GID = 100;

    private final PluginContext context;
    private final Map<String, User> users = new HashMap<>();
    private final Map<String, Long> madeUpUids = new HashMap<>();

    // What the present call sees. The maps are filled when the script first asks.
    private @Nullable JobDesc desc;
    private SubmitFilter.@Nullable Occasion occasion;
    private final Map<String, Job> jobs = new LinkedHashMap<>();
    private final Map<String, Map<String, Object>> jobFields = new HashMap<>();

    Records(PluginContext context) {
        this.context = context;
        context.site().accounts().users().forEach(user -> users.put(user.name(), user));
    }

    void show(JobDesc next, SubmitFilter.Occasion about) {
        desc = next;
        occasion = about;
        jobs.clear();
        jobFields.clear();
    }

    JobDesc desc() {
        return requireNonNull(desc);
    }

    private User user(String name) {
        return users.computeIfAbsent(name, unknown -> User.builder(name).build());
    }

    long uid(String name) {
        long known = name.equals("root") ? 0 : user(name).uid();
        return known >= 0 ? known : madeUpUids.computeIfAbsent(name, unknown -> FIRST_UID + madeUpUids.size());
    }

    /** The keys of one of the three lists, numbered from 1. */
    Map<Long, String> keys(String kind) {
        Stream<String> keys = occasion == null
                ? Stream.empty()
                : switch (kind) {
                    case "partition" ->
                        context.site().cluster().partitions().stream()
                                .filter(this::isOpen)
                                .map(Partition::name);
                    case "job" -> jobs().keySet().stream();
                    default -> requireNonNull(occasion).reservations().stream().map(Reservation::name);
                };
        Map<Long, String> numbered = new LinkedHashMap<>();
        keys.forEach(key -> numbered.put(numbered.size() + 1L, key));
        return numbered;
    }

    /** Only groups and RootOnly hide a partition. */
    private boolean isOpen(Partition partition) {
        User user = user(desc().user());
        Settings groups = partition.options().options("AllowGroups");
        return user.name().equals("root")
                || (!partition.options().bool("RootOnly", false)
                        && (groups.all().isEmpty()
                                || user.group().isEmpty()
                                || user.groups().stream().anyMatch(groups::has)));
    }

    private Map<String, Job> jobs() {
        if (jobs.isEmpty()) {
            requireNonNull(occasion).jobs().forEach(job -> jobs.put(Long.toString(job.id()), job));
        }
        return jobs;
    }

    @Nullable
    Object get(String kind, String key, String field) {
        SubmitFilter.Occasion about = occasion;
        return about == null
                ? null
                : switch (kind) {
                    case "desc" -> ofDesc(about, field);
                    case "partition" ->
                        context.site()
                                .cluster()
                                .partition(key)
                                .map(partition -> of(partition, field))
                                .orElse(null);
                    case "job" ->
                        Optional.ofNullable(jobs().get(key))
                                .map(job -> of(job, key, field))
                                .orElse(null);
                    default ->
                        about.reservations().stream()
                                .filter(one -> one.name().equals(key))
                                .findFirst()
                                .map(one -> of(one, field))
                                .orElse(null);
                };
    }

    private @Nullable Object ofDesc(SubmitFilter.Occasion about, String field) {
        return switch (field) {
            case "user_id" -> uid(desc().user());
            case "group_id" -> gid(desc().user());
            case "default_account" -> text(about.defaultAccount());
            case "default_qos" -> about.qos().stream().findFirst().orElse(null);
            case "assoc_qos" -> text(String.join(",", about.qos()));
            case "het_job_offset", "pack_job_offset" -> about.component() < 0 ? Constants.NO_VAL : about.component();
            default -> desc().get(field);
        };
    }

    private long gid(String name) {
        return user(name).gid() < 0 ? USERS_GID : user(name).gid();
    }

    private @Nullable Object of(Partition partition, String field) {
        Cluster cluster = context.site().cluster();
        Settings options = partition.options();
        return switch (field) {
            case "name" -> partition.name();
            case "nodes" -> text(HostList.compress(partition.nodes()));
            case "flag_default", "flags" -> partition.isDefault() ? 1L : 0L;
            case "state_up" ->
                switch (partition.state()) {
                    case INACTIVE -> 0L;
                    case DOWN -> 1L;
                    case DRAIN -> 2L;
                    case UP -> 3L;
                };
            case "default_time" ->
                partition.defaultTime().isPresent()
                        ? RequestFields.minutes(partition.defaultTime().getAsLong())
                        : Constants.NO_VAL;
            case "max_time" -> RequestFields.minutes(partition.maxTime());
            case "min_nodes", "min_nodes_orig" -> (long) partition.minNodes();
            case "max_nodes", "max_nodes_orig" -> bound(partition.maxNodes());
            case "max_cpus_per_node" -> bound(partition.maxCpusPerNode());
            case "max_cpus_per_socket" -> bound(options.count("MaxCPUsPerSocket", Integer.MAX_VALUE));
            case "def_mem_per_cpu", "def_mem_per_node", "max_mem_per_cpu", "max_mem_per_node" -> memory(options, field);
            case "max_share", "max_oversubscribe" ->
                switch (partition.overSubscribe()) {
                    case EXCLUSIVE -> 0L;
                    case NO, YES -> (long) partition.overSubscribeCount();
                    case FORCE -> 0x8000L + partition.overSubscribeCount();
                };
            case "priority", "priority_tier" -> (long) partition.priorityTier();
            case "priority_job_factor" -> (long) partition.priorityJobFactor();
            case "total_nodes" -> (long) partition.nodes().size();
            case "total_cpus" ->
                partition.nodes().stream()
                        .mapToLong(node -> cluster.node(cluster.indexOf(node)).usableCpus())
                        .sum();
            case "qos" -> text(partition.qos());
            case "billing_weights_str" -> text(options.text("TRESBillingWeights", ""));
            case "allow_alloc_nodes" -> text(options.text("AllocNodes", ""));
            case "alternate", "allow_accounts", "allow_groups", "allow_qos", "deny_accounts", "deny_qos" ->
                text(options.text(field.replace("_", ""), ""));
            default -> null;
        };
    }

    /** Slurm keeps one number for both kinds, which counts as per node, and 0, while it is unset. */
    private static @Nullable Long memory(Settings options, String field) {
        String key = field.replace("_", "");
        boolean perCpu = options.has(key.replace("node", "cpu"));
        return perCpu == key.endsWith("cpu") ? Long.valueOf(options.count(key, 0) % Integer.MAX_VALUE) : null;
    }

    private @Nullable Object of(Job job, String key, String field) {
        boolean started = job.state() != JobState.PENDING;
        JobId id = JobId.parse(job.displayId());
        return switch (field) {
            case "job_id" -> job.id();
            case "job_state" ->
                started ? job.state() == JobState.SUSPENDED ? 2L : job.state().isEnded() ? 3L : 1L : 0L;
            case "user_id" -> uid(job.request().user());
            case "group_id" -> gid(job.request().user());
            case "account" ->
                text(
                        job.association() < 0
                                ? job.request().account()
                                : context.site()
                                        .accounts()
                                        .associations()
                                        .get(job.association())
                                        .account());
            case "partition" ->
                started
                        ? job.entry().partition().name()
                        : job.entries().stream()
                                .map(entry -> entry.partition().name())
                                .distinct()
                                .collect(Collectors.joining(","));
            case "qos" -> text(job.qos().name());
            case "priority" -> job.entry().priority();
            case "nice" -> Constants.NICE_OFFSET + job.request().nice();
            case "time_limit" -> RequestFields.minutes(job.entry().timeLimit());
            case "submit_time" -> job.submitTime();
            case "start_time" -> started ? job.startTime() : 0L;
            case "end_time" -> started ? job.limitEnd() : 0L;
            case "min_nodes" -> (long) job.entry().demand().minNodes();
            case "total_cpus" -> job.allocatedTres().get(Tres.CPU);
            case "total_nodes" -> job.allocatedTres().get(Tres.NODE);
            case "nodes" ->
                started ? context.site().cluster().hostList(job.allocation().nodes()) : null;
            case "resv_name" -> text(job.request().reservation());
            case "array_job_id" -> id.isArray() ? id.number() : 0L;
            case "array_task_id" -> id.array().matches("\\d{1,9}") ? Long.parseLong(id.array()) : Constants.NO_VAL;
            case "array_task_cnt" -> id.isArray() && !started ? Long.valueOf(id.count()) : null;
            case "tres_fmt_req_str" -> job.entry().requestedTres().toString();
            case "tres_fmt_alloc_str" -> started ? job.allocatedTres().toString() : null;
            default ->
                jobFields
                        .computeIfAbsent(key, unread -> RequestFields.of(job.request(), context))
                        .get(field.equals("gres") ? "tres_per_node" : field);
        };
    }

    private static @Nullable Object of(Reservation reservation, String field) {
        return switch (field) {
            case "name" -> reservation.name();
            case "start_time" -> reservation.span().start();
            case "end_time" -> reservation.span().end();
            case "duration" -> reservation.span().length() / 60;
            case "node_list" -> text(reservation.nodeList());
            case "node_cnt" -> (long) HostList.expand(reservation.nodeList()).size();
            case "partition" -> text(reservation.options().text("PartitionName", ""));
            case "accounts", "users", "licenses", "features" ->
                text(reservation.options().text(field, ""));
            default -> null;
        };
    }

    private static long bound(int count) {
        return count == Integer.MAX_VALUE ? Constants.INFINITE : count;
    }

    private static @Nullable String text(String value) {
        return value.isEmpty() ? null : value;
    }
}
