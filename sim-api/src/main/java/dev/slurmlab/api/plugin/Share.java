package dev.slurmlab.api.plugin;

/** What sshare shows of an association. A figure that does not apply is NaN. */
public record Share(
        double normShares,
        double rawUsage,
        double normUsage,
        double effectiveUsage,
        double fairShare,
        double levelFs) {}
