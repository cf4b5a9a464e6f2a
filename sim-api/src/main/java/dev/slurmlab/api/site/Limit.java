package dev.slurmlab.api.site;

import dev.slurmlab.api.Tres;

/**
 * The kinds of limit on an association or QOS. On an association, the per-user kinds stand for MaxJobs, MaxSubmitJobs
 * and MaxJobsAccrue. Wall limits are in minutes. More kinds may be added.
 */
public enum Limit {
    GRP_JOBS("GrpJobs"),
    GRP_JOBS_ACCRUE("GrpJobsAccrue"),
    GRP_SUBMIT_JOBS("GrpSubmitJobs"),
    GRP_WALL("GrpWall"),
    GRP_TRES("GrpTRES"),
    GRP_TRES_MINS("GrpTRESMins"),
    GRP_TRES_RUN_MINS("GrpTRESRunMins"),
    MAX_JOBS_PER_USER("MaxJobsPerUser"),
    MAX_JOBS_PER_ACCOUNT("MaxJobsPerAccount"),
    MAX_JOBS_ACCRUE_PER_USER("MaxJobsAccruePerUser"),
    MAX_JOBS_ACCRUE_PER_ACCOUNT("MaxJobsAccruePerAccount"),
    MAX_SUBMIT_JOBS_PER_USER("MaxSubmitJobsPerUser"),
    MAX_SUBMIT_JOBS_PER_ACCOUNT("MaxSubmitJobsPerAccount"),
    MAX_WALL("MaxWall"),
    MAX_TRES_PER_JOB("MaxTRESPerJob"),
    MAX_TRES_PER_NODE("MaxTRESPerNode"),
    MAX_TRES_PER_USER("MaxTRESPerUser"),
    MAX_TRES_PER_ACCOUNT("MaxTRESPerAccount"),
    MAX_TRES_MINS_PER_JOB("MaxTRESMinsPerJob"),
    MAX_TRES_RUN_MINS_PER_USER("MaxTRESRunMinsPerUser"),
    MAX_TRES_RUN_MINS_PER_ACCOUNT("MaxTRESRunMinsPerAccount"),
    MIN_TRES_PER_JOB("MinTRESPerJob"),
    MIN_PRIO_THRESHOLD("MinPrioThreshold");

    private final String slurmName;

    Limit(String slurmName) {
        this.slurmName = slurmName;
    }

    /** The name that sacctmgr gives it on a QOS. */
    public String slurmName() {
        return slurmName;
    }

    /** Whether its value is a {@link Tres} rather than one number. */
    public boolean isTres() {
        return slurmName.contains("TRES");
    }

    /** Whether it caps a whole subtree of associations, rather than being inherited by each. */
    public boolean isGroup() {
        return slurmName.startsWith("Grp");
    }
}
