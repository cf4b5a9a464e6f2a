package dev.slurmlab.submit.lua.internal;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.JobRequest.Flag;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code job_desc} of one call: what the script reads, and the request that its writes come to. */
final class JobDesc {
    private static final Map<String, String> ALIASES = Map.of(
            "gres",
            "tres_per_node",
            "oversubscribe",
            "shared",
            "ntasks_per_gpu",
            "ntasks_per_tres",
            "pack_job_offset",
            "het_job_offset");

    // The fields that may be written. The first of each kind change no schedule, and the next are not modelled.
    private static final Set<String> IDLE_TEXTS = names(
            "acctg_freq admin_comment container mail_user script selinux_context std_err std_in std_out tres_bind tres_freq wckey work_dir");
    private static final Set<String> UNMODELLED_TEXTS = names("batch_features burst_buffer clusters extra mcs_label");
    private static final Set<String> TEXTS = names("""
            account array_inx comment cpus_per_tres dependency exc_nodes features licenses mem_per_tres name partition prefer qos
            req_nodes reservation tres_per_job tres_per_node tres_per_socket tres_per_task""");
    private static final Set<String> IDLE_NUMBERS = names("cpu_freq_min cpu_freq_max cpu_freq_gov mail_type");
    private static final Set<String> UNMODELLED_NUMBERS =
            names("delay_boot end_time immediate max_cpus ntasks_per_socket reboot site_factor thread_spec");
    private static final Set<String> NUMBERS = names("""
            begin_time bitflags contiguous core_spec cores_per_socket cpus_per_task max_nodes min_cpus min_mem_per_cpu
            min_mem_per_node min_nodes nice ntasks_per_node ntasks_per_tres num_tasks pn_min_cpus pn_min_memory pn_min_tmp_disk
            priority req_switch requeue segment_size shared sockets_per_node threads_per_core time_limit time_min wait4switch""");

    private final JobRequest asked;
    private final Map<String, Object> values;
    private final PluginContext context;
    private final Messages messages;
    private final @Nullable Object sentCpus;

