package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.testkit.ReferenceSelector;
import dev.slurmlab.testkit.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
    @TempDir
    Path folder;

    private Path site;
    private Path run;

    @BeforeEach
    void writeSite() throws IOException {
        site = TinySite.write(folder);
        run = folder.resolve("run");
    }

    @Test
    void theSummaryNamesTheReleaseAndWhereARejectedJobCameFrom() {
        Cli call = Cli.ok("run", site, "--set", "SlurmVersion=22.05");

        assertThat(call.out())
                .contains("22.05", "4: 3 started, 0 never started, 1 rejected", "workload.events:4", "33.3% of starts");
        assertThat(call.err()).doesNotContain("\r");
        assertThat(folder.toFile().list()).containsExactly("site");
    }

    @Test
    void jsonHasTheFiguresThatFollowFromTheSchedule() {
        JsonObject json =
                JsonParser.parseString(Cli.ok("run", site, "--json").out()).getAsJsonObject();

        assertThat(json.get("jobs").getAsInt()).isEqualTo(4);
        assertThat(json.get("started").getAsInt()).isEqualTo(3);
        assertThat(json.get("rejected").getAsInt()).isEqualTo(1);
        assertThat(json.get("mean_wait_s").getAsDouble()).isCloseTo(1200, within(40.0));
        assertThat(json.get("makespan_s").getAsDouble()).isCloseTo(7200, within(90.0));
        assertThat(json.get("utilization").getAsDouble()).isCloseTo(0.77, within(0.01));
    }

    @Test
    void everyJsonKeyIsDocumented() throws IOException {
        JsonObject json =
                JsonParser.parseString(Cli.ok("run", site, "--json").out()).getAsJsonObject();

        assertThat(Files.readString(Checkout.ROOT.resolve("docs/running.md"))
                        + Files.readString(Checkout.ROOT.resolve("docs/metrics.md")))
                .contains(json.keySet().stream().map(key -> "`" + key + "`").toList());
    }

    @Test
    void aStoredRunReplaysWithoutItsFiles() throws IOException {
        Cli.ok("run", site, "--out", run, "--seed", 7, "--set", "SchedulerParameters.bf_interval=200");
        Files.delete(site.resolve("slurm.conf"));
        Files.delete(site.resolve("workload.events"));

        try (RunStore store = RunStore.open(run)) {
            List<JobRecord> replayed = Schedules.of(RunInputs.load(store, List.of(), Warnings.IGNORE)
                    .simulation()
                    .warnings(Warnings.IGNORE));

            assertThat(replayed).hasSize(3).isEqualTo(store.jobs().toList());
            assertThat(RunInputs.overrides(store)).containsExactly("SchedulerParameters.bf_interval=200");
        }
    }

    @Test
    void aRunThatStopsEarlyStillStoresItsWholeWorkload() {
        Cli.ok(
                "run",
                site,
                "--out",
                run,
                "--set",
                "TimeStart=1700000000",
                "--set",
                "SecondsBeforeFirstJob=0",
                "--set",
                "TimeStop=1700000005");

        try (RunStore store = RunStore.open(run)) {
            assertThat(store.jobCount()).isEqualTo(1);
            assertThat(RunInputs.load(store, List.of(), Warnings.IGNORE)
                            .workload()
                            .submissions())
                    .isEqualTo(4);
        }
    }

    @Test
    void onlyForceReplacesARunAndAFailureLeavesIt() {
        Cli.ok("run", site, "--out", run, "--seed", 2);

        assertThat(Cli.run("run", site, "--out", run).err()).contains("--force");
        assertThat(Cli.run("run", site, "--out", site, "--force").exit()).isEqualTo(2);
        assertThat(Cli.run("run", site, "--out", run, "--force", "--set", "SelectType=select/none")
                        .exit())
                .isEqualTo(2);
        assertThat(storedSeed()).contains("2");
        Cli.ok("run", site, "--out", run, "--force", "--seed", 3);
        assertThat(storedSeed()).contains("3");
    }

    @Test
    void theLaunchersRehearsalSucceeds() throws IOException {
        for (List<String> command : Training.prepare(folder)) {
            assertThat(Cli.ok(command.toArray()).out()).isNotEmpty();
        }
    }

    private Optional<String> storedSeed() {
        try (RunStore store = RunStore.open(run)) {
            return store.meta(RunInputs.SEED);
        }
    }

    @Test
    void aCaseOnTheReferenceSelectorRunsFromItsFiles(@TempDir Path files) throws IOException {
        Scenario scenario = Scenario.of("NodeName=n1 CPUs=2\nPartitionName=p1 Nodes=ALL Default=YES")
                .job("0", "1", "-n2");
        for (Map.Entry<String, String> file : scenario.files().entrySet()) {
            Files.writeString(files.resolve(file.getKey()), file.getValue());
        }

        assertThat(Cli.ok("run", files, "--json").out()).containsPattern("\"started\": ?1");
        assertThat(Cli.ok("plugins").out()).doesNotContain(ReferenceSelector.NAME);
    }
}
