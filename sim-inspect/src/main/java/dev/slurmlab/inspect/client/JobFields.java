package dev.slurmlab.inspect.client;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.inspect.moment.JobView;
import dev.slurmlab.inspect.moment.Moment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The columns of squeue. Those with a letter are listed in the order of {@code %all}. */
final class JobFields {
    private static final char NONE = FormatField.NO_LETTER;
    private static final Set<JobState> SHOW_REASON =
            EnumSet.of(JobState.PENDING, JobState.TIMEOUT, JobState.FAILED, JobState.OUT_OF_MEMORY, JobState.DEADLINE);

    private final List<FormatField<JobView>> fields = new ArrayList<>();
    private final Moment moment;
    private final JobFacts facts;
    private final Screen screen;

    private JobFields(Moment moment, Screen screen) {
        this.moment = moment;
        this.screen = screen;
        facts = new JobFacts(moment);
    }

    static FieldSet<JobView> of(Moment moment, Screen screen) {
        JobFields all = new JobFields(moment, screen);
        all.addLowerCase();
        all.addUpperCase();
        all.addNamed();
        return new FieldSet<>("squeue", all.fields);
    }

    private void addLowerCase() {
        nullable('a', "Account", "ACCOUNT", job -> job.record().account());
        gres('b', "tres-per-node", "TRES_PER_NODE", JobRequest::gresPerNode);
        number('c', "MinCpus", "MIN_CPUS", JobFacts::minCpusPerNode);
        memory('d', "MinTmpDisk", "MIN_TMP_DISK", job -> job.request().tmpDisk());
        time('e', "EndTime", "END_TIME", job -> job.outlook().end());
        nullable('f', "Feature", "FEATURES", job -> job.record().constraints());
        nullable('g', "GroupName", "GROUP", job -> job.record().group());
        text('h', "OverSubscribe", "OVER_SUBSCRIBE", facts::overSubscribe);
        fields.add(FormatField.<JobView>of(
                'i', "JobArrayID", "JOBID", job -> job.record().displayId()));
        text('j', "Name", "NAME", job -> job.record().name());
        nullable('k', "Comment", "COMMENT", job -> job.request().comment());
        limited('l', "TimeLimit", "TIME_LIMIT", job -> job.record().timeLimit());
        memory('m', "MinMemory", "MIN_MEMORY", JobFacts::minMemory);
        text('n', "ReqNodes", "REQ_NODES", job -> job.request().nodeList());
        nullable('o', "Command", "COMMAND", job -> "");
        sorted('p', "Priority", "PRIORITY", job -> ValueText.fraction((double) job.priority()), JobView::priority);
        nullable('q', "QOS", "QOS", job -> job.record().qos());
        text('r', "Reason", "REASON", JobView::reason);
        text('s', "", "", job -> "");
        text('t', "StateCompact", "ST", JobView::stateCode);
        text('u', "UserName", "USER", job -> job.record().user());
        nullable('v', "Reservation", "RESERVATION", job -> job.record().reservation());
        nullable('w', "WCKey", "WCKEY", job -> job.record().columns().getOrDefault("WCKey", ""));
        text('x', "ExcNodes", "EXC_NODES", job -> job.request().excludeList());
        number('y', "Nice", "NICE", job -> job.request().nice());
        text('z', "sct", "S:C:T", job -> geometry(job.request()));
    }

