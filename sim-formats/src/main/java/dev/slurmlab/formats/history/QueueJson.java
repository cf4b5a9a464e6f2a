package dev.slurmlab.formats.history;

import static dev.slurmlab.formats.internal.rows.JsonInput.find;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import com.google.gson.JsonObject;
import dev.slurmlab.formats.internal.rows.Numbers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** One job of {@code squeue --json} or {@code scontrol --json show job}, under scontrol's keys. */
final class QueueJson {
    private static final Map<String, String> KEYS = Splitter.on(CharMatcher.whitespace())
            .omitEmptyStrings()
            .withKeyValueSeparator('=')
            .split("""
                    job_id=JobId name=JobName account=Account qos=QOS partition=Partition resv_name=Reservation
                    submit_time=SubmitTime eligible_time=EligibleTime start_time=StartTime end_time=EndTime
                    time_limit=TimeLimit job_state=JobState state_reason=Reason priority=Priority restart_cnt=Restarts
                    nodes=NodeList scheduled_nodes=SchedNodeList tres_req_str=ReqTRES tres_alloc_str=AllocTRES
                    features=Features licenses=Licenses dependency=Dependency cpus=NumCPUs node_count=NumNodes
                    tasks=NumTasks cpus_per_task=CPUs/Task tasks_per_node=NtasksPerN:B:S:C memory_per_node=MinMemoryNode
                    memory_per_cpu=MinMemoryCPU tres_per_node=TresPerNode tres_per_job=TresPerJob nice=Nice
                    required_nodes=ReqNodeList excluded_nodes=ExcNodeList prefer=Prefer time_minimum=TimeMin
                    array_job_id=ArrayJobId array_max_tasks=ArrayTaskThrottle het_job_offset=HetJobOffset
                    contiguous=Contiguous requeue=Requeue batch_flag=BatchFlag
                    """);

    /** The members of a job that are read. */
    static final Set<String> MEMBERS = Sets.union(
                    KEYS.keySet(),
                    Set.of(
                            "user_name",
                            "user_id",
                            "group_name",
                            "group_id",
                            "array_task_id",
                            "array_task_string",
                            "het_job_id",
                            "max_nodes",
                            "shared",
                            "exclusive"))
            .immutableCopy();

    private static final Map<String, String> SHARING =
            Map.of("none", "NO", "user", "USER", "mcs", "MCS", "topo", "TOPO", "shared", "YES", "oversubscribe", "YES");

    private QueueJson() {}

    static ListedJob of(JsonObject job) {
        UnaryOperator<String> text = member -> JsonJob.text(find(job, member));
        Map<String, String> shown = new HashMap<>();
        KEYS.forEach((member, key) -> {
            if (job.has(member)) {
                shown.put(key, text.apply(member));
            }
        });
        for (String flag : List.of("Contiguous", "Requeue", "BatchFlag")) {
            shown.computeIfPresent(flag, (key, value) -> value.equals("true") ? "1" : "0");
        }
        if (JsonJob.isInfinite(find(job, "time_limit"))) {
            shown.put("TimeLimit", "UNLIMITED");
        }
        shown.put("UserId", text.apply("user_name") + "(" + text.apply("user_id") + ")");
        shown.put("GroupId", text.apply("group_name") + "(" + text.apply("group_id") + ")");
        if (Numbers.digits(text.apply("array_job_id")) > 0) {
            shown.put(
                    "ArrayTaskId",
                    text.apply(text.apply("array_task_string").isEmpty() ? "array_task_id" : "array_task_string"));
        }
        if (Numbers.digits(text.apply("het_job_id")) > 0) {
            shown.put("HetJobId", text.apply("het_job_id"));
        }
        if (Numbers.digits(text.apply("max_nodes")) > 0) {
            shown.merge("NumNodes", "-" + text.apply("max_nodes"), String::concat);
        }
        shown.put(
                "OverSubscribe",
                text.apply("exclusive").equals("true") ? "NO" : SHARING.getOrDefault(text.apply("shared"), "OK"));
        return new ListedJob(shown);
    }
}
