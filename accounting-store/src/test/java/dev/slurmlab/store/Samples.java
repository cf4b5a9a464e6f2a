package dev.slurmlab.store;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import java.nio.file.Path;
import java.util.List;

/** Small sites, records and runs for the tests. */
final class Samples {
    private Samples() {}

    static Site site() {
        Node gpu = Node.builder("g1")
                .cpus(8)
                .sockets(8)
                .memory(1000)
                .gres(List.of(new Gres("gpu", "a100", 2)))
                .build();
        Partition all = Partition.builder("all").nodes(List.of("g1", "n1")).build();
        return Site.builder(new Cluster(List.of(gpu, Node.builder("n1").build()), List.of(all), List.of()))
                .settings(Settings.of("ClusterName=Lab", "SlurmVersion=22.05"))
                .build();
    }

    static JobRecord.Builder job(long id, long submit, long start, long end) {
        return JobRecord.builder(id)
                .submit(submit)
                .eligible(submit)
                .start(start)
                .end(end)
                .state(end >= 0 ? JobState.COMPLETED : start >= 0 ? JobState.RUNNING : JobState.PENDING);
    }

    static void store(Path dir, List<JobRecord> jobs) {
        try (RunStore.Writer writer = RunStore.create(dir, true)) {
            jobs.forEach(writer::recorded);
            writer.commit();
        }
    }

    static List<JobRecord> read(Path dir) {
        try (RunStore store = RunStore.open(dir)) {
            return store.jobs().toList();
        }
    }
}