    private void addUpperCase() {
        number('A', "JobID", "JOBID", job -> job.record().id());
        text('B', "BatchHost", "EXEC_HOST", job -> ValueText.or(JobFacts.batchHost(job), "n/a"));
        number('C', "NumCPUs", "CPUS", JobFacts::cpus);
        number('D', "NumNodes", "NODES", facts::shownNodes);
        nullable('E', "Dependency", "DEPENDENCY", JobView::dependency);
        number('F', "ArrayJobID", "ARRAY_JOB_ID", job -> job.name().number());
        number('G', "GroupID", "GROUP", job -> job.record().gid());
        count('H', "Sockets", "SOCKETS_PER_NODE", JobRequest::socketsPerNode);
        count('I', "Cores", "CORES_PER_SOCKET", JobRequest::coresPerSocket);
        count('J', "Threads", "THREADS_PER_CORE", JobRequest::threadsPerCore);
        text('K', "ArrayTaskID", "ARRAY_TASK_ID", part(JobId::isArray, JobId::array));
        limited('L', "TimeLeft", "TIME_LEFT", job -> job.record().timeLimit() - facts.elapsed(job));
        duration('M', "TimeUsed", "TIME", facts::elapsed);
        text('N', "NodeList", "NODELIST", job -> job.record().nodeList());
        text('O', "Contiguous", "CONTIGUOUS", job -> ValueText.bit(job.request().has(JobRequest.Flag.CONTIGUOUS)));
        text('P', "Partition", "PARTITION", job -> job.record().partition());
        number('Q', "PriorityLong", "PRIORITY", JobView::priority);
        text('R', "ReasonList", "NODELIST(REASON)", JobFields::nodesOrReason);
        time('S', "StartTime", "START_TIME", job -> job.outlook().start());
        text('T', "State", "STATE", JobView::state);
        number('U', "UserID", "UID", job -> job.record().uid());
        time('V', "SubmitTime", "SUBMIT_TIME", job -> job.record().submit());
        nullable('W', "Licenses", "LICENSES", job -> job.request().licenses());
        text('X', "CoreSpec", "CORE_SPEC", job -> coreSpec(job.request()));
        nullable('Y', "SchedNodes", "SCHEDNODES", job -> job.outlook().plannedNodes());
        nullable('Z', "WorkDir", "WORK_DIR", job -> job.record().columns().getOrDefault("WorkDir", ""));
    }

    private void addNamed() {
        time(NONE, "AccrueTime", "ACCRUE_TIME", job -> job.details().accrueTime());
        text(NONE, "BatchFlag", "BATCH_FLAG", job -> ValueText.bit(JobFacts.isBatch(job)));
        text(NONE, "Cluster", "CLUSTER", job -> moment.clusterName());
        number(NONE, "cpus-per-task", "CPUS_PER_TASK", JobFacts::cpusPerTask);
        time(NONE, "Deadline", "DEADLINE", facts::deadline);
        time(NONE, "EligibleTime", "ELIGIBLE_TIME", job -> job.record().eligible());
        number(NONE, "exit_code", "EXIT_CODE", job -> job.record().exitCode() * 256L + JobFacts.signal(job));
        text(NONE, "HetJobID", "HET_JOB_ID", part(JobId::isComponent, JobId::number));
        text(NONE, "HetJobOffset", "HET_JOB_OFFSET", part(JobId::isComponent, JobId::component));
        number(NONE, "MaxCPUs", "MAX_CPUS", JobFacts::cpus);
        number(NONE, "MaxNodes", "MAX_NODES", job -> Math.max(job.request().maxNodes(), facts.shownNodes(job)));
        duration(NONE, "MinTime", "TIME_MIN", job -> job.request().timeMin());
        number(NONE, "NTPerNode", "NTASKS_PER_NODE", job -> job.request().tasksPerNode());
        number(NONE, "NumTasks", "TASKS", JobFacts::tasks);
        number(NONE, "PendingTime", "PENDING_TIME", facts::pendingTime);
        nullable(NONE, "Prefer", "PREFER", job -> job.request().prefer());
        text(NONE, "Requeue", "REQUEUE", job -> ValueText.bit(facts.mayRequeue(job)));
        number(NONE, "RestartCnt", "RESTART_COUNT", job -> job.record().restarts());
        text(NONE, "tres-alloc", "TRES_ALLOC", job -> ValueText.tres(moment.tracked(job.resources())));
        text(NONE, "tres", "TRES_ALLOC", job -> ValueText.tres(moment.tracked(job.resources())));
        gres(NONE, "gres", "TRES_PER_NODE", JobRequest::gresPerNode);
        gres(NONE, "tres-per-job", "TRES_PER_JOB", JobRequest::gresPerJob);
        gres(NONE, "tres-per-socket", "TRES_PER_SOCKET", JobRequest::gresPerSocket);
        gres(NONE, "tres-per-task", "TRES_PER_TASK", JobRequest::gresPerTask);
    }

