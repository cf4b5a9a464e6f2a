package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
                "JobSubmitPlugins=lua;BurstBufferType=burst_buffer/lua;MCSPlugin=mcs/none;SlurmctldDebug=9;SchedulerParameters=bf_windw=5");

        assertThat(Cli.ok(command, folder).err())
                .contains(
                        "slurm.conf:5: warning: the submit filter job_submit/lua is not modelled",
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
