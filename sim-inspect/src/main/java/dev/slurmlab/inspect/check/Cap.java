package dev.slurmlab.inspect.check;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Limit;
import java.util.Optional;

/**
 * One limit with its value, as a QOS, a partition or the cluster has it. Associations that have the same value share
 * one, since a slip is often repeated for every user.
 *
 * @param owner the name of the QOS or partition, or empty
 * @param key a {@link Limit#slurmName}, or a key of slurm.conf
 * @param tres the TRES that it limits, or empty
 * @param value in minutes for a time, and in MB for memory
 */
record Cap(Level level, String owner, String key, String tres, String value) {
    enum Level {
        CLUSTER,
        PARTITION,
        QOS,
        ASSOCIATION
    }

    /** The MB that it lets a job or a CPU have, if it is a cap on memory. */
    Optional<Long> megabytes() {
        boolean caps = key.startsWith("MaxMemPer") || (tres.equals(Tres.MEM) && !key.matches("Min.*|.*Mins.*"));
        return Optional.of(value)
                .filter(text -> caps && text.matches("\\d{1,18}"))
                .map(Long::valueOf);
    }

    /** Whether it lets no job run, although it lets them all be submitted. */
    boolean allowsNoJobs() {
        return value.equals("0") && key.matches("GrpJobs|MaxJobsPer(User|Account)");
    }

    /** As sacctmgr or slurm.conf would have it. */
    String written() {
        String name = level == Level.ASSOCIATION ? key.replace("PerUser", "") : key;
        if (!tres.isEmpty()) {
            return name + "=" + Tres.NONE.with(tres, Long.parseLong(value));
        }
        return name + "=" + (key.matches(".*Wall|MaxTime") ? Durations.format(60 * Long.parseLong(value)) : value);
    }
}
