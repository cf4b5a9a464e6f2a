package dev.slurmlab.formats.sbatch;

import com.google.common.base.Splitter;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.TaskRange;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.JobRequest.Flag;
import dev.slurmlab.api.workload.JobRequest.Sharing;
import dev.slurmlab.formats.internal.rows.Memo;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.text.Excerpts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** One job component while its options are read. As in sbatch, a repeated option replaces the earlier one. */
public final class RequestDraft {
    private static final int MOST_NODE_COUNTS = 1000;
    private static final int DEFAULT_NICE = 100;
    private static final int MOST_NICE = 2_147_483_645;

    private final JobRequest.Builder job;
    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);
    private final Memo<String> names;
    private final Consumer<String> notes;
    private List<Gres> gres = List.of();
    private List<Gres> gpusPerNode = List.of();

    public RequestDraft(String user, Memo<String> names, Consumer<String> notes) {
        this.job = JobRequest.builder(user);
        this.names = names;
        this.notes = notes;
    }

    /** Applies an option; {@code value} is empty if it has none. */
    void apply(SbatchOption option, String value) {
        if (option.status() == SbatchOption.Status.NOT_MODELLED) {
            notes.accept("--" + option.name() + " is not modelled: " + option.note());
        } else if (option.status() != SbatchOption.Status.NO_EFFECT) {
            try {
                set(option, value);
            } catch (InputException e) {
                throw new InputException("--" + option.name() + ": " + e.problem(), e.remedy());
            }
        }
    }

    void flag(Flag flag) {
        flags.add(flag);
    }

    JobRequest build() {
        List<Gres> perNode = gres;
        if (!gpusPerNode.isEmpty()) {
            perNode = new ArrayList<>(gres);
            perNode.removeIf(item -> item.name().equals("gpu"));
            perNode.addAll(gpusPerNode);
        }
        if (!flags.isEmpty()) {
            job.flags(flags);
        }
        return (perNode.isEmpty() ? job : job.gresPerNode(perNode)).build();
    }

    private void set(SbatchOption option, String value) {
        switch (option.name()) {
            case "uid" -> job.user(names.get(value));
            case "job-name" -> job.name(value);
            case "account" -> job.account(names.get(value));
            case "qos" -> job.qos(names.get(value));
            case "partition" -> job.partitions(partitions(names.get(value)));
            case "reservation" -> job.reservation(value);
            case "comment" -> job.comment(value);
            case "time" -> job.timeLimit(limit(value));
            case "time-min" -> job.timeMin(limit(value));
            case "begin" -> job.begin(value);
            case "deadline" -> job.deadline(value);
            case "dependency" -> job.dependency(value);
            case "array" -> job.array(value);
            case "nice" -> job.nice(value.isEmpty() ? DEFAULT_NICE : nice(value));
            case "licenses" -> job.licenses(value);
            case "test-only" -> flags.add(Flag.TEST_ONLY);
            case "hold" -> flags.add(Flag.HOLD);
            case "requeue" -> choose(Flag.REQUEUE, Flag.NO_REQUEUE);
            case "no-requeue" -> choose(Flag.NO_REQUEUE, Flag.REQUEUE);
            case "no-kill" -> noKill(value);
            case "kill-on-invalid-dep" -> killOnInvalidDependency(value);
            default -> setPlacement(option, value);
        }
    }

    private void setPlacement(SbatchOption option, String value) {
        switch (option.name()) {
            case "constraint" -> job.constraint(names.get(value));
            case "prefer" -> job.prefer(value);
            case "clusters", "cluster" -> job.clusters(value);
            case "nodelist" -> job.nodeList(value);
            case "exclude" -> job.excludeList(value);
            case "switches" -> switches(value);
            case "exclusive" -> job.sharing(exclusive(option, value));
            case "oversubscribe", "share" -> job.sharing(Sharing.OVERSUBSCRIBE);
            case "segment" -> job.segment(count(value, 0));
            case "spread-segments" -> flags.add(Flag.SPREAD_SEGMENTS);
            case "consolidate-segments" -> flags.add(Flag.CONSOLIDATE_SEGMENTS);
            case "gres-flags" -> gresFlags(option, value);
            case "contiguous" -> flags.add(Flag.CONTIGUOUS);
            case "spread-job" -> flags.add(Flag.SPREAD_JOB);
            case "use-min-nodes" -> flags.add(Flag.USE_MIN_NODES);
            case "overcommit" -> flags.add(Flag.OVERCOMMIT);
            default -> setSize(option, value);
        }
    }

    private void setSize(SbatchOption option, String value) {
        switch (option.name()) {
            case "nodes" -> nodes(value);
            case "ntasks" -> job.tasks(count(value, 1));
            case "cpus-per-task" -> job.cpusPerTask(count(value, 1));
            case "ntasks-per-node", "tasks-per-node" -> job.tasksPerNode(count(value, 0));
            case "ntasks-per-core" -> job.tasksPerCore(count(value, 0));
            case "ntasks-per-gpu" -> job.tasksPerGpu(count(value, 0));
            case "threads-per-core" -> job.threadsPerCore(count(value, 0));
            case "sockets-per-node" -> job.socketsPerNode(count(value, 0));
            case "cores-per-socket" -> job.coresPerSocket(count(value, 0));
            case "extra-node-info" -> geometry(value);
            case "hint" -> hint(option, value);
            case "mincpus" -> job.minCpusPerNode(count(value, 0));
            case "core-spec" -> job.coreSpec(count(value, 0));
            case "mem" -> job.memoryPerNode(megabytes(value));
            case "mem-per-cpu" -> memoryPerCpu(megabytes(value));
            case "mem-per-gpu" -> job.memoryPerGpu(megabytes(value));
            case "tmp" -> job.tmpDisk(megabytes(value));
            case "gres" -> gres = Gres.parseList(value);
            case "gpus-per-node" -> gpusPerNode = GresText.parseGpus(value);
            case "gpus" -> job.gresPerJob(GresText.parseGpus(value));
            case "gpus-per-task" -> job.gresPerTask(GresText.parseGpus(value));
            case "gpus-per-socket" -> job.gresPerSocket(GresText.parseGpus(value));
            case "cpus-per-gpu" -> job.cpusPerGpu(count(value, 0));
            case "tres-per-task" -> tresPerTask(value);
            default -> throw new IllegalStateException("no reader for --" + option.name());
        }
    }

    public static List<String> partitions(String value) {
        if (value.indexOf(',') < 0) {
            return value.isEmpty() ? List.of() : List.of(value);
        }
        return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(value);
    }

    private static long limit(String value) {
        long minutes = value.length() < 10 ? Numbers.digits(value) : -1;
        long seconds = minutes >= 0 ? minutes * 60 : Durations.parse(value);
        return seconds == 0 ? Durations.UNLIMITED : seconds;
    }

    private static int nice(String value) {
        return (int) Numbers.whole("the value", value, -MOST_NICE, MOST_NICE);
    }

    private static int count(String value, int least) {
        int unit = value.length() < 2 ? -1 : "km".indexOf(Character.toLowerCase(value.charAt(value.length() - 1)));
        int shift = 10 * (unit + 1);
        String digits = unit < 0 ? value : value.substring(0, value.length() - 1);
        return (int) Numbers.whole("the count", digits, least, Integer.MAX_VALUE >> shift) << shift;
    }

    private long megabytes(String value) {
        if (value.contains(".")) {
            flags.add(Flag.FRACTIONAL_SIZE);
        }
        if (value.startsWith("-")) {
            throw new InputException(Excerpts.quote(value) + " is negative", "write a size such as 4000 or 4G");
        }
        return Tres.parseMegabytes(value);
    }

    private void memoryPerCpu(long megabytes) {
        if (megabytes == 0) {
            job.memoryPerNode(0);
        }
        job.memoryPerCpu(megabytes);
    }

    private void choose(Flag chosen, Flag opposite) {
        flags.add(chosen);
        flags.remove(opposite);
    }

    private void noKill(String value) {
        if (value.equalsIgnoreCase("off") || value.equalsIgnoreCase("no")) {
            flags.remove(Flag.NO_KILL);
        } else {
            flags.add(Flag.NO_KILL);
        }
    }

    private void killOnInvalidDependency(String value) {
        switch (value.toLowerCase(Locale.ROOT)) {
            case "yes" -> choose(Flag.KILL_ON_INVALID_DEP, Flag.KEEP_ON_INVALID_DEP);
            case "no" -> choose(Flag.KEEP_ON_INVALID_DEP, Flag.KILL_ON_INVALID_DEP);
            default -> throw unknown(value, "yes or no");
        }
    }

    private Sharing exclusive(SbatchOption option, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "", "exclusive" -> Sharing.EXCLUSIVE;
            case "user" -> Sharing.USER;
            case "oversubscribe" -> Sharing.OVERSUBSCRIBE;
            case "topo" -> Sharing.TOPO;
            case "mcs" -> {
                approximate(option);
                yield Sharing.EXCLUSIVE;
            }
            default -> throw unknown(value, "nothing, user, mcs or topo");
        };
    }

    private void gresFlags(SbatchOption option, String value) {
        for (String flag : Splitter.on(',').split(value.toLowerCase(Locale.ROOT))) {
            switch (flag) {
                case "enforce-binding" -> choose(Flag.ENFORCE_BINDING, Flag.DISABLE_BINDING);
                case "disable-binding" -> choose(Flag.DISABLE_BINDING, Flag.ENFORCE_BINDING);
                case "one-task-per-sharing", "multiple-tasks-per-sharing", "allow-task-sharing" -> approximate(option);
                default -> throw unknown(flag, "enforce-binding or disable-binding");
            }
        }
    }

    private void hint(SbatchOption option, String value) {
        switch (value.toLowerCase(Locale.ROOT)) {
            case "multithread" -> job.threadsPerCore(0);
            case "nomultithread" -> job.threadsPerCore(1);
            case "compute_bound", "memory_bound" -> {
                approximate(option);
                job.threadsPerCore(1);
            }
            default -> throw unknown(value, "compute_bound, memory_bound, multithread or nomultithread");
        }
    }

    /** Reads a list such as {@code 1,2,4} or {@code 2-16:2}. */
    private static List<Integer> nodeCounts(String list) {
        SortedSet<Integer> sizes = new TreeSet<>();
        for (String item : Splitter.on(',').split(list)) {
            TaskRange range = TaskRange.parse(item)
                    .filter(found -> found.first() > 0 && found.last() >= found.first())
                    .orElseThrow(() -> unknown(list, "a list such as 1,2,4 or 2-16:2"));
            range.indices().limit(MOST_NODE_COUNTS + 1).forEach(size -> sizes.add((int) size));
            if (sizes.size() > MOST_NODE_COUNTS) {
                throw new InputException("the list is past the limit of 1,000 sizes", "write a range, such as 1-2000");
            }
        }
        return List.copyOf(sizes);
    }

    private void nodes(String value) {
        int dash = value.indexOf('-');
        job.nodeCounts(List.of());
        if (value.indexOf(',') >= 0 || value.indexOf(':') >= 0) {
            List<Integer> sizes = nodeCounts(value);
            job.minNodes(sizes.get(0))
                    .maxNodes(sizes.get(sizes.size() - 1))
                    .nodeCounts(sizes.size() > 1 ? sizes : List.of());
        } else if (dash <= 0) {
            int nodes = count(value, 0);
            job.minNodes(nodes).maxNodes(nodes);
        } else {
            int least = count(value.substring(0, dash), 0);
            int most = dash == value.length() - 1 ? 0 : count(value.substring(dash + 1), least);
            job.minNodes(least).maxNodes(most);
        }
    }

    private void geometry(String value) {
        int[] least = Arrays.stream(value.split(":", 3))
                .mapToInt(part -> part.isEmpty() || part.equals("*") ? 0 : count(part.split("-", 2)[0], 0))
                .toArray();
        int[] all = Arrays.copyOf(least, 3);
        job.socketsPerNode(all[0]).coresPerSocket(all[1]).threadsPerCore(all[2]);
    }

    private void switches(String value) {
        String[] parts = value.split("@", 2);
        job.switches(count(parts[0], 0)).switchWait(parts.length == 1 ? 0 : Durations.parse(parts[1]));
    }

    private void tresPerTask(String value) {
        List<Gres> perTask = new ArrayList<>();
        for (Gres item : Gres.parseList(value)) {
            if (item.name().equals(Tres.CPU)) {
                job.cpusPerTask(count(Long.toString(item.count()), 1));
            } else {
                perTask.add(item);
            }
        }
        if (!perTask.isEmpty()) {
            job.gresPerTask(perTask);
        }
    }

    private void approximate(SbatchOption option) {
        notes.accept("--" + option.name() + " is approximated: " + option.note());
    }

    private static InputException unknown(String value, String choices) {
        return new InputException("unknown value " + Excerpts.quote(value), "write " + choices);
    }
}
