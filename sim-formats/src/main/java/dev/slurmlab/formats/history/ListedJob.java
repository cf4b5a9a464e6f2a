package dev.slurmlab.formats.history;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.Numbers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** One job of the controller's listing, by scontrol's keys, as the cells that sacct would print and a few more. */
public final class ListedJob {
    private static final String DEPENDENCY = "Dependency";
    private static final String EXPECTED_START = "ExpectedStart";
    private static final String PLANNED_NODES = "SchedNodeList";

    static final List<String> COLUMNS = List.of(
            "JobID",
            "JobIDRaw",
            "JobName",
            "User",
            "UID",
            "Group",
            "GID",
            "Account",
            "QOS",
            "Partition",
            "Reservation",
            "Submit",
            "Eligible",
            "Start",
            "End",
            "Elapsed",
            "Timelimit",
            "State",
            "ExitCode",
            "Reason",
            "Priority",
            "Restarts",
            "NodeList",
            "ReqTRES",
            "AllocTRES",
            "Constraints",
            "Licenses",
            "SubmitLine",
            DEPENDENCY,
            EXPECTED_START,
            PLANNED_NODES);

    private static final Set<String> UNSET = Set.of("(null)", "N/A", "None", "Unknown", "*", "Partition_Limit");

    /** The states that only the controller shows. */
    private static final Map<String, String> STATES = Map.of(
            "CONFIGURING",
            "RUNNING",
            "SIGNALING",
            "RUNNING",
            "RESIZING",
            "RUNNING",
            "STOPPED",
            "SUSPENDED",
            "COMPLETING",
            "COMPLETED",
            "STAGE_OUT",
            "COMPLETED",
            "REQUEUED",
            "PENDING",
            "REQUEUE_HOLD",
            "PENDING",
            "RESV_DEL_HOLD",
            "PENDING",
            "SPECIAL_EXIT",
            "PENDING");

    private final Map<String, String> shown;

    ListedJob(Map<String, String> shown) {
        this.shown = shown;
    }

    /** Whether a history with these columns is a listing, or has one among its exports. */
    public static boolean isIn(Collection<String> columns) {
        return columns.contains(EXPECTED_START);
    }

    /** What the controller said of a job that was waiting; its estimate is {@link Times#UNKNOWN} if it had none. */
    public record Word(String reason, String dependency, long expectedStart, String plannedNodes) {}

    /** Empty unless the record is from a listing, and pending. */
    public static Optional<Word> word(JobRecord job) {
        Map<String, String> columns = job.columns();
        return Optional.ofNullable(columns.get(EXPECTED_START))
                .map(start -> new Word(
                        job.reason().isEmpty() ? PendingReasons.NONE : job.reason(),
                        columns.getOrDefault(DEPENDENCY, ""),
                        Numbers.digits(start) > 0 ? Numbers.digits(start) : Times.UNKNOWN,
                        columns.getOrDefault(PLANNED_NODES, "")));
    }

    boolean isWhole() {
        return Stream.of("JobState", "SubmitTime", "Partition", "NumCPUs").allMatch(shown::containsKey);
    }

    List<String> cells(DateReader moments, Location where) {
        String state = STATES.getOrDefault(get("JobState"), get("JobState"));
        boolean pending = state.equals("PENDING");
        boolean live = pending || state.equals("RUNNING") || state.equals("SUSPENDED");
        List<String> cells = new ArrayList<>(List.of(displayId(), get("JobId"), shown.getOrDefault("JobName", "")));
        for (String owner : List.of(get("UserId"), get("GroupId"))) {
            cells.addAll(JobcompRows.nameAndNumber(owner));
        }
        Stream.of("Account", "QOS", "Partition", "Reservation", "SubmitTime")
                .map(this::get)
                .forEach(cells::add);
        cells.add(pending && get("Priority").equals("0") ? "" : get("EligibleTime"));
        // Until they happen, the start and the end are estimates.
        cells.add(pending ? "" : get("StartTime"));
        cells.add(live ? "" : get("EndTime"));
        cells.addAll(List.of(pending ? "" : get("RunTime"), get("TimeLimit"), state, get("ExitCode")));
        cells.addAll(List.of(
                get("Reason").replace('_', ' '), get("Priority"), get("Restarts"), pending ? "" : get("NodeList")));
        cells.add(either("ReqTRES", "TRES"));
        cells.add(pending ? "" : either("AllocTRES", "TRES"));
        cells.addAll(List.of(get("Features"), get("Licenses"), options(pending), get(DEPENDENCY)));
        cells.add(pending ? Long.toString(moments.parse(get("StartTime"), 0, where)) : "");
        cells.add(get(PLANNED_NODES));
        return cells;
    }

