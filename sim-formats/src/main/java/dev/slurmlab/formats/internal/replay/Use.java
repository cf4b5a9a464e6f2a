package dev.slurmlab.formats.internal.replay;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.internal.history.RequestRecovery;
import org.jspecify.annotations.Nullable;

/** Under which names jobs were submitted. All but the user may be empty, where the export lacks them. */
record Use(String user, String account, String qos, String partition) {
    static Use of(JobRecord job) {
        return new Use(RequestRecovery.userOf(job), job.account(), job.qos(), job.partition());
    }

    // Written out, because the methods that a record gets are slow to start and to run.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Use that
                && user.equals(that.user)
                && account.equals(that.account)
                && qos.equals(that.qos)
                && partition.equals(that.partition);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * (31 * user.hashCode() + account.hashCode()) + qos.hashCode()) + partition.hashCode();
    }
}
