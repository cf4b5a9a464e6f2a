package dev.slurmlab.formats.internal.swf;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.events.EventLine;
import dev.slurmlab.formats.internal.events.Losses;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.sbatch.SbatchWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the Standard Workload Format, counting what it cannot hold. */
public final class SwfWriter {
    private static final Pattern SIMPLE_DEPENDENCY = Pattern.compile("afterany:(\\d{1,11})");

    private static final Set<String> DETAILS = Set.of("--job-name", "--comment");

    private final Losses losses;
    private final Numbering users;
    private final Numbering groups;
    private long count;

    private SwfWriter(Workload workload, Losses losses) {
        this.losses = losses;
        List<Workload.Submitter> submitters = workload.submitters();
        this.users = new Numbering(
                "user", submitters.stream().map(Workload.Submitter::user).toList());
        this.groups = new Numbering(
                "group", submitters.stream().map(Workload.Submitter::account).toList());
    }

    public static void write(Workload workload, Optional<SwfHeader> machine, Writer out, Losses losses)
            throws IOException {
        SwfWriter writer = new SwfWriter(workload, losses);
        out.write("; Version: 2.2\n; Conversion: slurmlab convert\n; MaxRecords: " + workload.submissions() + "\n");
        if (workload.origin().isPresent()) {
            out.write("; UnixStartTime: " + workload.origin().getAsLong() + "\n");
        }
        if (machine.isPresent() && machine.get().processors() > 0) {
            out.write(
                    machine.get().nodes() == 0
                            ? ""
                            : "; MaxNodes: " + machine.get().nodes() + "\n");
            out.write("; MaxProcs: " + machine.get().processors() + "\n");
        }
        try (Stream<WorkloadEvent> events = workload.events()) {
            for (Iterator<WorkloadEvent> each = events.iterator(); each.hasNext(); ) {
                WorkloadEvent event = each.next();
                if (event instanceof Submission job) {
                    out.write(writer.line(job));
                } else {
                    writer.lose(event, "scontrol and scancel lines", "they are left out");
                }
            }
        }
        out.flush();
    }

    private String line(Submission job) {
        JobRequest request = job.request();
        long processors = processors(request);
        long limit = request.timeLimit() == 0 || request.timeLimit() >= Durations.UNLIMITED ? -1 : request.timeLimit();
        Matcher preceding = SIMPLE_DEPENDENCY.matcher(request.dependency());
        long executable = request.name().startsWith("app")
                ? Numbers.digits(request.name(), 3, request.name().length())
                : -1;
        countLosses(job, preceding.matches(), executable >= 0);
        count++;
        long[] fields = {
            job.label() == 0 ? count : job.label(),
            job.time(),
            job.recorded().map(ran -> Math.max(0, ran.start() - job.time())).orElse(-1L),
            runTime(job, limit),
            processors,
            -1,
            -1,
            processors,
            limit,
            kilobytesPerCpu(job, processors),
            job.endState() == JobState.COMPLETED ? 1 : job.endState() == JobState.CANCELLED ? 5 : 0,
            users.of(request.user()),
            groups.of(request.account()),
            executable,
            -1,
            -1,
            preceding.matches() ? Long.parseLong(preceding.group(1)) : -1,
            -1
        };
        return Arrays.stream(fields).mapToObj(Long::toString).collect(Collectors.joining(" ", "", "\n"));
    }

    private static long processors(JobRequest job) {
        long tasks =
                job.tasks() > 0 ? job.tasks() : (long) Math.max(1, job.minNodes()) * Math.max(1, job.tasksPerNode());
        return Math.min(Integer.MAX_VALUE, tasks * Math.max(1, job.cpusPerTask()));
    }

    private long runTime(Submission job, long limit) {
        if (job.neverRan()) {
            lose(job, "a job that queued and never ran", "its run time is unknown");
            return -1;
        }
        if (job.runTime() != Submission.UNTIL_KILLED) {
            return job.runTime();
        }
        lose(job, "a job that runs until it is killed", "its run time is its limit, or unknown");
        return limit;
    }

    private long kilobytesPerCpu(Submission job, long processors) {
        JobRequest request = job.request();
        if (request.memoryPerNode().isPresent()) {
            lose(job, "memory per node", "it is shared out among the processors");
            long total = 1024 * request.memoryPerNode().getAsLong() * Math.max(1, request.minNodes());
            return total <= 0 ? -1 : total / processors;
        }
        return request.memoryPerCpu() == 0 ? -1 : 1024 * request.memoryPerCpu();
    }

    private void countLosses(Submission job, boolean dependencyKept, boolean nameKept) {
        JobRequest request = job.request();
        JobRequest rest = request.toBuilder()
                .user("")
                .account("")
                .name(nameKept ? "" : request.name())
                .tasks(0)
                .timeLimit(0)
                .memoryPerCpu(0)
                .memoryPerNode(OptionalLong.empty())
                .dependency(dependencyKept ? "" : request.dependency())
                .build();
        for (String option : SbatchWriter.optionsOf(rest)) {
            if (DETAILS.contains(option)) {
                losses.ofDetail(job.location(), option, "it is left out");
            } else {
                lose(job, option, "it is left out");
            }
        }
        if (!users.keepsNames || !groups.keepsNames) {
            losses.note(job.location(), "SWF cannot hold names; users and accounts are numbered as they first appear");
        }
        if (!job.components().isEmpty()) {
            lose(job, "heterogeneous jobs", "only the first component is written");
        }
        if (!job.earlierRuns().isEmpty()) {
            lose(job, "the earlier runs of a requeued job", "only the last is written");
        }
        if (job.cancelAfter().isPresent()) {
            lose(job, "the time of a cancellation", "it is left out");
        }
        if (job.recorded().filter(ran -> !ran.nodeList().isEmpty()).isPresent()) {
            losses.ofDetail(job.location(), "the nodes that a job ran on", "they are left out");
        }
        boolean stateKept =
                job.endState() == JobState.CANCELLED || job.endState() == EventLine.impliedState(job.exitCode());
        if (job.exitCode() > 1 || !stateKept) {
            losses.ofDetail(job.location(), "how a job failed", "it has status 0");
        }
    }

    private void lose(WorkloadEvent event, String what, String consequence) {
        losses.ofSchedule(event.location(), what, consequence);
    }

    /** Numbers for names. Names that were made from numbers keep them. */
    private static final class Numbering {
        private final Map<String, Long> numbers = new HashMap<>();
        private final boolean keepsNames;

        Numbering(String prefix, List<String> names) {
            Predicate<String> numbered =
                    Pattern.compile(prefix + "(?:0|[1-9]\\d{0,8})?|").asMatchPredicate();
            keepsNames = names.stream().allMatch(numbered);
            for (String name : names) {
                if (!name.isEmpty()) {
                    numbers.putIfAbsent(
                            name,
                            keepsNames ? Numbers.digits(name, prefix.length(), name.length()) : numbers.size() + 1);
                }
            }
        }

        long of(String name) {
            return numbers.getOrDefault(name, -1L);
        }
    }
}
