package dev.slurmlab.inspect.client;

import com.google.common.base.Joiner;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.formats.sbatch.SbatchWriter;
import dev.slurmlab.inspect.moment.JobView;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.printing.Commas;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A job as {@code scontrol show job} prints it. */
final class JobText {
    private final Moment moment;
    private final Screen screen;
    private final JobFacts facts;
    private final JobView job;
    private final JobRecord record;
    private final JobRequest request;
    private final boolean newer;
    private final Paragraph text = new Paragraph();

    JobText(Moment moment, JobFacts facts, Screen screen, JobView job) {
        this.moment = moment;
        this.screen = screen;
        this.job = job;
        this.facts = facts;
        record = job.record();
        request = job.request();
        newer = moment.hasNewerLayouts();
    }

    Paragraph describe(boolean details) {
        identity();
        state();
        text.lineIf(details, "DerivedExitCode", "0:0");
        times();
        placement();
        size();
        Allocation allocation = job.details().allocation();
        if (details && allocation != null) {
            allocation(allocation);
        }
        needs();
        files();
        resourcesPerUnit();
        return newer ? text : text.blank();
    }

    private void identity() {
        JobId name = job.name();
        boolean array = name.isArray();
        String throttle = request.array().contains("%") ? request.array().replaceFirst(".*%", "") : "";
        text.put("JobId", record.id())
                .putIf(array, "ArrayJobId", name.number())
                .putIf(array, "ArrayTaskId", name.array())
                .putIf(array && !throttle.isEmpty(), "ArrayTaskThrottle", throttle)
                .putIf(name.isComponent(), "HetJobId", name.number())
                .putIf(name.isComponent(), "HetJobOffset", name.component())
                .put("JobName", record.name());
        text.line("UserId", record.user() + "(" + record.uid() + ")")
                .put("GroupId", ValueText.orNull(record.group()) + "(" + record.gid() + ")")
                .put("MCS_label", ValueText.NOT_APPLICABLE);
        text.line("Priority", job.priority())
                .put("Nice", request.nice())
                .put("Account", ValueText.orNull(record.account()))
                .put("QOS", ValueText.orNull(record.qos()));
    }

    private void state() {
        text.line("JobState", job.state())
                .put("Reason", job.reason().replace(' ', '_'))
                .put("Dependency", ValueText.orNull(job.dependency()));
        text.line("Requeue", ValueText.bit(facts.mayRequeue(job)))
                .put("Restarts", record.restarts())
                .put("BatchFlag", ValueText.bit(JobFacts.isBatch(job)))
                .put("Reboot", 0)
                .put("ExitCode", record.exitCode() + ":" + JobFacts.signal(job));
    }

    private void times() {
        text.line("RunTime", Durations.format(facts.elapsed(job)))
                .put("TimeLimit", duration(record.timeLimit()))
                .put("TimeMin", duration(request.timeMin()));
        text.line("SubmitTime", screen.time(record.submit())).put("EligibleTime", screen.time(record.eligible()));
        text.line("AccrueTime", screen.time(job.details().accrueTime()));
        text.line("StartTime", screen.time(job.outlook().start()))
                .put("EndTime", screen.time(job.outlook().end()))
                .put("Deadline", screen.time(facts.deadline(job), ValueText.NOT_APPLICABLE));
        suspension();
        text.put("LastSchedEval", screen.time(job.outlook().evaluated())).put("Scheduler", scheduler());
    }

    /** When it was last suspended or resumed, and how long it had run before that suspension. */
    private void suspension() {
        List<TimeSpan> spans = record.suspensions();
        if (spans.isEmpty()) {
            text.line("SuspendTime", "None").put("SecsPreSuspend", 0);
            return;
        }
        TimeSpan last = spans.get(spans.size() - 1);
        long earlier = spans.stream()
                .limit(spans.size() - 1L)
                .mapToLong(TimeSpan::length)
                .sum();
        text.line("SuspendTime", screen.time(last.end() <= moment.now() ? last.end() : last.start()))
                .put("SecsPreSuspend", last.start() - record.start() - earlier);
    }

    private String scheduler() {
        if (!job.outlook().plannedNodes().isEmpty()) {
            return "Backfill:*";
        }
        return record.startedBy() == JobRecord.StartedBy.BACKFILL ? "Backfill" : "Main";
    }

    private void placement() {
        String planned = job.outlook().plannedNodes();
        text.line("Partition", record.partition()).put("AllocNode:Sid", ValueText.NULL + ":0");
        text.line("ReqNodeList", ValueText.orNull(request.nodeList()))
                .put("ExcNodeList", ValueText.orNull(request.excludeList()));
        text.line("NodeList", record.nodeList()).putIf(!planned.isEmpty(), "SchedNodeList", planned);
        text.lineIf(!record.nodeList().isEmpty(), "BatchHost", JobFacts.batchHost(job));
    }

    private void size() {
        text.line("NumNodes", nodeRange())
                .put("NumCPUs", JobFacts.cpus(job))
                .put("NumTasks", JobFacts.tasks(job))
                .put("CPUs/Task", JobFacts.cpusPerTask(job))
                .put(
                        "ReqB:S:C:T",
                        "0:0:" + ValueText.orStar(request.coresPerSocket()) + ":"
                                + ValueText.orStar(request.threadsPerCore()));
        if (newer) {
            text.line("ReqTRES", ValueText.tres(moment.tracked(record.requested())));
            text.line("AllocTRES", ValueText.orNull(ValueText.tres(moment.tracked(record.allocated()))));
        } else {
            text.line("TRES", ValueText.tres(moment.tracked(job.resources())));
        }
        text.line("Socks/Node", ValueText.orStar(request.socketsPerNode()))
                .put("NtasksPerN:B:S:C", request.tasksPerNode() + ":0:*:" + ValueText.orStar(request.tasksPerCore()))
                .put("CoreSpec", ValueText.orStar(request.coreSpec()));
    }

