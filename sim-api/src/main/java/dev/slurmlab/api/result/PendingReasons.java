package dev.slurmlab.api.result;

import java.util.stream.Stream;

/** The reasons for waiting that squeue shows. Those of limits are named after the limit. */
public final class PendingReasons {
    public static final String NONE = "None";
    public static final String PRIORITY = "Priority";
    public static final String RESOURCES = "Resources";
    public static final String NODES_WITHHELD =
            "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions";
    public static final String NODE_NOT_AVAILABLE = "ReqNodeNotAvail";
    public static final String NO_SHAPE = "No suitable topology unit found";
    public static final String NO_SHAPE_FOR_SEGMENT = NO_SHAPE + " for segment";
    /** Not Slurm's: a node filter refuses, and its own words follow a comma. */
    public static final String NODE_FILTER = "NodeFilter";

    public static final String LICENSES = "Licenses";
    public static final String DEPENDENCY = "Dependency";
    public static final String NEVER_SATISFIED = "DependencyNeverSatisfied";
    public static final String BEGIN_TIME = "BeginTime";
    public static final String HELD_BY_USER = "JobHeldUser";
    public static final String HELD_BY_ADMIN = "JobHeldAdmin";
    public static final String ARRAY_LIMIT = "JobArrayTaskLimit";
    public static final String RESERVATION = "Reservation";
    public static final String RESERVATION_DELETED = "ReservationDeleted";
    public static final String PARTITION_CONFIG = "PartitionConfig";
    public static final String BAD_CONSTRAINTS = "BadConstraints";
    public static final String PARTITION_NODE_LIMIT = "PartitionNodeLimit";
    public static final String PARTITION_TIME_LIMIT = "PartitionTimeLimit";
    public static final String PARTITION_DOWN = "PartitionDown";
    public static final String PARTITION_INACTIVE = "PartitionInactive";
    public static final String MEMORY_LIMIT = "MaxMemPerLimit";
    public static final String USAGE_THRESHOLD = "QOSUsageThreshold";
    public static final String REQUEUED_HELD = "job requeued in held state";

    private static final String NOT_PERMITTED = "Job's ";

    private PendingReasons() {}

    /** The sentence for an account or a QOS that a partition does not let in; {@code rule} says why. */
    public static String notPermitted(String what, String rule) {
        return NOT_PERMITTED + what + " not permitted to use this partition (" + rule + ")";
    }

    /** The name that the database holds, where squeue may show a sentence. */
    public static String name(String shown) {
        if (shown.startsWith(NODE_NOT_AVAILABLE)) {
            return NODE_NOT_AVAILABLE;
        }
        if (shown.startsWith(NODE_FILTER)) {
            return NODE_FILTER;
        }
        if (shown.startsWith(NOT_PERMITTED)) {
            return shown.startsWith(NOT_PERMITTED + "QOS") ? "QOSNotAllowed" : "AccountNotAllowed";
        }
        return shown.equals(NODES_WITHHELD) || shown.startsWith(NO_SHAPE) ? RESOURCES : shown;
    }

    /** Whether it names a limit of a QOS or an association. */
    public static boolean isLimit(String reason) {
        return Stream.of("QOS", "Assoc", "Max").anyMatch(reason::startsWith)
                && !reason.equals(MEMORY_LIMIT)
                && !reason.endsWith("NotAllowed");
    }

    /** Whether the job could run, and only lacks its turn or free nodes. */
    public static boolean isContention(String reason) {
        return reason.equals(NONE)
                || reason.equals(PRIORITY)
                || reason.equals(RESOURCES)
                || reason.equals(NODES_WITHHELD)
                || reason.startsWith(NO_SHAPE);
    }
}
