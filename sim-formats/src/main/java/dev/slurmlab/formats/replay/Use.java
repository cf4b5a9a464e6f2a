package dev.slurmlab.formats.replay;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.history.RequestRecovery;

/** Under which names jobs were submitted. All but the user may be empty, where the export lacks them. */
record Use(String user, String account, String qos, String partition) {
    static Use of(JobRecord job) {
        return new Use(RequestRecovery.userOf(job), job.account(), job.qos(), job.partition());
    }
}
