package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.SlurmFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the script exported from real Slurm, against the files that the cluster was set up from. */
class InitCommandTest {
    private static final Path EXPORTS = Checkout.ROOT.resolve("cli/src/test/exports");

    private static Site site(String name, String... accountFiles) {
        return SlurmFiles.of(EXPORTS.resolve(name))
                .accounts(Stream.of(accountFiles)
                        .map(EXPORTS.resolve("other-forms")::resolve)
                        .toList())
                .warnings(Warnings.IGNORE)
                .site();
    }

    private static List<Node> nodes(Site site) {
        return site.cluster().nodes().stream()
                .map(node -> node.toBuilder().group(0).build())
                .toList();
    }

    /** A listing spells out a QOS list that a script extends. */
    private static List<Association> associations(Site site) {
        return site.accounts().associations().stream()
                .map(one -> one.toBuilder().initialUsage(0).qos(List.of()).build())
                .toList();
    }

    @Test
    void theExportDescribesTheSameCluster() {
        Site original = site("original");
        Site exported = site("exported");

        assertThat(nodes(exported)).isEqualTo(nodes(original));
        assertThat(exported.cluster().switches()).isEqualTo(original.cluster().switches());
        assertThat(exported.cluster().partitions())
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("options")
                .isEqualTo(original.cluster().partitions());
        assertThat(exported.accounts().qos()).isEqualTo(original.accounts().qos());
        assertThat(associations(exported)).containsExactlyInAnyOrderElementsOf(associations(original));
        assertThat(exported.settings().text("DefMemPerNode", "")).isEqualTo("2000");
        assertThat(exported.release()).hasToString("22.05");
    }

    @Test
    void otherFormsGiveTheSameAssociations() {
        List<Association> expected = associations(site("original"));

        assertThat(associations(site("original", "dump.cfg", "qos.txt", "sshare.txt")))
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(associations(site("original", "tree.txt", "sshare-l.txt")))
                .containsExactlyInAnyOrderElementsOf(expected);
        // Only the export has a history, which shows whom an outage killed.
        assertThat(site("original", "event.txt", "res.txt").commands())
                .hasToString(site("exported").commands().toString().replace(", Recorded=YES", ""));
        assertThatThrownBy(() -> site("original", "qos-fixed.txt"))
                .hasMessageContaining("qos-fixed.txt:5: 'cpu=64,mem=1+' was cut short");
    }

    @Test
    void recordsOverSeveralLinesGiveTheSameMachine(@TempDir Path folder) throws IOException {
        for (String name : List.of(
                "other-forms/node.txt",
                "other-forms/partition.txt",
                "exported/scontrol-show-config.txt",
                "exported/sacctmgr-show-event.txt")) {
            Files.copy(EXPORTS.resolve(name), folder.resolve(Path.of(name).getFileName()));
        }
        Cluster cluster = site(folder.toString()).cluster();

        assertThat(cluster.nodes()).isEqualTo(site("exported").cluster().nodes());
        assertThat(cluster.partitions()).isEqualTo(site("exported").cluster().partitions());
    }

    @ParameterizedTest
    @ValueSource(strings = {"exported", "anonymized"})
    void theExportRunsAsItIs(String name) {
        Path folder = EXPORTS.resolve(name);

        assertThat(SiteFilesTest.figures(
                        SiteFilesTest.check(folder),
                        "jobs",
                        "jobs_never_running",
                        "user_associations",
                        "reservations",
                        "outages"))
                .containsExactly(4L, 0L, 4L, 1L, 2L);
        assertThat(Cli.ok("run", folder, "--json").out()).contains("\"started\": 4");
    }

    @Test
    void theScriptReplacesNamesOnlyIfAsked() {
        assertThat(Cli.ok("init", "--days", 7).out())
                .startsWith("#!/bin/sh")
                .contains("days=7", "SubmitLine")
                .doesNotContain("alias(");
        assertThat(Cli.ok("init", "--anonymize").out()).contains("alias(").doesNotContain("SubmitLine", "JobName");
    }

    @Test
    void anExistingFileIsKept(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("export.sh"), "mine");

        assertThat(Cli.run("init", "--out", script).exit()).isEqualTo(2);
        assertThat(script).hasContent("mine");
        Cli.ok("init", "--out", script, "--force");
        assertThat(script).hasContent(Cli.ok("init").out());
    }

    @Test
    void aNodesCommentSetsNothing(@TempDir Path folder) throws IOException {
        Files.writeString(
                folder.resolve("node.txt"),
                "NodeName=n1 CPUTot=8 State=DOWN Reason=had Gres=gpu:2 [root@2025-03-03T08:00:00] Comment=had Features=old\n");
        Files.writeString(folder.resolve("partition.txt"), "PartitionName=p Nodes=n1 TotalCPUs=8\n");

        Node node = site(folder.toString()).cluster().node(0);

        assertThat(node.features()).isEmpty();
        assertThat(node.gres()).isEmpty();
        assertThat(node.reason()).isEqualTo("had Gres=gpu:2");
    }
}
