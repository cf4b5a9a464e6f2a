package dev.slurmlab.api.workload;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import java.util.List;

/**
 * A call of scontrol or scancel.
 *
 * @param targets jobs ({@code 12}, {@code 12_3}, {@code 12_[1-3]}; a number is a label, or failing that an id), or else one
 *     host list, partition or reservation
 * @param options the remaining {@code Key=value} words in scontrol's spelling; scancel's filters are User, Account,
 *     Name, Partition, QOS and State
 */
public record AdminCommand(long time, Verb verb, List<String> targets, Settings options, Location location)
        implements WorkloadEvent {

    /** What the command does. More may be added. */
    public enum Verb {
        CANCEL,
        HOLD,
        USER_HOLD,
        RELEASE,
        SUSPEND,
        RESUME,
        REQUEUE,
        REQUEUE_HOLD,
        UPDATE_JOB,
        UPDATE_NODE,
        UPDATE_PARTITION,
        CREATE_RESERVATION,
        UPDATE_RESERVATION,
        DELETE_RESERVATION
    }

    public AdminCommand {
        targets = List.copyOf(targets);
    }
}
