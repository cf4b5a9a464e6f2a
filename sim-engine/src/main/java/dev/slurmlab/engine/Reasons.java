package dev.slurmlab.engine;

/** The reasons for waiting that squeue shows, apart from those of limits. */
final class Reasons {
    static final String NONE = "None";
    static final String PRIORITY = "Priority";
    static final String RESOURCES = "Resources";
    static final String NODES_WITHHELD =
            "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions";
    static final String NODE_NOT_AVAILABLE = "ReqNodeNotAvail";
    static final String LICENSES = "Licenses";
    static final String DEPENDENCY = "Dependency";
    static final String NEVER_SATISFIED = "DependencyNeverSatisfied";
    static final String BEGIN_TIME = "BeginTime";
    static final String HELD_BY_USER = "JobHeldUser";
    static final String HELD_BY_ADMIN = "JobHeldAdmin";
    static final String ARRAY_LIMIT = "JobArrayTaskLimit";
    static final String RESERVATION = "Reservation";
    static final String RESERVATION_DELETED = "ReservationDeleted";
    static final String PARTITION_CONFIG = "PartitionConfig";
    static final String BAD_CONSTRAINTS = "BadConstraints";

    private Reasons() {}

    /** Whether the reason only says that nodes are taken or promised. */
    static boolean isContention(String reason) {
        return reason.equals(NONE)
                || reason.equals(PRIORITY)
                || reason.equals(RESOURCES)
                || reason.equals(NODES_WITHHELD);
    }
}
