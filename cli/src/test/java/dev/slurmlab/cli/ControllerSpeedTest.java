package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.testkit.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ControllerSpeedTest {
    private static final String SITE = """
            SchedulerType=sched/backfill
            SelectType=select/cons_tres
            NodeName=n[1-2] CPUs=1
            PartitionName=batch Nodes=ALL Default=YES
            """;

    /** What a run did: each job's start and nodes, and the cycles that were planned in full. */
    private static final class Log implements RunListener {
        final List<String> starts = new ArrayList<>();
        final List<CycleStats> cycles = new ArrayList<>();

        Log(Simulation.Builder simulation, boolean exhaustive) {
            simulation.exhaustive(exhaustive).listener(this).run();
        }

        @Override
        public void recorded(JobRecord job) {
            starts.add(job.id() + " " + job.start() + " " + job.nodeList());
        }

        @Override
        public void cycle(CycleStats cycle) {
            cycles.add(cycle);
        }
    }

    /** One job runs, and 40 wait for both nodes. */
    private static List<CycleStats> cycles(String settings) {
        Scenario scenario = Scenario.of(SITE).set(settings.split(" ", -1)).job("0:00", "10:00", "-N1 -t 10");
        for (int i = 0; i < 40; i++) {
            scenario = scenario.job("0:00", "0:01", "-N2 -t 1");
        }
        return new Log(scenario.simulation(), true).cycles;
    }

    // At half a second a job, a slice of 2 s tests 4 jobs, and 30 s hold 12 slices with their pauses of 0.5 s.
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "BackfillJobMicros=0                                                            | 40 | 0  | 30",
                "BackfillJobMicros=500000                                                       | 4  | 2  | 32",
                "BackfillJobMicros=500000 SchedulerParameters=bf_continue                       | 40 | 20 | 55",
                "BackfillJobMicros=500000 SchedulerParameters=bf_continue,bf_max_time=10        | 16 | 8  | 40",
                "BackfillJobMicros=500000 SchedulerParameters=bf_yield_interval=5000000         | 10 | 5  | 35",
                "BackfillJobMicros=500000 SchedulerParameters=bf_continue,bf_yield_sleep=8000000| 12 | 6  | 52",
                "BackfillJobMicros=500000 SchedulerParameters=bf_continue SacctRate=1000        | 40 | 20 | 55",
                "BackfillJobMicros=500000 SchedulerParameters=bf_continue SqueueRate=8 SqueueMicros=1e5 | 12 | 6 | 52",
                "BackfillJobMicros=500000 SchedulerParameters=max_rpc_cnt=10 ScontrolRate=10    | 2  | 1  | 31"
            })
    void depthAndPeriodFollowFromTheSettings(String settings, int tested, double seconds, long period) {
        List<CycleStats> cycles = cycles(settings);

        assertThat(cycles.get(1).tested()).isEqualTo(tested);
        assertThat(cycles.get(1).seconds()).isEqualTo(seconds);
        assertThat(cycles.get(2).time() - cycles.get(1).time()).isEqualTo(period);
    }

    /** The model's side of the table in examples/polling/README.md. A period of 0 means no cycles. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SqueueRate=0                                        | 2000 | 9",
                "SqueueRate=1.3                                      | 2000 | 9",
                "SqueueRate=21                                       | 2000 | 22",
                "ScontrolRate=116                                    | 2000 | 9",
                "SacctRate=53                                        | 2000 | 9",
                "SqueueRate=51 SchedulerParameters.max_rpc_cnt=4     | 0    | 0",
                "ScontrolRate=224 SchedulerParameters.max_rpc_cnt=4  | 268  | 23",
                "SchedulerParameters.bf_yield_interval=20000 SchedulerParameters.bf_yield_sleep=50000 | 2000 | 21"
            })
    void theMeasuredScenario(String settings, int tested, long period) throws IOException {
        String waiting = "-dt 0 -e submit_batch_job | --uid=alice -N6 --exclusive -t 1 -sim-walltime 1 job.sh\n";
        Scenario scenario = Scenario.of(Files.readString(Checkout.ROOT.resolve("examples/polling/real/slurm.conf")))
                .set("BackfillJobMicros=2590", "TimeStart=1000", "TimeStop=1050", "SchedulerParameters.bf_window=1")
                .set(settings.split(" ", -1))
                .job("0:00", "10:00", "-N1 -t 10")
                .events(waiting.repeat(2000));

        List<CycleStats> cycles = new Log(scenario.simulation(), true).cycles;

        assertThat(cycles.isEmpty() ? 0 : cycles.get(0).tested()).isEqualTo(tested);
        assertThat(cycles.isEmpty() ? 0 : cycles.get(1).time() - cycles.get(0).time())
                .isEqualTo(period);
    }

    @Test
    void maxRpcCntStopsBackfillOnASaturatedController() {
        assertThat(cycles("SchedulerParameters=max_rpc_cnt=4 SqueueRate=50")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "BackfillJobMicros=150000",
                "BackfillJobMicros=700000 BackfillCycleMicros=1500000 SchedulerParameters=bf_continue,bf_max_job_user=5",
                "BackfillJobMicros=300000 SqueueRate=20 SchedulerParameters=bf_continue,bf_max_time=90,max_rpc_cnt=16"
            })
    void theFastPathEqualsTheExhaustiveOne(String settings) {
        SlurmFiles files = SlurmFiles.of(Checkout.ROOT.resolve("examples/micro"))
                .set(List.of(settings.split(" ", -1)))
                .warnings(Warnings.IGNORE);
        Site site = files.site();
        Workload workload = files.findWorkload().orElseThrow();
        Log exhaustive = new Log(Simulation.of(site, workload).warnings(Warnings.IGNORE), true);

        assertThat(exhaustive.cycles.stream()
                        .map(cycle -> Math.round(cycle.seconds()))
                        .distinct())
                .hasSizeGreaterThan(2);
        assertThat(new Log(Simulation.of(site, workload).warnings(Warnings.IGNORE), false).starts)
                .isEqualTo(exhaustive.starts);
    }

    @Test
    void aRunShowsTheLoadsAndNamesWhatHasNoEffect(@TempDir Path folder) throws IOException {
        Cli run = Cli.ok(
                "run",
                TinySite.write(folder),
                "--set",
                "SacctRate=100",
                "--set",
                "ScontrolRate=100",
                "--set",
                "SchedulerParameters=bf_max_time=9",
                "--set",
                "SpeedScale=2");

        assertThat(run.out()).containsPattern("Polling .*6.0% of the controller.*34.0% of the database");
        assertThat(run.err()).contains("bf_max_time=9 has no effect", "polling does not slow backfill", "SpeedScale");
    }

    @Test
    void aNegativeRateIsRefused(@TempDir Path folder) throws IOException {
        Cli run = Cli.run("run", TinySite.write(folder), "--set", "SqueueRate=-1");

        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).contains("SqueueRate=-1 is out of range");
    }
}