    private String displayId() {
        String tasks = get("ArrayTaskId");
        if (!tasks.isEmpty()) {
            return get("ArrayJobId") + "_" + (Numbers.digits(tasks) >= 0 ? tasks : "[" + tasks + "]");
        }
        return get("HetJobId").isEmpty() ? get("JobId") : get("HetJobId") + "+" + get("HetJobOffset");
    }

    /** The request as it stands now, script and updates included, in the options that would make it. */
    private String options(boolean pending) {
        StringJoiner line = new StringJoiner(" ").add(get("BatchFlag").equals("0") ? "salloc" : "sbatch");
        BiConsumer<String, String> option = (name, value) -> {
            if (!value.matches("0*|.*\\s.*")) {
                line.add("--" + name + "=" + value);
            }
        };
        option.accept("partition", get("Partition"));
        // A range shows only while the job waits; a lone 1 is no bound.
        option.accept("nodes", pending && get("NumNodes").equals("1") ? "" : get("NumNodes"));
        option.accept("ntasks", get("NumTasks"));
        option.accept("cpus-per-task", get("CPUs/Task"));
        option.accept("ntasks-per-node", get("NtasksPerN:B:S:C").replaceFirst(":.*", ""));
        option.accept("mem", get("MinMemoryNode"));
        option.accept("mem-per-cpu", get("MinMemoryCPU"));
        option.accept("gres", gres("TresPerNode"));
        option.accept(
                "gpus",
                gres("TresPerJob").matches("gpu:[^,]*") ? gres("TresPerJob").substring("gpu:".length()) : "");
        option.accept("nodelist", get("ReqNodeList"));
        option.accept("exclude", get("ExcNodeList"));
        option.accept("prefer", get("Prefer"));
        option.accept("time-min", get("TimeMin"));
        option.accept("nice", get("Nice"));
        option.accept("dependency", get(DEPENDENCY).replaceAll("\\(\\w+\\)|_\\*", ""));
        option.accept("array", get("ArrayTaskThrottle").matches("0*") ? "" : "0%" + get("ArrayTaskThrottle"));
        // Releases without Exclusive show it as OverSubscribe=NO.
        String exclusive = shown.containsKey("Exclusive")
                ? get("Exclusive")
                : get("OverSubscribe").replace("NO", "NODE");
        if (exclusive.equals("NODE")) {
            line.add("--exclusive");
        } else if (Set.of("USER", "MCS", "TOPO").contains(exclusive)) {
            option.accept("exclusive", exclusive.toLowerCase(Locale.ROOT));
        } else if (get("OverSubscribe").equals("YES")) {
            line.add("--oversubscribe");
        }
        if (get("Contiguous").equals("1")) {
            line.add("--contiguous");
        }
        if (get("Requeue").equals("0") && !get("BatchFlag").equals("0")) {
            line.add("--no-requeue");
        }
        return line.toString();
    }

    private String gres(String key) {
        return get(key).replaceAll("gres[:/]", "").replace('=', ':');
    }

    private String either(String key, String older) {
        return get(shown.containsKey(key) ? key : older);
    }

    private String get(String key) {
        String value = shown.getOrDefault(key, "");
        return UNSET.contains(value) ? "" : value;
    }
}