    private static String nodesOrReason(JobView job) {
        boolean reason = !job.completing() && SHOW_REASON.contains(job.record().state());
        return reason ? "(" + job.reason() + ")" : job.record().nodeList();
    }

    private static String geometry(JobRequest request) {
        return IntStream.of(request.socketsPerNode(), request.coresPerSocket(), request.threadsPerCore())
                .mapToObj(ValueText::orStar)
                .collect(Collectors.joining(":"));
    }

    private static String coreSpec(JobRequest request) {
        return request.coreSpec() == 0 ? ValueText.NOT_APPLICABLE : Integer.toString(request.coreSpec());
    }

    private static Function<JobView, String> part(Predicate<JobId> applies, Function<JobId, Object> value) {
        return job -> applies.test(job.name()) ? value.apply(job.name()).toString() : ValueText.NOT_APPLICABLE;
    }

    private void text(char letter, String name, String header, Function<JobView, String> text) {
        fields.add(FormatField.of(letter, name, header, text).sortedBy(Comparator.comparing(text)));
    }

    private void nullable(char letter, String name, String header, Function<JobView, String> text) {
        text(letter, name, header, text.andThen(ValueText::orNull));
    }

    private void count(char letter, String name, String header, ToIntFunction<JobRequest> count) {
        text(letter, name, header, job -> ValueText.orStar(count.applyAsInt(job.request())));
    }

    private void gres(char letter, String name, String header, Function<JobRequest, List<Gres>> list) {
        text(
                letter,
                name,
                header,
                job -> ValueText.or(facts.gres(list.apply(job.request())), ValueText.NOT_APPLICABLE));
    }

    private void number(char letter, String name, String header, ToLongFunction<JobView> value) {
        fields.add(FormatField.ofNumber(letter, name, header, value));
    }

    private void memory(char letter, String name, String header, ToLongFunction<JobView> value) {
        sorted(letter, name, header, job -> ValueText.megabytes(value.applyAsLong(job)), value);
    }

    private void duration(char letter, String name, String header, ToLongFunction<JobView> value) {
        Function<JobView, String> text = job -> ValueText.shortDuration(value.applyAsLong(job));
        fields.add(FormatField.of(letter, name, header, text).sortedBy(value).spilling());
    }

    /** A duration that means something only for a job with a time limit. */
    private void limited(char letter, String name, String header, ToLongFunction<JobView> value) {
        Function<JobView, String> text = job -> {
            long limit = job.record().timeLimit();
            return limit == 0
                    ? "NOT_SET"
                    : ValueText.shortDuration(limit >= Durations.UNLIMITED ? limit : value.applyAsLong(job));
        };
        fields.add(FormatField.of(letter, name, header, text).sortedBy(value).spilling());
    }

    /** A time that is unknown sorts last. */
    private void time(char letter, String name, String header, ToLongFunction<JobView> value) {
        sorted(
                letter,
                name,
                header,
                job -> screen.time(value.applyAsLong(job), ValueText.NOT_APPLICABLE),
                job -> value.applyAsLong(job) == Times.UNKNOWN ? Times.NEVER : value.applyAsLong(job));
    }

    private void sorted(
            char letter, String name, String header, Function<JobView, String> text, ToLongFunction<JobView> order) {
        fields.add(FormatField.of(letter, name, header, text).sortedBy(order));
    }
}
