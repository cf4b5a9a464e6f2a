package dev.slurmlab.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Two nodes and a few jobs whose schedule can be worked out by hand. */
final class TinySite {
    private static final String CONFIG = """
            ClusterName=tiny
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core
            SchedulerType=sched/backfill
            PriorityType=priority/basic
            GresTypes=gpu
            NodeName=n1 CPUs=4
            NodeName=g1 CPUs=4 Gres=gpu:2
            PartitionName=main Nodes=n1,g1 Default=YES
            """;

    // Job 2 waits for job 1, job 3 can be backfilled, and job 4 is refused.
    private static final String EVENTS = """
            -dt 0 -e submit_batch_job | -J jobid_1 --uid=alice -t 60 -n 4 -w g1 -sim-walltime 3600 job.sh
            -dt 10 -e submit_batch_job | -J jobid_2 --uid=bob -t 60 -n 8 -sim-walltime 3600 job.sh
            -dt 20 -e submit_batch_job | -jid 3 -J '=1+1</script><b>' --uid='<b>eve' -t 10 -n 2 -sim-walltime 600 job.sh
            -dt 30 -e submit_batch_job | -J jobid_4 --uid=bob -t 10 -p nowhere -sim-walltime 600 job.sh
            """;

    private TinySite() {}

    static Path write(Path folder) throws IOException {
        Path site = Files.createDirectories(folder.resolve("site"));
        Files.writeString(site.resolve("slurm.conf"), CONFIG);
        Files.writeString(site.resolve("workload.events"), EVENTS);
        return site;
    }
}
