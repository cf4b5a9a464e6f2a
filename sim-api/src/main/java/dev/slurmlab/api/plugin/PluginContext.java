package dev.slurmlab.api.plugin;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import java.util.List;

/** What every plugin may know. A plugin reports a bad setting by throwing {@link InputException} when it is created. */
public interface PluginContext {
    /**
     * The site, with any associations that were made from the workload and any partitions updated since. A plugin reads
     * its options from {@link Site#settings}, and declares them in {@link Plugin#options}.
     */
    Site site();

    /** The simulated time, in epoch seconds. */
    long now();

    /** Whether to take no shortcut. It may change between calls, and must never change the schedule. */
    boolean exhaustive();

    Warnings warnings();

    /** The jobs that hold resources, suspended ones too, by expected end and then id. A live view. */
    List<Job> running();
}
