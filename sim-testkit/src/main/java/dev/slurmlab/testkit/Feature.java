package dev.slurmlab.testkit;

/** The parts of Slurm that a generated scenario may use. More may be added, and each may come to cover more. */
public enum Feature {
    /** Overlapping partitions with tiers and limits of their own, and jobs that name several. */
    PARTITIONS,
    /** Three QOS with priorities and usage factors. */
    QOS,
    /** Every kind of limit on associations and QOS, every QOS flag, and partition QOS. Brings QOS. */
    LIMITS,
    /** Every type of dependency. */
    DEPENDENCIES,
    /** Arrays, with steps and throttles. */
    ARRAYS,
    /** Begin times, deadlines, {@code --time-min}, timeouts, failing jobs, latencies and srun. */
    TIMES,
    /** Holds, releases, cancellations, requeues, suspensions and updates. */
    COMMANDS,
    /** Heterogeneous jobs. */
    HETEROGENEOUS,
    /** Node features, the grammar of constraints, and {@code --prefer}. */
    CONSTRAINTS,
    /** Typed GPUs and every option that asks for them. */
    GPUS,
    /** Memory as a consumable resource, with defaults and maxima. */
    MEMORY,
    /** Exclusive jobs and users, and oversubscription. */
    SHARING,
    /** topology/tree and {@code --switches}. */
    TOPOLOGY,
    /** Node counts and ranges, threads, weights, named nodes, contiguity, spreading and specialised cores. */
    PLACEMENT,
    /** Both types of preemption in every mode, with grace and exempt times. Brings partitions and QOS. */
    PREEMPTION,
    /** Advance reservations. */
    RESERVATIONS,
    /** Licences. */
    LICENSES,
    /** Nodes that are drained, fail and return. */
    OUTAGES,
    /** Nodes that power down and must boot. */
    POWER_SAVING,
    /** The parameters of the main pass and of backfill, with small windows and caps. */
    SCHEDULER_PARAMETERS,
    /** The weights and flags of priority/multifactor, billing weights and nice values. */
    PRIORITIES,
    /** Slurm 22.05 in place of the newest release. */
    OLDER_RELEASE
}
