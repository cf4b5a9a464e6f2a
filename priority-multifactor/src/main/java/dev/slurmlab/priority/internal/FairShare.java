package dev.slurmlab.priority.internal;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.Share;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A way to turn shares and usage into factors. Answers belong to the latest tick, and are worked out on demand. */
interface FairShare {
    static FairShare of(PriorityConfig config, ShareTree tree, Usage usage) {
        return config.fairTree
                ? new FairTree(tree, usage)
                : new ClassicFairShare(tree, usage, config.dampening, config.has(PriorityFlag.DEPTH_OBLIVIOUS));
    }

    /** Hears of a job that is pending, or may become so again. */
    default void mayWait(Job job) {}

    /** Hears that a tick has charged the running jobs. */
    default void charged(Supplier<Stream<ListWalk.Billed>> jobs) {}

    /** The factor of a user's association, from 0 to 1. */
    double factor(int association);

    /** The association's row in sshare. */
    Share share(int association);
}
