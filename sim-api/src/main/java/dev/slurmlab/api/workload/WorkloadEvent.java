package dev.slurmlab.api.workload;

import dev.slurmlab.api.Location;

/** Something done to the cluster: a {@link Submission} or an {@link AdminCommand}. */
public interface WorkloadEvent {
    /** Seconds after the workload's origin. */
    long time();

    Location location();
}
