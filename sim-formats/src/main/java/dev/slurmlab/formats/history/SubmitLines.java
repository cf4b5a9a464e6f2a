package dev.slurmlab.formats.history;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.JobRequest.Flag;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.sbatch.RequestCheck;
import dev.slurmlab.formats.sbatch.Sbatch;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads SubmitLine: a command line without its quotes, and without the script's own {@code #SBATCH} options. */
final class SubmitLines {
    private static final Splitter WORDS =
            Splitter.on(com.google.common.base.CharMatcher.whitespace()).omitEmptyStrings();

    private final Tally tally;
    private final Sbatch sbatch;
    private Location where = Location.NONE;

    SubmitLines(Tally tally) {
        this.tally = tally;
        this.sbatch = new Sbatch(note -> tally.note(where, "SubmitLine: " + note));
    }

    Optional<JobRequest> read(String line, Location location) {
        if (line.isEmpty()) {
            return Optional.empty();
        }
        where = location;
        List<String> words = WORDS.splitToList(line);
        String client =
                words.isEmpty() ? "" : words.get(0).substring(words.get(0).lastIndexOf('/') + 1);
        if (!client.equals("sbatch") && !client.equals("srun") && !client.equals("salloc")) {
            return Optional.empty();
        }
        try {
            List<JobRequest> components = sbatch.read("user", withoutWrapped(words), !client.equals("sbatch"));
            RequestCheck.check(components.get(0));
            return components.size() == 1 ? Optional.of(components.get(0)) : Optional.empty();
        } catch (InputException e) {
            tally.guess(where, "SubmitLine cannot be read as options", "the job is replayed from its other columns");
            return Optional.empty();
        }
    }

    /** With its quotes lost, where a wrapped command ends cannot be known. */
    private List<String> withoutWrapped(List<String> words) {
        int end = 1;
        while (end < words.size() && !words.get(end).startsWith("--wrap")) {
            end++;
        }
        if (words.stream().skip(end + 1L).anyMatch(word -> word.startsWith("-"))) {
            tally.note(
                    where, "SubmitLine: options after --wrap cannot be told from the command's own, and are not used");
        }
        return words.subList(1, end);
    }

    /** Undoes what a submit filter mostly decides. The line lacks the script's {@code #SBATCH} options, so sizes stay as recorded. */
    JobRequest original(JobRequest recorded, Optional<JobRequest> typed, Location location) {
        if (typed.isEmpty()) {
            tally.note(location, "the job has no SubmitLine, so job_submit.lua gets its recorded request");
            return recorded;
        }
        JobRequest line = typed.get();
        return recorded.toBuilder()
                .partitions(line.partitions())
                .qos(line.qos())
                .account(line.account().isEmpty() ? recorded.account() : line.account())
                .constraint(line.constraint())
                .timeLimit(line.timeLimit() > 0 ? line.timeLimit() : recorded.timeLimit())
                .build();
    }

    /**
     * Adds what only the command line tells, where it agrees with the totals. What held the job back is
     * left to {@link Hindsight}.
     */
    static void overlay(JobRequest line, JobRecord job, int cpus, JobRequest.Builder request) {
        Set<Flag> flags = EnumSet.noneOf(Flag.class);
        flags.addAll(line.flags());
        flags.remove(Flag.HOLD);
        request.flags(flags)
                .nice(line.nice())
                .timeMin(line.timeMin() < job.timeLimit() ? line.timeMin() : 0)
                .prefer(line.prefer())
                .nodeList(line.nodeList().contains("/") ? "" : line.nodeList())
                .excludeList(line.excludeList().contains("/") ? "" : line.excludeList())
                .switches(line.switches())
                .switchWait(line.switchWait())
                .segment(line.segment())
                .threadsPerCore(line.threadsPerCore())
                .tasksPerCore(line.tasksPerCore())
                .socketsPerNode(line.socketsPerNode())
                .coresPerSocket(line.coresPerSocket())
                .tmpDisk(line.tmpDisk());
        if (line.sharing() != JobRequest.Sharing.DEFAULT) {
            request.sharing(line.sharing());
        }
        if (line.partitions().contains(job.partition())) {
            request.partitions(line.partitions());
        }
        if (job.constraints().isEmpty()) {
            request.constraint(line.constraint());
        }
        if (!line.licenses().isEmpty()) {
            request.licenses(line.licenses());
        }
        layOut(line, job, cpus, request);
        resources(line, request);
    }

    private static void layOut(JobRequest line, JobRecord job, int cpus, JobRequest.Builder request) {
        long perTask = Math.max(1, line.cpusPerTask());
        long tasks = line.tasks() > 0
                ? line.tasks()
                : (long) Math.max(1, line.minNodes()) * Math.max(1, line.tasksPerNode());
        boolean sized = line.tasks() > 0 || line.minNodes() > 0 || line.cpusPerTask() > 0 || line.tasksPerNode() > 0;
        long nodes = job.requested().get(Tres.NODE);
        if (sized
                && tasks * perTask == job.requested().get(Tres.CPU)
                && (line.minNodes() == 0 || line.minNodes() == nodes)) {
            request.tasks(line.tasks())
                    .cpusPerTask(line.cpusPerTask())
                    .tasksPerNode(line.tasksPerNode())
                    .minNodes(line.minNodes())
                    .maxNodes(line.maxNodes())
                    .nodeCounts(line.nodeCounts());
        } else if (perTask > 1 && cpus % (perTask * Math.max(1, nodes)) == 0 && cpus > 0) {
            request.tasks((int) (cpus / perTask))
                    .cpusPerTask(line.cpusPerTask())
                    .tasksPerNode(0);
        }
    }

    private static void resources(JobRequest line, JobRequest.Builder request) {
        if (line.memoryPerNode().isPresent() || line.memoryPerCpu() > 0 || line.memoryPerGpu() > 0) {
            request.memoryPerNode(line.memoryPerNode())
                    .memoryPerCpu(line.memoryPerCpu())
                    .memoryPerGpu(line.memoryPerGpu());
        }
        if (!line.gresPerNode().isEmpty() || !line.gresPerJob().isEmpty()) {
            request.gresPerNode(line.gresPerNode()).gresPerJob(line.gresPerJob());
        }
    }
}
