package dev.slurmlab.priority.internal;

/** The items of {@code PriorityFlags}. The engine applies the two that concern billing. */
enum PriorityFlag {
    ACCRUE_ALWAYS,
    CALCULATE_RUNNING,
    DEPTH_OBLIVIOUS,
    FAIR_TREE,
    INCR_ONLY,
    MAX_TRES,
    MAX_TRES_GRES,
    NO_FAIR_TREE,
    NO_NORMAL_ALL,
    NO_NORMAL_ASSOC,
    NO_NORMAL_PART,
    NO_NORMAL_QOS,
    NO_NORMAL_TRES,
    SMALL_RELATIVE_TO_TIME
}
