package dev.slurmlab.formats;

import static dev.slurmlab.formats.Folder.association;
import static dev.slurmlab.formats.Folder.node;
import static dev.slurmlab.formats.Folder.partition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverridesTest {
    private Folder folder;

    @BeforeEach
    void makeFolder(@TempDir Path path) {
        folder = new Folder(path)
                .withLines(
                        "SchedulerParameters=bf_window=60,defer\nLicenses=a:1,b:2\nDefMemPerNode=9\nTopologyPlugin=topology/tree")
                .with("topology.conf", "SwitchName=s Nodes=n[1-4]")
                .with("sacctmgr.script", "add qos long\nadd account lab\nadd user ann Account=lab");
    }

    /** Overriding while loading, afterwards, and on reading the written form must all agree. */
    private Site set(String... words) {
        Site site = folder.site(words);
        assertThat(SlurmFiles.override(folder.site(), List.of(words), Warnings.IGNORE))
                .isEqualTo(site);
        assertThat(SlurmFiles.read(SlurmFiles.write(folder.site()), List.of(words), site.zone(), Warnings.IGNORE))
                .isEqualTo(site);
        assertThat(SlurmFiles.read(SlurmFiles.write(site), List.of(), site.zone(), Warnings.IGNORE))
                .isEqualTo(site);
        return site;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            schedulerparameters.bf_window=5       | SchedulerParameters | defer,bf_window=5
            SchedulerParameters.bf_window=        | SchedulerParameters | defer
            SchedulerParameters.defer=no          | SchedulerParameters | bf_window=60
            SchedulerParameters.bf_continue=1     | SchedulerParameters | bf_window=60,defer,bf_continue
            SchedulerParameters.bf_continue       | SchedulerParameters | bf_window=60,defer,bf_continue
            SchedulerParameters=bf_interval=5     | SchedulerParameters | bf_interval=5
            SchedulerParameters.kill_invalid_depend=yes | DependencyParameters | kill_invalid_depend
            PriorityWeightTRES.gres/gpu=5         | PriorityWeightTRES  | gres/gpu=5
            Licenses.a=7                          | Licenses            | b:2,a:7
            Licenses=                             | Licenses            | unset
            DefMemPerCPU=3                        | DefMemPerNode       | unset
            """)
    void editsAGlobalKey(String word, String key, String value) {
        assertThat(set(word).settings().text(key, "unset")).isEqualTo(value);
    }

    @Test
    void editsAddsAndRemovesPartitions() {
        Site site = set(
                "PartitionName.debug.MaxTime=30",
                "PartitionName.debug.Nodes+=n4",
                "PartitionName=new Nodes=n3 Default=YES",
                "PartitionName.ALL.AllowAccounts=lab");

        assertThat(partition(site, "debug").maxTime()).isEqualTo(1800);
        assertThat(partition(site, "debug").nodes()).containsExactly("n1", "n2", "n4");
        assertThat(site.cluster().partitions())
                .filteredOn(Partition::isDefault)
                .extracting(Partition::name)
                .containsExactly("new");
        assertThat(site.cluster().partitions())
                .allMatch(partition -> partition.options().has("AllowAccounts"));
        assertThat(set("PartitionName.debug.Remove=yes").cluster().partitions()).hasSize(1);
    }

    @Test
    void editsNodesAndKeepsTheirLayoutSound() {
        Site site = set(
                "NodeName.n[1-2].CPUs=16",
                "NodeName.n3.ThreadsPerCore=2",
                "NodeName.n4.CPUs=5",
                "NodeName.ALL.Features+=ib");

        assertThat(site.cluster().nodes()).extracting(Node::cpus).containsExactly(16, 16, 16, 5);
        assertThat(node(site, "n1").coresPerSocket()).isEqualTo(8);
        assertThat(node(site, "n1").group())
                .isEqualTo(node(site, "n2").group())
                .isNotEqualTo(node(site, "n3").group());
        assertThat(node(site, "n4").features()).containsExactly("ib");
    }

    @Test
    void addedNodesJoinThePartitionsAndSwitchOfTheirModel() {
        Site grown = set("NodeName.n[1-2].Count=3", "NodeName=g1 Like=n4 Gres=gpu:2");

        assertThat(partition(grown, "debug").nodes()).containsExactly("n1", "n2", "n5");
        assertThat(partition(grown, "batch").nodes()).hasSize(6);
        assertThat(grown.cluster().switches().get(0).nodes()).hasSize(6);
        assertThat(grown.cluster().total().toString()).isEqualTo("cpu=48,gres/gpu=2,mem=48000M,node=6");
        assertThat(partition(set("NodeName.ALL.Count=1"), "debug").nodes()).containsExactly("n1");
        assertThat(partition(set("NodeName=x CPUs=2 Partitions=debug"), "debug").nodes())
                .containsExactly("n1", "n2", "x");
    }

    @Test
    void editsAccounts() {
        Accounts accounts = set(
                        "QOS.long.Priority=10",
                        "Account.lab.GrpTRES=cpu=4",
                        "User.ann.QOS+=long",
                        "Account=new Fairshare=3",
                        "User=bob Account=new")
                .accounts();

        assertThat(accounts.qos("long").orElseThrow().priority()).isEqualTo(10);
        assertThat(association(accounts, "lab", "")
                        .limits()
                        .tres(Limit.GRP_TRES)
                        .get("cpu"))
                .isEqualTo(4);
        assertThat(association(accounts, "lab", "ann").qos()).containsExactly("+long");
        assertThat(association(accounts, "new", "bob").parent()).isEqualTo("new");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PriorityWeightAge                  | not KEY=VALUE
            PriorityWieghtAge=1                | did you mean PriorityWeightAge
            SchedulerParameters.bf_windw=1     | did you mean bf_window
            PartitionName.debgu.MaxTime=1      | did you mean debug
            PartitionName.debug.MaxTim=1       | did you mean MaxTime
            PartitionName.debug=1              | lacks a name or an attribute
            NodeName.n9.CPUs=1                 | no node n9
            NodeName.ALL.Remove=yes            | no node would be left
            QOS.lng.Priority=1                 | did you mean long
            QOS.long.Priorty=1                 | did you mean priority
            Account.lab.Parent=lab             | its own ancestor
            User.zed.Fairshare=2               | zed an association
            """)
    void refusesASlip(String word, String cause) {
        assertThatThrownBy(() -> folder.site(word))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("--set: ")
                .hasMessageContaining(cause);
    }
}