    /** The modelled fields that were written, in that order. */
    private final Set<String> written = new LinkedHashSet<>();

    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);

    JobDesc(JobRequest asked, Map<String, Object> values, PluginContext context, Messages messages) {
        this.asked = asked;
        this.values = values;
        sentCpus = values.get("min_cpus");
        this.context = context;
        this.messages = messages;
        flags.addAll(asked.flags());
    }

    private static Set<String> names(String list) {
        return Set.of(list.split("\\s+", -1));
    }

    String user() {
        return asked.user();
    }

    @Nullable
    Object get(String field) {
        return values.get(ALIASES.getOrDefault(field, field));
    }

    /** A value of the wrong type is an {@link InputException}, which becomes a Lua error. */
    void set(String field, @Nullable Object value, Location where) {
        String name = ALIASES.getOrDefault(field, field);
        if (TEXTS.contains(name) || IDLE_TEXTS.contains(name) || UNMODELLED_TEXTS.contains(name)) {
            setText(field, name, value);
        } else if (NUMBERS.contains(name) || IDLE_NUMBERS.contains(name) || UNMODELLED_NUMBERS.contains(name)) {
            setNumber(name, value);
        } else {
            messages.warnOnce(
                    where, "job_desc has no field '" + field + "' that can be written; as in Slurm, nothing changes");
            return;
        }
        boolean fixesPriority = name.equals("priority") && number(name) > 0 && number(name) < Constants.NO_VAL;
        if (UNMODELLED_TEXTS.contains(name) || UNMODELLED_NUMBERS.contains(name) || fixesPriority) {
            messages.warnOnce(where, "the script sets job_desc." + name + ", which is not modelled");
        } else if (TEXTS.contains(name) || NUMBERS.contains(name)) {
            written.remove(name);
            written.add(name);
        }
    }

    private void setText(String field, String name, @Nullable Object value) {
        if (!(value instanceof String || value instanceof Double)) {
            throw wrongType("string", value);
        }
        String text = value instanceof Double number && number == Math.rint(number)
                ? Long.toString(number.longValue())
                : value.toString();
        String prefix = context.site().release().has(Release.Behaviour.LUA_SEES_TRES_NAMES) ? "gres/" : "gres:";
        if (text.isEmpty()) {
            values.remove(name);
        } else {
            values.put(name, field.equals("gres") ? text.replaceAll("(^|,)(?!gres[/:])", "$1" + prefix) : text);
        }
    }

    private void setNumber(String name, @Nullable Object value) {
        Object given = value instanceof String text && text.matches(" *-?\\d{1,19}(\\.\\d*)? *")
                ? (Object) Double.valueOf(text)
                : value;
        if (!(given instanceof Double number)) {
            throw wrongType("number", value);
        }
        if (!name.contains("_mem")) {
            // Slurm's fields are unsigned, so -1 is INFINITE.
            values.put(name, number < 0 ? number.longValue() & Constants.INFINITE : number.longValue());
            return;
        }
        values.keySet().removeAll(List.of("min_mem_per_cpu", "min_mem_per_node"));
        boolean perCpu =
                name.equals("min_mem_per_cpu") || (name.equals("pn_min_memory") && number >= Constants.MEM_PER_CPU);
        long megabytes = Math.max(0, (long) (number % Constants.MEM_PER_CPU));
        values.put(
                "pn_min_memory",
                number >= Constants.NO_VAL64
                        ? (Object) number
                        : perCpu ? (Object) (Constants.MEM_PER_CPU + megabytes) : (Object) megabytes);
        if (number < Constants.NO_VAL64) {
            values.put(perCpu ? "min_mem_per_cpu" : "min_mem_per_node", Math.min(megabytes, 1L << 40));
        }
    }

    private static InputException wrongType(String expected, @Nullable Object value) {
        String type = value instanceof String ? "string" : value instanceof Boolean ? "boolean" : "nil";
        return new InputException("bad argument #3 to '__newindex' (" + expected + " expected, got " + type + ")", "");
    }

    /** The request with what was written. Throws {@link SubmitFilter.Refusal} if Slurm could not take that. */
    JobRequest request() {
        if (written.isEmpty()) {
            return asked;
        }
        JobRequest.Builder job = asked.toBuilder();
        for (String name : written) {
            try {
                apply(name, job);
            } catch (InputException e) {
                throw new SubmitFilter.Refusal(
                        name.contains("tres") ? "Invalid generic resource (gres) specification" : "Unspecified error",
                        Site.SUBMIT_SCRIPT + " set " + name + ": " + e.problem());
            }
        }
        JobRequest request = job.flags(flags).build();
        int perTask = Math.max(1, request.cpusPerTask());
        int cpus = !Objects.equals(values.get("min_cpus"), sentCpus) ? count("min_cpus", Constants.NO_VAL) : 0;
        long implied =
                Math.max(request.tasks(), (long) Math.max(1, request.minNodes()) * Math.max(1, request.tasksPerNode()))
                        * perTask;
        return cpus > implied
                ? request.toBuilder().tasks((cpus - 1) / perTask + 1).build()
                : request;
    }

    private void apply(String name, JobRequest.Builder job) {
        String text = values.get(name) instanceof String value ? value : "";
        switch (name) {
            case "account" -> job.account(text);
            case "array_inx" -> job.array(text);
            case "comment" -> job.comment(text);
            case "dependency" -> job.dependency(text);
            case "exc_nodes" -> job.excludeList(text);
            case "features" -> job.constraint(text);
            case "licenses" -> job.licenses(text);
            case "name" -> job.name(text);
            case "partition" -> job.partitions(new Setting(name, text, Location.NONE).asList());
            case "prefer" -> job.prefer(text);
            case "qos" -> job.qos(text);
            case "req_nodes" -> job.nodeList(text);
            case "reservation" -> job.reservation(text);
            case "tres_per_job" -> job.gresPerJob(gres(text));
            case "tres_per_node" -> job.gresPerNode(gres(text));
            case "tres_per_socket" -> job.gresPerSocket(gres(text));
            case "tres_per_task" ->
                job.gresPerTask(gres(text).stream()
                        .filter(one -> !one.name().equals(Tres.CPU))
                        .toList());
            case "cpus_per_tres" -> job.cpusPerGpu((int) Math.min(Constants.NO_VAL16, perGpu(text)));
            case "mem_per_tres" -> job.memoryPerGpu(perGpu(text));
            default -> applySize(name, job);
        }
    }

    private void applySize(String name, JobRequest.Builder job) {
        switch (name) {
            case "min_nodes" -> job.minNodes(count(name, Constants.NO_VAL)).nodeCounts(List.of());
            case "max_nodes" -> job.maxNodes(count(name, Constants.NO_VAL)).nodeCounts(List.of());
            case "num_tasks" -> job.tasks(count(name, Constants.NO_VAL));
            case "cpus_per_task" -> job.cpusPerTask(count(name, Constants.NO_VAL16));
            case "pn_min_cpus" -> job.minCpusPerNode(count(name, Constants.NO_VAL16));
            case "ntasks_per_node" -> job.tasksPerNode(count(name, Constants.NO_VAL16));
            case "ntasks_per_tres" -> job.tasksPerGpu(count(name, Constants.NO_VAL16));
            case "sockets_per_node" -> job.socketsPerNode(count(name, Constants.NO_VAL16));
            case "cores_per_socket" -> job.coresPerSocket(count(name, Constants.NO_VAL16));
            case "threads_per_core" -> job.threadsPerCore(count(name, Constants.NO_VAL16));
            case "core_spec" -> job.coreSpec(count(name, Constants.NO_VAL16));
            case "segment_size" -> job.segment(count(name, Constants.NO_VAL16));
            case "pn_min_tmp_disk" -> job.tmpDisk(count(name, Constants.NO_VAL));
            case "min_mem_per_cpu", "min_mem_per_node", "pn_min_memory" ->
                job.memoryPerCpu(number("min_mem_per_cpu"))
                        .memoryPerNode(
                                values.get("min_mem_per_node") instanceof Long size
                                        ? OptionalLong.of(size)
                                        : OptionalLong.empty());
            default -> applyOther(name, job);
        }
    }

    private void applyOther(String name, JobRequest.Builder job) {
        long number = number(name);
        switch (name) {
            case "time_limit" -> job.timeLimit(number == 0 ? Durations.UNLIMITED : seconds(number));
            case "time_min" -> job.timeMin(seconds(number));
            case "begin_time" ->
                job.begin(
                        number <= context.now() ? "" : "now+" + Math.min(number - context.now(), 100 * Durations.YEAR));
            case "nice" -> job.nice(number >= Constants.NO_VAL ? 0 : (int) (number - Constants.NICE_OFFSET));
            case "req_switch" -> job.switches(count(name, Constants.NO_VAL));
            case "wait4switch" -> job.switchWait(count(name, Constants.NO_VAL));
            case "shared" ->
                job.sharing(
                        number < RequestFields.SHARING.size()
                                ? RequestFields.SHARING.get((int) number)
                                : JobRequest.Sharing.DEFAULT);
            case "contiguous" -> flag(Flag.CONTIGUOUS, number == 1);
            case "priority" -> flag(Flag.HOLD, number == 0);
            case "requeue" -> {
                flag(Flag.REQUEUE, number == 1);
                flag(Flag.NO_REQUEUE, number == 0);
            }
            case "bitflags" -> Constants.BITS.forEach((flag, bit) -> flag(flag, (number & bit) != 0));
            default -> {
                // min_cpus is applied last, since it depends on the others.
            }
        }
    }

    /** Where every number is whole, a count that a script divides is so too. */
    private List<Gres> gres(String text) {
        return Gres.parseList(Host.givesFloats(context.site()) ? text : text.replaceAll("\\.0(?=,|$)", ""));
    }

    private long perGpu(String text) {
        return gres(text).stream().mapToLong(Gres::count).findFirst().orElse(0);
    }

    private long number(String name) {
        return values.get(name) instanceof Long number ? number : 0;
    }

    private int count(String name, long unset) {
        return number(name) >= unset ? 0 : (int) Math.min(number(name), Integer.MAX_VALUE);
    }

    private static long seconds(long minutes) {
        return minutes == Constants.NO_VAL ? 0 : minutes > Integer.MAX_VALUE ? Durations.UNLIMITED : 60 * minutes;
    }

    private void flag(Flag flag, boolean set) {
        if (set) {
            flags.add(flag);
        } else {
            flags.remove(flag);
        }
    }
}
