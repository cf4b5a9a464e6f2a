package dev.slurmlab.analysis.variant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.Switch;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.SlurmFiles;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariantTest {
    private static final Site SITE = SlurmFiles.read(
            Map.of("slurm.conf", """
                    TopologyPlugin=topology/tree
                    NodeName=n[08-09],g1 CPUs=4
                    PartitionName=main Nodes=n[08-09] Default=YES MaxTime=600
                    PartitionName=gpu Nodes=g1
                    """, "topology.conf", """
                    SwitchName=a Nodes=n[08-09]
                    SwitchName=b Nodes=g1
                    SwitchName=top Switches=a,b
                    """), List.of(), ZoneOffset.UTC, Warnings.IGNORE);

    private static Variant variant(String changes) {
        return Experiment.parse(Path.of("file"), "Variant=v\n" + changes)
                .variants()
                .get(0);
    }

    private static Submission job(long time, String user, int tasks, long limit, long runTime) {
        return Submission.builder(
                        time,
                        JobRequest.builder(user).tasks(tasks).timeLimit(limit).build(),
                        runTime)
                .build();
    }

    private static List<Submission> changed(String changes, Submission... jobs) {
        return new WorkloadChanges(variant(changes).workloadChanges(), SITE)
                .apply(Workload.of(List.of(jobs)))
                .events()
                .map(Submission.class::cast)
                .toList();
    }

    @Test
    void aGridTakesFirstValuesAsItsBaselineAndKeepsBracketsAndQuotesWhole() {
        List<Variant> grid = Experiment.unchanged()
                .vary(List.of("RemoveNodes=current,n[1,3]", "Jobs[cpus<=2,user=a].Partition=\"x,y\",z"))
                .variants();

        assertThat(grid)
                .extracting(Variant::name)
                .containsExactly(
                        "RemoveNodes=current Jobs[cpus<=2,user=a].Partition=x,y",
                        "RemoveNodes=current Jobs[cpus<=2,user=a].Partition=z",
                        "RemoveNodes=n[1,3] Jobs[cpus<=2,user=a].Partition=x,y",
                        "RemoveNodes=n[1,3] Jobs[cpus<=2,user=a].Partition=z");
        assertThat(grid).extracting(Variant::against).containsOnly(grid.get(0).name());
        assertThat(grid.get(0).changes()).hasSize(1);
    }

    @Test
    void oneValueIsComparedWithTheConfigurationAsItIs() {
        assertThat(Experiment.unchanged().vary(List.of("Load=2")).variants())
                .extracting(Variant::name)
                .containsExactly("current", "Load=2");
    }

    @Test
    void aFileHasCommonChangesOwnBaselinesAndRelativePaths() {
        List<Variant> variants = Experiment.parse(Path.of("dir/file"), """
                Replicas=3 Load=2
                Variant=a
                Variant=b Against=b
                    Workload=other.swf  # a second pair
                Variant=c Against=b
                Variant=d
                """).variants();

        assertThat(variants).extracting(Variant::against).containsExactly("a", "b", "b", "a");
        assertThat(variants.get(1).changes())
                .map(Setting::toString)
                .containsExactly("Load=2", "Workload=dir/other.swf");
    }

    @Test
    void addedNodesJoinThePartitionsAndSwitchOfTheirModel() {
        Cluster cluster = variant("AddNodes.n08=2").apply(SITE, Warnings.IGNORE).cluster();

        assertThat(cluster.partition("main").orElseThrow().nodes()).containsExactly("n08", "n09", "n10", "n11");
        assertThat(cluster.switches().get(0).nodes()).containsExactly("n08", "n09", "n10", "n11");
        assertThat(cluster.total().get(Tres.CPU)).isEqualTo(20);
    }

    @Test
    void aSwitchGoesWithItsLastNodeAndTheSiteSurvivesStorage() {
        Site site = variant("RemoveNodes=g1 Submit[user=a].Reject=\"Ask #1 first\" KillWait=5")
                .apply(SITE, Warnings.IGNORE);

        assertThat(site.cluster().switches()).extracting(Switch::name).containsExactly("a", "top");
        assertThat(site.cluster().partition("gpu").orElseThrow().nodes()).isEmpty();
        assertThat(SlurmFiles.read(SlurmFiles.write(site), List.of(), ZoneOffset.UTC, Warnings.IGNORE))
                .isEqualTo(site);
    }

    @Test
    void loadCompressesArrivals() {
        assertThat(changed("Load=2", job(100, "a", 1, 60, 5), job(300, "a", 1, 60, 5)))
                .extracting(Submission::time)
                .containsExactly(100L, 200L);
    }

    @Test
    void limitsFollowRunTimesWithoutChangingTheWorkDone() {
        List<Submission> jobs = changed(
                "Jobs[user=a|c].TimeLimitFactor=2",
                job(0, "a", 1, 7200, 590),
                job(0, "b", 1, 7200, 590),
                job(0, "c", 1, 600, 900),
                job(0, "c", 1, 600, Submission.UNTIL_KILLED),
                job(0, "c", 1, 0, 30_000));

        assertThat(jobs)
                .extracting(job -> job.request().timeLimit())
                .containsExactly(1200L, 7200L, 600L, 600L, 36_000L);
    }

    @Test
    void rulesApplyInOrderAndSeeDefaults() {
        List<Submission> jobs = changed(
                "Jobs[partition=main,cpus>2,time<=10].Partition=gpu Jobs[partition!=main].Exclusive=yes Jobs[user=c].Drop=yes",
                job(0, "a", 4, 600, 5),
                job(0, "a", 2, 600, 5),
                job(0, "a", 4, 0, 5),
                job(0, "c", 4, 600, 5));

        assertThat(jobs)
                .extracting(
                        job -> job.request().partitions() + " " + job.request().sharing())
                .containsExactly("[gpu] EXCLUSIVE", "[] DEFAULT", "[] DEFAULT");
    }

    @Test
    void aRuleThatMeetsNoJobIsNamed() {
        List<String> warnings = new ArrayList<>();

        new WorkloadChanges(variant("Jobs[user=a].QOS=x Jobs[user=z].QOS=x").workloadChanges(), SITE)
                .warnOfIdleRules(
                        Workload.of(List.of(job(0, "a", 1, 60, 5))),
                        (place, message) -> warnings.add(place.prefix(message)));

        assertThat(warnings).containsExactly("file:2: Jobs[user=z].QOS=x matches no job");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Variant=v                  | a name of its own
            Against=w                  | names no variant
            Replicas=2                 | whole experiment
            Jobs[colour=red].QOS=x     | unknown condition
            Jobs[user<a].QOS=x         | cannot be compared
            Jobs.Colour=red            | unknown action
            Jobs.Partition=x           | names no partition
            Jobs[user=a.QOS=x          | close every bracket
            RemoveNodes=z1             | no node z1
            AddNodes.n08=-1            | out of range
            PartitionName.x.MaxTime=5  | x
            Load=0                     | out of range
            """)
    void aMistakeHasItsLine(String line, String message) {
        assertThatThrownBy(() -> new WorkloadChanges(
                        variant(line).workloadChanges(), variant(line).apply(SITE, Warnings.IGNORE)))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("file:2: ")
                .hasMessageContaining(message);
    }
}
