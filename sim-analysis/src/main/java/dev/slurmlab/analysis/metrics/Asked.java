package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.inspect.moment.TresSums;

/**
 * What a job asked for, which decides the groups that it is in. Defaults are filled in for names, but not for amounts.
 *
 * @param partition several are joined by commas, as GPU types are
 * @param namesQos false where the QOS is the default one
 * @param cpus 0 if only the user and the week are known
 * @param memory of the whole job, in megabytes
 * @param time the limit in seconds, or 0
 * @param week the Monday on or before the submission
 */
public record Asked(
        String user,
        String account,
        String partition,
        String qos,
        boolean namesQos,
        String name,
        String constraint,
        long cpus,
        long nodes,
        long gpus,
        String gpuTypes,
        long memory,
        long time,
        String week) {

    /** As far as a record tells it. */
    static Asked of(JobRecord job, String week) {
        Tres tres = job.requested().get(Tres.CPU) > 0 ? job.requested() : job.allocated();
        return new Asked(
                job.user(),
                job.account(),
                job.partition(),
                job.qos(),
                true,
                job.name(),
                job.constraints(),
                Math.max(1, tres.get(Tres.CPU)),
                Math.max(1, tres.get(Tres.NODE)),
                tres.get(Tres.GPU),
                gpuTypes(tres),
                tres.get(Tres.MEM),
                job.timeLimit(),
                week);
    }

    private static String gpuTypes(Tres tres) {
        return tres.get(Tres.GPU) == 0
                ? ""
                : String.join(",", TresSums.under(Tres.GPU + ":", tres).keySet());
    }

    static Asked by(String user, String week) {
        return new Asked(user, "", "", "", false, "", "", 0, 0, 0, "", 0, 0, week);
    }

    /** The name of the association that is charged. */
    String member() {
        return Entitlements.member(account, user);
    }
}
