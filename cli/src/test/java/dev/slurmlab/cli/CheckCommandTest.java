package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckCommandTest {
    private static final String MACHINE = """
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core
            NodeName=n[1-2] CPUs=4 RealMemory=1000
            PartitionName=p Nodes=n[1-2] Default=YES MaxTime=60
            """;
    private static final String JOB =
            "-dt 0 -e submit_batch_job | --uid=ann -sim-walltime 5 -J jobid_%d %s pseudo.job\n";

    private static final Path MICRO = Checkout.ROOT.resolve("examples/micro");

    private static Path site(Path folder, String lines) throws IOException {
        Files.writeString(folder.resolve("slurm.conf"), MACHINE + lines.replace(';', '\n'));
        Files.writeString(
                folder.resolve("workload.events"),
                JOB.formatted(1, "-n 1") + JOB.formatted(2, "-n 9") + JOB.formatted(3, "-C none"));
        return folder;
    }

    @Test
    void namesTheJobsThatCouldNeverRun(@TempDir Path folder) throws IOException {
        JsonObject result = SiteFilesTest.check(site(folder, ""));

        assertThat(SiteFilesTest.figures(result, "nodes", "cpus", "jobs", "jobs_never_running"))
                .containsExactly(2L, 8L, 3L, 2L);
        assertThat(Cli.ok("check", folder).out())
                .contains("workload.events:2: job 2", "workload.events:3: job 3", "feature")
                .doesNotContain("job 1");
        assertThat(result.getAsJsonArray("mistakes")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SchedulerParameters=bf_window=30                     | shorter than the longest MaxTime (60 minutes)
            PriorityType=priority/multifactor                    | all its weights at zero
            PriorityType=priority/basic;PriorityWeightAge=5      | do nothing under priority/basic
            SchedulerParameters=bf_contineu                      | did you mean bf_continue?
            AccountingStorageEnforce=limit                       | did you mean limits?
            NodeName=spare                                       | in no partition, and never run a job: spare
            SelectTypeParameters=CR_Core_Memory                  | without DefMemPerCPU or DefMemPerNode in p
            PreemptType=preempt/qos;PreemptMode=CANCEL           | no QOS has a Preempt list
            """)
    void findsALikelyMistake(String lines, String message, @TempDir Path folder) throws IOException {
        String report = Cli.ok("check", site(folder, lines)).out();

        assertThat(report.substring(report.indexOf("Likely mistakes"))).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PriorityWeightFairshar=1                             | did you mean PriorityWeightFairshare?
            bf_window=100                                        | it belongs in SchedulerParameters
            PartitionName=q Nodes=n1 MaxTme=5                    | did you mean MaxTime?
            SchedularType=sched/builtin                          | did you mean SchedulerType?
            NodeName=x RealMemroy=100                            | did you mean RealMemory?
            PartitonName=q                                       | did you mean PartitionName?
            SelectTypeParameters=CR_Core_Memroy                  | CR_Core_Memroy
            Include current/workload.events                      | current/workload.events is missing
            """)
    void refusesASlipThatSlurmWouldRefuse(String lines, String message, @TempDir Path folder) throws IOException {
        for (String command : new String[] {"check", "run"}) {
            Cli call = Cli.run(command, site(folder, lines));

            assertThat(call.exit()).isEqualTo(2);
            assertThat(call.err()).contains("slurm.conf:", message);
        }
    }

    /** The messages in the JSON. */
    private static List<String> mistakes(Path config, String changes) {
        Stream<String> sets =
                Splitter.on(' ').omitEmptyStrings().splitToStream(changes).map("--set="::concat);
        String json = Cli.ok(Stream.concat(Stream.of("check", config, "--json"), sets)
                        .toArray())
                .out();
        return JsonParser.parseString(json).getAsJsonObject().getAsJsonArray("mistakes").asList().stream()
                .map(mistake -> mistake.getAsJsonObject().get("message").getAsString())
                .toList();
    }

    private static Path microWithoutJobs(Path folder) throws IOException {
        for (String name : List.of("slurm.conf", "gres.conf", "sacctmgr.script")) {
            Files.copy(MICRO.resolve(name), folder.resolve(name));
        }
        return folder;
    }

    @Test
    void aMemoryCapWithoutItsUnitIsALikelyMistake() {
        String change = "QOS.normal.MaxTRESPerUser=mem=300";
        String report = Cli.ok("check", MICRO, "--set", change).out();

        assertThat(mistakes(MICRO, change)).singleElement().satisfies(message -> {
            assertThat(message)
                    .startsWith("MaxTRESPerUser=mem=300M of QOS normal blocks 462 of 500 jobs")
                    .endsWith("a bare number means MB, so for 300 GB write 300G");
            assertThat(report.substring(report.indexOf("Likely mistakes"))).contains(message);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Account.account1.GrpTRES=mem=300            | GrpTRES=mem=300M of account account1 blocks 345 of 500
            User.user1.MaxTRES=mem=300                  | of user user1 in account account1 blocks 159 of 500
            PartitionName.normal.MaxMemPerNode=300      | MaxMemPerNode=300 of partition normal blocks 500 of 500
            MaxMemPerCPU=4                              | MaxMemPerCPU=4 of the cluster blocks 500 of 500
            QOS.normal.MaxWall=2                        | MaxWall=00:02:00 of QOS normal blocks 462 of 500
            QOS.normal.MaxWall=2 QOS.normal.Flags=DenyOnLimit | MaxWall=00:02:00 of QOS normal blocks 462 of 500
            QOS.normal.MaxWall=2 QOS.supporters.MaxWall=2 | of QOS normal blocks 462 of 500
            PartitionName.normal.MaxTime=2              | MaxTime=00:02:00 of partition normal blocks 500 of 500
            PartitionName.normal.AllowAccounts=account1 | AllowAccounts=account1 of partition normal blocks 155 of 500
            QOS.normal.MinTRESPerJob=cpu=64             | MinTRESPerJob=cpu=64 of QOS normal blocks 452 of 500
            QOS.normal.MaxJobsPerUser=0                 | MaxJobsPerUser=0 of QOS normal blocks 462 of 500
            Account.account1.MaxSubmitJobs=0            | MaxSubmitJobs=0 of account account1 blocks 345 of 500
            User.user4.MaxJobs=0 User.user5.MaxJobs=0   | MaxJobs=0 of user user4 in account account2, user user5 in account account2 blocks 155
            """)
    void namesTheLimitThatBlocksALargePartOfTheJobs(String changes, String message) {
        assertThat(mistakes(MICRO, changes)).singleElement().asString().contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            QOS.supporters.GrpTRES=mem=300           | GrpTRES=mem=300M of QOS supporters is below the 3000 MB
            Account.account2.MaxTRESPerNode=mem=64   | of account account2 is below the 3000 MB
            PartitionName.normal.MaxMemPerNode=48    | a bare number means MB, so for 48 GB write 49152
            PartitionName.normal.MaxMemPerCPU=4      | MaxMemPerCPU=4 of partition normal is below
            """)
    void findsATinyMemoryCapWithoutAWorkload(String change, String message, @TempDir Path folder) throws IOException {
        assertThat(mistakes(microWithoutJobs(folder), change))
                .singleElement()
                .asString()
                .contains(message);
    }

    @Test
    void withoutADefaultOnlyACapBelowAModestJobIsAMistake(@TempDir Path folder) throws IOException {
        site(folder, "");

        assertThat(mistakes(folder, "MaxMemPerNode=64"))
                .singleElement()
                .asString()
                .contains("below the 250 MB");
        assertThat(mistakes(folder, "MaxMemPerNode=500")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "QOS.normal.MaxTRESPerUser=mem=300G",
                "QOS.normal.MaxTRESPerUser=mem=300 AccountingStorageEnforce=associations",
                "QOS.normal.MaxTRESPerUser=mem=90 QOS.normal.Flags=Relative",
                "QOS.supporters.MaxWall=2",
                "QOS.normal.MaxJobsPerUser=1",
                "QOS.normal.MaxWall=1-0 Account.account1.MaxWall=2",
                "QOS.normal.MaxJobsPerUser=9 Account.account1.MaxJobs=0",
                "PartitionName.normal.MaxMemPerCPU=0"
            })
    void aLimitThatIsSoundOverriddenOrRarelyMetIsNoMistake(String changes) {
        assertThat(mistakes(MICRO, changes)).isEmpty();
    }

    @Test
    void aBadItemOfAListIsBlamedOnWhoeverGaveIt(@TempDir Path folder) throws IOException {
        site(folder, "SchedulerParameters=bf_window=2880,bf_resolution=99999");

        assertThat(Cli.run("run", folder, "--set", "SchedulerParameters.bf_window=60")
                        .err())
                .contains("slurm.conf:", "bf_resolution");
        assertThat(Cli.run("run", folder, "--set", "SchedulerParameters.bf_resolution=88888")
                        .err())
                .startsWith("--set: bf_resolution=88888");
    }

    @ParameterizedTest
    @ValueSource(strings = {"check", "run"})
    void warnsOnceOfEachSettingThatIsNotModelled(String command, @TempDir Path folder) throws IOException {
        site(
                folder,
                "JobSubmitPlugins=pbs;BurstBufferType=burst_buffer/lua;MCSPlugin=mcs/none;SlurmctldDebug=9;SchedulerParameters=bf_windw=5");

        assertThat(Cli.ok(command, folder).err())
                .contains(
                        "slurm.conf:5: warning: the submit filter job_submit/pbs is not modelled",
                        "BurstBufferType",
                        "did you mean bf_window?")
                .containsOnlyOnce("slurm.conf:5: ")
                .doesNotContain("MCSPlugin", "SlurmctldDebug");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NoSuchSetting=1",
                "SelectType=select/none",
                "PriorityWeightAge=lots",
                "PartitionName.p.Colour=red"
            })
    void refusesWhatARunWouldRefuse(String override, @TempDir Path folder) throws IOException {
        Cli call = Cli.run("check", site(folder, ""), "--set", override);

        assertThat(call.exit()).isEqualTo(2);
        assertThat(call.err()).contains("--set: ");
    }

    @Test
    void listsThePluginsByTheLineThatNamesThem() {
        assertThat(Cli.ok("plugins").out())
                .containsPattern("SelectType +select/linear")
                .containsPattern("SchedulerType +sched/backfill");
        assertThat(Cli.ok("plugins", "--json").out()).contains("\"SchedulerParameters.bf_window\"");
    }
}
