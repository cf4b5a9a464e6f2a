package dev.slurmlab.formats.history;

import com.google.common.base.Splitter;
import dev.slurmlab.formats.internal.rows.Header;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of sacct that are interpreted or help to align a row, with the names that sites give them. */
enum Column {
    JOB_ID("JobID", Kind.ID, "job_id job_number"),
    JOB_ID_RAW("JobIDRaw", Kind.ID, "id_job"),
    JOB_NAME("JobName", Kind.TEXT, "name"),
    USER("User", Kind.WORD, "username"),
    UID("UID", Kind.COUNT, ""),
    GROUP("Group", Kind.WORD, ""),
    GID("GID", Kind.COUNT, ""),
    ACCOUNT("Account", Kind.WORD, ""),
    CLUSTER("Cluster", Kind.WORD, ""),
    PARTITION("Partition", Kind.LIST, "queue"),
    QOS("QOS", Kind.WORD, ""),
    RESERVATION("Reservation", Kind.WORD, ""),
    SUBMIT("Submit", Kind.MOMENT, "submit_time time_submit"),
    ELIGIBLE("Eligible", Kind.MOMENT, "eligible_time time_eligible"),
    START("Start", Kind.MOMENT, "start_time time_start"),
    END("End", Kind.MOMENT, "end_time time_end"),
    ELAPSED("Elapsed", Kind.DURATION, ""),
    ELAPSED_RAW("ElapsedRaw", Kind.COUNT, "run_time"),
    SUSPENDED("Suspended", Kind.DURATION, ""),
    TIME_LIMIT("Timelimit", Kind.DURATION, ""),
    TIME_LIMIT_RAW("TimelimitRaw", Kind.DURATION, ""),
    TIME_LIMIT_SECONDS("wallclock_req", Kind.COUNT, ""),
    STATE("State", Kind.STATE, "job_state"),
    EXIT_CODE("ExitCode", Kind.EXIT_CODE, ""),
    DERIVED_EXIT_CODE("DerivedExitCode", Kind.EXIT_CODE, ""),
    REASON("Reason", Kind.WORD, ""),
    PRIORITY("Priority", Kind.COUNT, ""),
    NCPUS("NCPUS", Kind.COUNT, ""),
    ALLOC_CPUS("AllocCPUS", Kind.COUNT, "cpus_alloc"),
    NNODES("NNodes", Kind.COUNT, ""),
    ALLOC_NODES("AllocNodes", Kind.COUNT, "nodes_alloc"),
    NTASKS("NTasks", Kind.COUNT, ""),
    REQ_CPUS("ReqCPUS", Kind.COUNT, "processors_req cpus_req"),
    REQ_NODES("ReqNodes", Kind.COUNT, "nodes_req"),
    REQ_GPUS("gpus_req", Kind.COUNT, ""),
    REQ_MEM("ReqMem", Kind.COUNT, "mem_req"),
    REQ_GRES("ReqGRES", Kind.LIST, ""),
    REQ_TRES("ReqTRES", Kind.TRES, "tres_req"),
    ALLOC_TRES("AllocTRES", Kind.TRES, "tres_alloc"),
    NODE_LIST("NodeList", Kind.LIST, ""),
    FLAGS("Flags", Kind.LIST, ""),
    RESTARTS("Restarts", Kind.COUNT, ""),
    LICENSES("Licenses", Kind.LIST, ""),
    CONSTRAINTS("Constraints", Kind.CONSTRAINT, ""),
    SUBMIT_LINE("SubmitLine", Kind.COMMAND, ""),
    COMMENT("Comment", Kind.REMARK, ""),
    ADMIN_COMMENT("AdminComment", Kind.REMARK, ""),
    SYSTEM_COMMENT("SystemComment", Kind.REMARK, ""),
    EXTRA("Extra", Kind.REMARK, ""),
    WORK_DIR("WorkDir", Kind.REMARK, ""),
    ASSOC_ID("AssocID", Kind.COUNT, ""),
    CPU_TIME("CPUTime", Kind.DURATION, ""),
    CPU_TIME_RAW("CPUTimeRAW", Kind.COUNT, ""),
    CONSUMED_ENERGY_RAW("ConsumedEnergyRaw", Kind.COUNT, ""),
    TOTAL_CPU("TotalCPU", Kind.DURATION, ""),
    SYSTEM_CPU("SystemCPU", Kind.DURATION, ""),
    USER_CPU("UserCPU", Kind.DURATION, ""),
    WCKEY_ID("WCKeyID", Kind.COUNT, "");

    private static final String OTHER_FIELDS = """
            AllocGRES AveCPU AveCPUFreq AveDiskRead AveDiskWrite AvePages AveRSS AveVMSize BlockID ConsumedEnergy
            Container DBIndex Exclusive FailedNode Layout MaxDiskRead MaxDiskWrite MaxPages MaxRSS MaxRSSNode MaxRSSTask
            MaxVMSize McsLabel MinCPU OverSubscribe Planned PlannedCPU PlannedCPURAW QOSRAW QOSREQ ReqCPUFreq
            ReqReservation ReservationId Reserved ResvCPU ResvCPURAW StdErr StdIn StdOut WCKey""";
    private static final Map<String, Column> BY_NAME = new HashMap<>();
    private static final Map<String, String> OTHER_SPELLINGS = new HashMap<>();

    static {
        for (Column column : values()) {
            BY_NAME.put(Header.fold(column.title), column);
            for (String alias : Splitter.on(' ').omitEmptyStrings().split(column.aliases)) {
                BY_NAME.put(Header.fold(alias), column);
            }
        }
        for (String name : OTHER_FIELDS.split("\\s+", -1)) {
            OTHER_SPELLINGS.put(Header.fold(name), name);
        }
    }

    final String title;
    final Kind kind;
    private final String aliases;

    Column(String title, Kind kind, String aliases) {
        this.title = title;
        this.kind = kind;
        this.aliases = aliases;
    }

    /** Finds a column by any of its names, which may have sacct's {@code %width} after it. */
    static @Nullable Column named(String name) {
        return BY_NAME.get(key(name));
    }

    static boolean isKnown(String name) {
        return BY_NAME.containsKey(key(name)) || OTHER_SPELLINGS.containsKey(key(name));
    }

    /** Whether a column is read or kept. A comment plays no part, and may hold anything, such as a token. */
    static boolean isKept(String name) {
        return !name.isEmpty() && !EnumSet.range(COMMENT, EXTRA).contains(named(name));
    }

    /** sacct's spelling of a name, or the name as it is if sacct has no such field. */
    static String canonical(String name) {
        Column column = named(name);
        return column == null ? OTHER_SPELLINGS.getOrDefault(key(name), name) : column.title;
    }

    private static String key(String name) {
        return Header.fold(name.split("%", 2)[0]);
    }
}
