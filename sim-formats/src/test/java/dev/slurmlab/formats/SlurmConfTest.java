package dev.slurmlab.formats;

import static dev.slurmlab.formats.Folder.node;
import static dev.slurmlab.formats.Folder.partition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmConfTest {
    private Folder folder;

    @BeforeEach
    void makeFolder(@TempDir Path path) {
        folder = new Folder(path);
    }

    @Test
    void readsCommentsQuotesContinuationsAndAnyCase() {
        Site site = folder.withLines("""
                priorityweightage = 10 # later replaced
                PRIORITYWEIGHTAGE=20
                PriorityParameters="a b\\#c"
                SchedulerParameters==bf_window=60,\\
                max_job_bf=7,kill_invalid_depend,preempt_youngest_first
                EnforcePartLimits=yes
                AccountingStoragePass=secret
                """).site();

        assertThat(site.settings())
                .isEqualTo(Settings.of(
                        "ClusterName=lab",
                        "PriorityWeightAge=20",
                        "AccountingStoragePass=hidden",
                        "PriorityParameters=a b#c",
                        "SchedulerParameters=bf_window=60,bf_max_job_test=7",
                        "DependencyParameters=kill_invalid_depend",
                        "PreemptParameters=youngest_first",
                        "EnforcePartLimits=ANY"));
        assertThat(folder.warnings).singleElement().asString().contains("slurm.conf:5: PriorityWeightAge is set again");
    }

    @ParameterizedTest
    @CsvSource({
        "CPUs=64, 64, 64, 1, 1",
        "CPUs=16 CoresPerSocket=4 ThreadsPerCore=2, 16, 2, 4, 2",
        "Boards=2 SocketsPerBoard=2 CoresPerSocket=3, 12, 4, 3, 1",
        "CPUs=8 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2, 8, 2, 4, 2",
        "CPUs=7 Sockets=2 CoresPerSocket=4, 8, 2, 4, 1",
        "CPUs=96 Procs=48, 96, 96, 1, 1"
    })
    void laysOutNodesAsSlurmDoes(String attributes, int cpus, int sockets, int cores, int threads) {
        Node node = node(folder.withLines("NodeName=x " + attributes).site(), "x");

        assertThat(List.of(node.cpus(), node.sockets(), node.coresPerSocket(), node.threadsPerCore()))
                .containsExactly(cpus, sockets, cores, threads);
    }

    @Test
    void defaultLinesAddUpAndAffectOnlyLaterLines() {
        Site site = folder.withLines("""
                NodeName=DEFAULT Procs=4 Feature=ib
                NodeName=DEFAULT Weight=9
                NodeName=a1 Gres=gpu:a100:2,gpu:a100:1,bw:lustre:no_consume:4K,
                DownNodes=n4 Reason="bad fan"
                NodeSet=fast Feature=ib Nodes=n1
                PartitionName=DEFAULT MaxTime=0:30 DefMemPerNode=100 ExclusiveUser=YES
                PartitionName=new Nodes=fast,n3 Priority=7 Shared=FORCE DefMemPerCPU=5 Default=YES
                """).site();

        assertThat(node(site, "a1"))
                .isEqualTo(Node.builder("a1")
                        .cpus(4)
                        .sockets(4)
                        .weight(9)
                        .features(List.of("ib"))
                        .group(1)
                        .gres(List.of(new Gres("gpu", "a100", 3)))
                        .unconsumedGres(List.of(new Gres("bw", "lustre", 4096)))
                        .build());
        assertThat(node(site, "n1").weight()).isEqualTo(1);
        assertThat(node(site, "n4").state()).isEqualTo(Node.State.DOWN);
        assertThat(partition(site, "new"))
                .isEqualTo(Partition.builder("new")
                        .nodes(List.of("a1", "n1", "n3"))
                        .isDefault(true)
                        .maxTime(60)
                        .priorityTier(7)
                        .priorityJobFactor(7)
                        .overSubscribe(Partition.OverSubscribe.FORCE)
                        .overSubscribeCount(4)
                        .options(Settings.of("DefMemPerNode=100"))
                        .build());
        assertThat(partition(site, "batch").isDefault()).isFalse();
    }

    @Test
    void findsAbsoluteIncludesBesideTheFile() {
        Site site = folder.withLines("Include /no/such/etc/slurm/conf.d/%c.conf")
                .with("conf.d/lab.conf", "include more.conf\nKillWait=5")
                .with("conf.d/more.conf", "MinJobAge=6")
                .site();

        assertThat(site.settings().count("KillWait", 0) + site.settings().count("MinJobAge", 0))
                .isEqualTo(11);
    }

    @Test
    void gresConfGivesTypesButNotCounts() {
        Site site = folder.withLines("NodeName=g[1-2] Gres=gpu:3")
                .with("gres.conf", """
                        NodeName=g1 Name=gpu Type=a File=/dev/nvidia[0-1]
                        NodeName=g[1-2] Name=gpu Type=b File=/dev/nvidia2
                        """)
                .site();

        assertThat(node(site, "g1").gres()).containsExactly(new Gres("gpu", "a", 2), new Gres("gpu", "b", 1));
        assertThat(node(site, "g2").gres()).containsExactly(new Gres("gpu", "", 3));
        assertThat(folder.warnings)
                .singleElement()
                .asString()
                .contains("gres.conf:2: gres.conf disagrees with the Gres of g2");
    }

    @Test
    void readsSwitchesOnlyUnderTheTreePlugin() {
        folder.with("topology.conf", "SwitchName=a Switches=b\nSwitchName=b Switches=a");

        assertThat(folder.site().cluster().switches()).isEmpty();
        assertThatThrownBy(() -> folder.site("TopologyPlugin=topology/tree")).hasMessageContaining("is in a loop");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            KillWait                                 | expected Key=value
            SchedulerParameters=defer, bf_continue   | a list has no blanks
            PriorityParameters="open                           | never closed
            Include nothing.conf                     | nothing.conf is missing
            Include slurm.conf                       | includes itself
            NodeName=n2                              | n2 is defined twice
            NodeName=x[3-1]                          | descends
            NodeName=x RealMemory=8G                 | not a whole number
            NodeName=x Gres=gpu:a:b:c                | not a list of GRES
            NodeName=x CPUs=4 CoreSpecCount=4        | out of range
            NodeName=x[1-999999]                     | more than 262144
            NodeName=x[1-262143]                     | limit of 262,144 nodes
            NodeName=x Sockets=999 CoresPerSocket=99 | limit of 65,533 CPUs
            PartitionName=p MaxTime=soon             | not a duration
            PartitionName=p Nodes=n9 Default=YES     | undefined nodes or node sets: n9
            SlurmVersion=new                         | not a Slurm release
            """)
    void refusesAMistakeAtItsLine(String line, String cause) {
        assertThatThrownBy(folder.withLines(line)::site)
                .isInstanceOf(InputException.class)
                .hasMessageContaining("slurm.conf:5: ")
                .hasMessageContaining(cause);
    }

    @Test
    void refusesIncludesThatNestTooDeepOrMultiply() {
        IntStream.range(0, 20).forEach(i -> folder.with("deep" + i, "Include deep" + (i + 1)));
        IntStream.range(0, 6)
                .forEach(i -> folder.with("wide" + i, i == 5 ? "" : ("Include wide" + (i + 1) + "\n").repeat(10)));

        assertThatThrownBy(folder.withLines("Include deep0")::site).hasMessageContaining("limit of 16 nested includes");
        assertThatThrownBy(folder.withLines("Include wide0")::site)
                .hasMessageContaining("limit of 10,000 included files");
    }

    @Test
    void refusesALongListThatDefaultRepeats() {
        String lines = IntStream.range(0, 100)
                .mapToObj(i -> "NodeName=x" + i + " Weight=" + i + "\n")
                .collect(Collectors.joining());

        assertThatThrownBy(folder.withLines("NodeName=DEFAULT Features=" + "f".repeat(200_000) + "\n" + lines)::site)
                .hasMessageContaining("names in all lists together");
    }

    @Test
    void findsTheWorkloadInTheFolderBeforeThatOfSimConf() {
        String job = "-dt 0 -e submit_batch_job | --uid=ann -sim-walltime 5 -t 1 pseudo.job\n";
        assertThat(folder.files().findWorkload()).isEmpty();

        folder.with("sim.conf", "EventsFile = /elsewhere/traces/old.events").with("traces/old.events", job);
        assertThat(folder.files().findWorkload().orElseThrow().submissions()).isEqualTo(1);

        folder.with("workload.events", job + job);
        assertThat(folder.files().findWorkload().orElseThrow().submissions()).isEqualTo(2);

        assertThatThrownBy(folder.with("workload.csv", "").files()::findWorkload)
                .hasMessageContaining("several workloads");
    }

    @Test
    void aLogAloneRunsOnTheProcessorsOfItsHeader(@TempDir Path path) throws IOException {
        Path log = Files.writeString(
                path.resolve("log"), "; MaxProcs: 37\n1 0 0 10 2 -1 -1 2 60 -1 1 1 1 -1 1 -1 -1 -1\n");

        assertThat(SlurmFiles.of(log).site().cluster().total().get(Tres.CPU)).isEqualTo(37);
        assertThat(SlurmFiles.of(log).findWorkload().orElseThrow().submissions())
                .isEqualTo(1);
    }
}
