package dev.slurmlab.analysis.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.formats.SlurmFiles;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionsTest {
    private static final Site SITE = SlurmFiles.read(
            Map.of(
                    "slurm.conf",
                    "NodeName=n1 CPUs=4\nPartitionName=main Nodes=n1 Default=YES\n",
                    "sacctmgr.script",
                    "add qos long\nadd account chem qos=normal,long defaultqos=long\nadd user ann account=chem\n"),
            List.of(),
            ZoneOffset.UTC,
            Warnings.IGNORE);
    private static final Asked JOB = new Defaults(SITE)
            .complete(
                    JobRequest.builder("ann")
                            .minNodes(2)
                            .tasks(8)
                            .memoryPerCpu(4096)
                            .gresPerNode(List.of(new Gres("gpu", "A100", 2)))
                            .build(),
                    "");

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            mem=32G,mem_per_node=16384       ; true
            mem>32G                          ; false
            gpu_type=v100|a100,gpus=4        ; true
            gpu_type!=a100                   ; false
            account=Chem,partition=main      ; true
            qos=long                         ; true
            qos=                             ; true
            qos=normal                       ; false
            [cpus <= 16, time>7-0]           ; true
            size=5-16 CPUs                   ; true
            """)
    void seeTheRequestWithTheSitesDefaults(String conditions, boolean holds) {
        assertThat(Group.where(conditions).test().test(JOB)).isEqualTo(holds);
    }
}
