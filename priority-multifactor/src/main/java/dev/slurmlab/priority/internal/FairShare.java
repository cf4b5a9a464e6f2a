package dev.slurmlab.priority.internal;

import dev.slurmlab.api.plugin.Share;

/** A way to turn shares and usage into factors. Answers belong to the latest tick, and are worked out on demand. */
interface FairShare {
    static FairShare of(PriorityConfig config, ShareTree tree, Usage usage) {
        return config.fairTree
                ? new FairTree(tree, usage)
                : new ClassicFairShare(tree, usage, config.dampening, config.has(PriorityFlag.DEPTH_OBLIVIOUS));
    }

    /** The factor of a user's association, from 0 to 1. */
    double factor(int association);

    /** The association's row in sshare. */
    Share share(int association);
}
