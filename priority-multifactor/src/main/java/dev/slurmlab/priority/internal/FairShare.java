package dev.slurmlab.priority.internal;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.Share;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A way to turn shares and usage into factors. Answers belong to the latest tick, and are worked out on demand. */
interface FairShare {
    static FairShare of(PriorityConfig config, ShareTree tree, Usage usage) {
        return config.fairTree
                ? new FairTree(tree, usage)
                : new ClassicFairShare(tree, usage, config.dampening, config.has(PriorityFlag.DEPTH_OBLIVIOUS));
    }

    /** Hears of a job that is pending, or may become so again. */
    default void mayWait(Job job) {}

    /**
     * Hears that a tick has charged the running jobs.
     *
     * @param joined those that it was the first to charge
     * @param billed what it charged one, in billing-seconds
     */
    default void charged(List<Meter.Charge> joined, ToDoubleFunction<Meter.Charge> billed) {}

    /** The factor of a user's association, from 0 to 1. */
    double factor(int association);

    /** The association's row in sshare. */
    Share share(int association);
}
