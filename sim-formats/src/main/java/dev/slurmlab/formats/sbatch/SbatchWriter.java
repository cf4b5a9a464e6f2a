package dev.slurmlab.formats.sbatch;

import com.google.common.base.Joiner;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.JobRequest.Flag;
import dev.slurmlab.formats.text.ShellWords;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Writes a request as the options from which {@link Sbatch} reads it back. Each is preceded by a space. */
public final class SbatchWriter {
    private final StringBuilder out;

    public SbatchWriter(StringBuilder out) {
        this.out = out;
    }

    /** The options of a job and of its further components. */
    public static String format(JobRequest request, List<JobRequest> components) {
        StringBuilder out = new StringBuilder();
        new SbatchWriter(out).write(request, components);
        return out.toString().strip();
    }

    /** The long names of the options that the request has. */
    public static List<String> optionsOf(JobRequest request) {
        List<String> names = new ArrayList<>(request.has(Flag.INTERACTIVE) ? List.of("srun or salloc") : List.of());
        Iterator<String> words = ShellWords.split(format(request, List.of()), 0).iterator();
        while (words.hasNext()) {
            String word = words.next();
            if (word.startsWith("--") || word.equals(Sbatch.FRACTION)) {
                names.add(word.split("=", 2)[0]);
            } else {
                names.add(
                        "--" + OptionIndex.SBATCH.byLetter(word.charAt(1), word).name());
                words.next();
            }
        }
        return names;
    }

    /** Leaves it to the caller to say whether the first component is interactive. */
    public void write(JobRequest request, List<JobRequest> components) {
        write(request);
        JobRequest before = request;
        for (JobRequest component : components) {
            out.append(" :");
            boolean fresh = !Sbatch.inherit(before, component).equals(component);
            word(Sbatch.FRESH, fresh);
            word(Sbatch.INTERACTIVE, component.has(Flag.INTERACTIVE) && (fresh || !before.has(Flag.INTERACTIVE)));
            write(component);
            before = component;
        }
    }

    private void write(JobRequest job) {
        text("--uid=", job.user());
        text("-J ", job.name());
        text("-A ", job.account());
        text("-q ", job.qos());
        if (!job.partitions().isEmpty()) {
            text("-p ", String.join(",", job.partitions()));
        }
        text("--reservation=", job.reservation());
        duration("-t ", job.timeLimit());
        duration("--time-min=", job.timeMin());
        text("--begin=", job.begin());
        text("--deadline=", job.deadline());
        text("-d ", job.dependency());
        text("--array=", job.array());
        number("--nice=", job.nice());
        size(job);
        resources(job);
        placement(job);
        if (!job.flags().isEmpty()) {
            flags(job);
        }
        text("--comment=", job.comment());
    }

    private void size(JobRequest job) {
        if (!job.nodeCounts().isEmpty()) {
            out.append(" -N ").append(Joiner.on(',').join(job.nodeCounts()));
        } else if (job.minNodes() == job.maxNodes()) {
            number("-N ", job.minNodes());
        } else {
            out.append(" -N ").append(job.minNodes()).append('-').append(job.maxNodes() == 0 ? "" : job.maxNodes());
        }
        number("-n ", job.tasks());
        number("-c ", job.cpusPerTask());
        number("--ntasks-per-node=", job.tasksPerNode());
        number("--ntasks-per-core=", job.tasksPerCore());
        number("--ntasks-per-gpu=", job.tasksPerGpu());
        number("--threads-per-core=", job.threadsPerCore());
        number("--sockets-per-node=", job.socketsPerNode());
        number("--cores-per-socket=", job.coresPerSocket());
        number("--mincpus=", job.minCpusPerNode());
        number("--core-spec=", job.coreSpec());
    }

    private void resources(JobRequest job) {
        if (job.memoryPerNode().isPresent()) {
            out.append(" --mem=").append(job.memoryPerNode().getAsLong());
        }
        number("--mem-per-cpu=", job.memoryPerCpu());
        number("--mem-per-gpu=", job.memoryPerGpu());
        number("--tmp=", job.tmpDisk());
        if (!job.gresPerNode().isEmpty()) {
            text("--gres=", GresText.format(job.gresPerNode()));
        }
        gpus("--gpus=", job.gresPerJob());
        gpus("--gpus-per-task=", job.gresPerTask());
        gpus("--gpus-per-socket=", job.gresPerSocket());
        number("--cpus-per-gpu=", job.cpusPerGpu());
        text("-L ", job.licenses());
    }

    private void placement(JobRequest job) {
        text("-C ", job.constraint());
        text("--prefer=", job.prefer());
        text("--clusters=", job.clusters());
        text("-w ", job.nodeList());
        text("-x ", job.excludeList());
        if (job.switches() != 0 || job.switchWait() != 0) {
            out.append(" --switches=").append(job.switches());
            out.append(job.switchWait() == 0 ? "" : "@" + Durations.format(job.switchWait()));
        }
        word("--exclusive", job.sharing() == JobRequest.Sharing.EXCLUSIVE);
        number("--segment=", job.segment());
        word("--exclusive=topo", job.sharing() == JobRequest.Sharing.TOPO);
        word("--exclusive=user", job.sharing() == JobRequest.Sharing.USER);
        word("--oversubscribe", job.sharing() == JobRequest.Sharing.OVERSUBSCRIBE);
    }

    private void flags(JobRequest job) {
        word("--contiguous", job.has(Flag.CONTIGUOUS));
        word("--spread-job", job.has(Flag.SPREAD_JOB));
        word("--spread-segments", job.has(Flag.SPREAD_SEGMENTS));
        word("--consolidate-segments", job.has(Flag.CONSOLIDATE_SEGMENTS));
        word("--gres-flags=enforce-binding", job.has(Flag.ENFORCE_BINDING));
        word("--gres-flags=disable-binding", job.has(Flag.DISABLE_BINDING));
        word("--use-min-nodes", job.has(Flag.USE_MIN_NODES));
        word("--overcommit", job.has(Flag.OVERCOMMIT));
        word("--test-only", job.has(Flag.TEST_ONLY));
        word(Sbatch.FRACTION, job.has(Flag.FRACTIONAL_SIZE));
        word("--hold", job.has(Flag.HOLD));
        word("--requeue", job.has(Flag.REQUEUE));
        word("--no-requeue", job.has(Flag.NO_REQUEUE));
        word("--no-kill", job.has(Flag.NO_KILL));
        word("--kill-on-invalid-dep=yes", job.has(Flag.KILL_ON_INVALID_DEP));
        word("--kill-on-invalid-dep=no", job.has(Flag.KEEP_ON_INVALID_DEP));
    }

    public void text(String option, String value) {
        if (!value.isEmpty()) {
            ShellWords.quote(value, out.append(' ').append(option));
        }
    }

    public void number(String option, long value) {
        if (value != 0) {
            out.append(' ').append(option).append(value);
        }
    }

    private void word(String word, boolean given) {
        if (given) {
            out.append(' ').append(word);
        }
    }

    private void duration(String option, long seconds) {
        if (seconds < Durations.UNLIMITED && seconds % 60 == 0) {
            number(option, seconds / 60);
        } else {
            text(option, Durations.format(seconds));
        }
    }

    private void gpus(String option, List<Gres> list) {
        if (!list.isEmpty()) {
            text(option, GresText.formatGpus(list));
        }
    }
}
