package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.Topology;
import dev.slurmlab.formats.SlurmFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Blocks, topology.yaml and devices: how they are read, stored and reported. The recordings test how they schedule. */
class TopologiesTest {
    private static final String CONF = """
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core
            PriorityType=priority/basic
            GresTypes=gpu,shard
            NodeName=n[1-8] Sockets=2 CoresPerSocket=2 Gres=gpu:2,shard:6
            PartitionName=racks Nodes=ALL Default=YES
            """;
    private static final String YAML = """
            - topology: plain
              flat: true
            - topology: racks
              cluster_default: true
              block:
                block_sizes: [4]
                blocks:
                  - block: a
                    nodes: n[1-4]
                  - block: b
                    nodes: n[5-8]
            - topology: tree
              tree:
                switches:
                  - switch: s
                    nodes: n[1-8]
            """;

    @TempDir
    Path site;

    @BeforeEach
    void writeSite() throws IOException {
        Files.writeString(site.resolve("slurm.conf"), CONF);
        Files.writeString(site.resolve("topology.yaml"), YAML);
        // Job 3 finds four idle nodes, but two in each block.
        Files.writeString(site.resolve("workload.events"), """
                -dt 0 -e submit_batch_job | -jid 1 --uid=a -t 60 -w n[1-2] --exclusive -sim-walltime 3600 job.sh
                -dt 0 -e submit_batch_job | -jid 2 --uid=a -t 60 -w n[5-6] --exclusive -sim-walltime 3600 job.sh
                -dt 0 -e submit_batch_job | -jid 3 --uid=a -t 60 -N 4 --gres=gpu:2 -sim-walltime 3600 job.sh
                """);
    }

    @Test
    void aJobThatLacksOnlyAShapeCountsAsFragmentation() {
        JsonObject blocks = Cli.ok("run", site, "--json").json();
        JsonObject segments = Cli.ok("run", site, "--json", "--set", "Jobs[nodes=4].Segment=2")
                .json();
        JsonObject flat = Cli.ok("run", site, "--json", "--set", "PartitionName.racks.Topology=plain")
                .json();

        assertThat(blocks.get("fragmented_node_seconds").getAsDouble()).isBetween(4 * 3590.0, 4 * 3610.0);
        assertThat(blocks.get("fragmented_gpu_seconds").getAsDouble()).isBetween(8 * 3590.0, 8 * 3610.0);
        assertThat(blocks.get("mean_blocks_spanned").getAsDouble()).isEqualTo(1);
        assertThat(segments.get("fragmented_node_seconds").getAsDouble()).isZero();
        assertThat(segments.get("mean_blocks_spanned").getAsDouble()).isBetween(1.33, 1.34);
        assertThat(flat.get("max_wait_s").getAsDouble()).isLessThan(60);
    }

    @Test
    void theSiteComesBackAsItWasStored() throws IOException {
        Files.writeString(site.resolve("gres.conf"), """
                Name=gpu File=/dev/nvidia0 Cores=0-1
                Name=gpu File=/dev/nvidia1 Cores=2,3
                Name=shard File=/dev/nvidia0 Count=4
                Name=shard File=/dev/nvidia1 Count=2
                """);
        Files.writeString(
                site.resolve("slurm.conf"), CONF + "NodeName=spare Topology=racks:b RestrictedCoresPerGPU=1\n");
        Site read = SlurmFiles.of(site).warnings(Warnings.IGNORE).site();

        assertThat(read.cluster().node(0).devices()).hasToString("[gpu:1(S:0), gpu:1(S:1), shard:4, shard:2]");
        assertThat(((Topology.Blocks) read.cluster().topologies().get(0))
                        .blocks()
                        .get(1)
                        .nodes())
                .endsWith("n8", "spare");
        assertThat(SlurmFiles.read(SlurmFiles.write(read), List.of(), read.zone(), Warnings.IGNORE))
                .isEqualTo(read);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            block_sizes: [4] | block_sizes: [4, 12] | topology.yaml:6: BlockSizes=4,12 has a size that is not
            nodes: n[5-8]    | nodes: n[4-8]        | topology.yaml:10: BlockName=b has node n4, which is also in a
            block_sizes      | blocksizes           | topology.yaml:6: unknown key 'blocksizes'
            flat: true       | flat: [true          | this is not YAML
            topology: tree   | topology: plain      | topology.yaml:12: topology=plain is defined twice
            """)
    void aMistakeHasItsLine(String right, String wrong, String message) throws IOException {
        Files.writeString(site.resolve("topology.yaml"), YAML.replace(right, wrong));

        assertThat(Cli.run("check", site).err()).contains(message);
    }

    @Test
    void aPartitionMustNameATopologyThatExists() {
        assertThat(Cli.run("run", site, "--set", "PartitionName.racks.Topology=rack")
                        .err())
                .contains("Topology=rack is not a topology of this cluster");
    }
}
