package dev.slurmlab.analysis.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.formats.SlurmFiles;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrandedGpusTest {
    private static final TimeSpan ALL = new TimeSpan(0, 4000);
    private static final Cluster CLUSTER = SlurmFiles.read(
                    Map.of("slurm.conf", """
            GresTypes=gpu
            NodeName=g1 CPUs=4 RealMemory=1000 Gres=gpu:a100:4
            NodeName=g2 CPUs=4 RealMemory=1000 Gres=gpu:v100:4
            PartitionName=one Nodes=g1
            PartitionName=two Nodes=g2
            PartitionName=both Nodes=g[1-2]
            """), List.of(), ZoneOffset.UTC, Warnings.IGNORE)
            .cluster();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            one  | gres/gpu=1                 | 1000
            one  | gres/gpu=8                 | 3000
            one  | cpu=1                      | 0
            two  | gres/gpu=1                 | 0
            both | gres/gpu=2,gres/gpu:a100=2 | 2000
            both | gres/gpu=2,gres/gpu:v100=2 | 0
            """)
    void countOnlyWhileAJobWaitsThatCouldUseThem(String partition, String asked, double seconds) {
        StrandedGpus stranded = new StrandedGpus(ALL, Optional.of(CLUSTER));
        stranded.add(JobRecord.builder(1)
                .submit(0)
                .start(0)
                .end(4000)
                .nodeList("g1")
                .allocated(Tres.parse("cpu=4,gres/gpu=1"))
                .build());
        stranded.add(JobRecord.builder(2)
                .submit(1000)
                .eligible(1000)
                .end(2000)
                .partition(partition)
                .requested(Tres.parse(asked))
                .build());

        assertThat(stranded.seconds(ALL)).isEqualTo(seconds);
        assertThat(stranded.seconds(new TimeSpan(0, 1500))).isEqualTo(seconds / 2);
    }
}