    /** A pending job shows its greatest node count too, which newer releases take from its tasks if need be. */
    private String nodeRange() {
        long most = request.maxNodes() == 0 && newer ? request.tasks() : request.maxNodes();
        return facts.shownNodes(job) + (job.isPending() && most > 0 ? "-" + most : "");
    }

    /** One line for each run of nodes that hold the same. Which cores a job has is known only if it has them all. */
    private void allocation(Allocation allocation) {
        Cluster cluster = moment.cluster();
        Map<String, Long> total = new LinkedHashMap<>();
        Map<List<String>, List<String>> alike = new LinkedHashMap<>();
        for (int position = 0; position < allocation.size(); position++) {
            Node node = cluster.node(allocation.node(position));
            List<String> held = new ArrayList<>();
            for (int kind = 0; kind < node.gres().size(); kind++) {
                Gres gres = node.gres().get(kind);
                long count = allocation.gres(position, kind);
                if (count > 0) {
                    held.add(ValueText.devices(new Gres(gres.name(), gres.type(), count)));
                    total.merge(gres.name() + (gres.type().isEmpty() ? "" : ":" + gres.type()), count, Long::sum);
                }
            }
            String cores = allocation.cpus(position) < node.cpus()
                    ? ValueText.NOT_APPLICABLE
                    : node.cpus() == 1 ? "0" : "0-" + (node.cpus() - 1);
            List<String> holding = List.of(cores, Long.toString(allocation.memory(position)), String.join(",", held));
            alike.computeIfAbsent(holding, unused -> new ArrayList<>()).add(node.name());
        }
        text.line(
                "JOB_GRES",
                ValueText.orNull(Joiner.on(',').withKeyValueSeparator(':').join(total)));
        alike.forEach((holding, nodes) -> text.line((newer ? "" : "  ") + "Nodes", HostList.compress(nodes))
                .put("CPU_IDs", holding.get(0))
                .put("Mem", holding.get(1))
                .put("GRES", holding.get(2)));
    }

    private void needs() {
        String licenses = request.licenses();
        text.line("MinCPUsNode", JobFacts.minCpusPerNode(job))
                .put(
                        JobFacts.asksMemoryPerCpu(job) ? "MinMemoryCPU" : "MinMemoryNode",
                        ValueText.megabytes(JobFacts.minMemory(job)))
                .put("MinTmpDiskNode", ValueText.megabytes(request.tmpDisk()));
        text.line("Features", ValueText.orNull(record.constraints())).put("DelayBoot", "00:00:00");
        text.lineIf(!request.prefer().isEmpty(), "Prefer", request.prefer());
        text.lineIf(!record.reservation().isEmpty(), "Reservation", record.reservation());
        text.line("OverSubscribe", facts.overSubscribe(job))
                .putIf(newer, "Exclusive", exclusive())
                .put("Contiguous", ValueText.bit(request.has(JobRequest.Flag.CONTIGUOUS)))
                .put("Licenses", ValueText.orNull(licenses))
                .putIf(newer, "LicensesAlloc", record.started() ? licensesHeld(licenses) : ValueText.NULL)
                .put("Network", ValueText.NULL);
    }

    private static String licensesHeld(String licenses) {
        return ValueText.orNull(Joiner.on(',').withKeyValueSeparator(':').join(JobRequest.parseLicenses(licenses)));
    }

    private String exclusive() {
        return JobFacts.isExclusive(job) ? "NODE" : request.sharing() == JobRequest.Sharing.USER ? "USER" : "NO";
    }

    /** A simulated job has no script and no files. */
    private void files() {
        String submitLine = job.details().demand() == null
                ? record.columns().getOrDefault("SubmitLine", ValueText.NULL)
                : "sbatch " + SbatchWriter.format(request.toBuilder().user("").build(), List.of());
        text.line("Command", ValueText.NULL)
                .lineIf(newer, "SubmitLine", submitLine)
                .line("WorkDir", record.columns().getOrDefault("WorkDir", ValueText.NULL))
                .lineIf(!request.comment().isEmpty(), "Comment", request.comment())
                .line("StdErr", newer ? "" : "/dev/null")
                .line("StdIn", "/dev/null")
                .line("StdOut", "/dev/null")
                .lineIf(!newer, "Power", "");
    }

    private void resourcesPerUnit() {
        gres("TresPerJob", facts.gres(request.gresPerJob()));
        gres("TresPerNode", facts.gres(request.gresPerNode()));
        gres("TresPerSocket", facts.gres(request.gresPerSocket()));
        String cpus = newer && request.cpusPerTask() > 0 ? "cpu=" + request.cpusPerTask() : "";
        gres("TresPerTask", String.join(",", Commas.items(cpus + "," + facts.gres(request.gresPerTask()))));
    }

    private void gres(String key, String value) {
        text.lineIf(!value.isEmpty(), key, value);
    }

    private static String duration(long seconds) {
        return seconds == 0 ? ValueText.NOT_APPLICABLE : Durations.format(seconds);
    }
}
