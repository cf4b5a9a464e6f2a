package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Energy, purchases and several controllers, on a machine small enough to work out by hand. */
class EnergyTest {
    private static final long EIGHT = 1_740_988_800;

    @TempDir
    Path temp;

    /** Four nodes of 4 CPUs, in two partitions. */
    private Path site(String simConf, String... jobs) throws IOException {
        Path folder = Files.createDirectories(temp.resolve("site"));
        Files.writeString(folder.resolve("slurm.conf"), """
                SelectType=select/cons_tres
                SelectTypeParameters=CR_CPU
                NodeName=a[1-2] CPUs=4
                NodeName=b[1-2] CPUs=4 Features=big
                PartitionName=a Nodes=a[1-2] Default=YES
                PartitionName=b Nodes=b[1-2]
                """);
        Files.writeString(folder.resolve("sim.conf"), "Textbook=yes\n" + simConf.replace(' ', '\n'));
        Files.write(
                folder.resolve("workload.events"),
                Stream.of(jobs)
                        .map(job -> "-dt " + job.replaceFirst(" ", " -e submit_batch_job | -t 600 -sim-walltime "))
                        .toList());
        return folder;
    }

    private static double figure(JsonElement figures, String key) {
        return figures.getAsJsonObject().get(key).getAsDouble();
    }

    private List<String> starts(Object... options) {
        Path run = temp.resolve("run");
        Cli.ok(Stream.concat(Stream.of("run", temp.resolve("site"), "--out", run, "--force"), Stream.of(options))
                .toArray());
        return Cli.ok("sacct", "--run", run, "-X", "-n", "-P", "-o", "Start,NodeList")
                .out()
                .lines()
                .map(line -> line.substring(11))
                .sorted()
                .toList();
    }

    @Test
    void theJobsAndTheIdlePartAddUpEverywhere() throws IOException {
        Path site = site(
                "WattsIdle=100,b1=200 WattsPerCPU=10 PUE=2 EnergyPrice=0.5 CarbonIntensity=100 NodePrice=8766 NodeLife=1",
                "0 3600 --uid=ann -n 4",
                "0 1800 --uid=bob -n 2 -p b");
        Path run = temp.resolve("run");
        JsonObject summary = Cli.ok("run", site, "--out", run, "--json").json();
        // An hour of 600 W idle, of 40 W for ann's CPUs, and half an hour of 20 W for bob's; all twice.
        assertThat(figure(summary, "energy_kwh")).isCloseTo(1.3, within(0.002));
        assertThat(summary.getAsJsonArray("by_user").asList().stream().map(user -> figure(user, "energy_kwh")))
                .containsExactly(0.28, 0.12);
        assertThat(figure(summary, "idle_energy_kwh")).isCloseTo(0.9, within(0.002));
        assertThat(figure(summary, "co2_kg")).isCloseTo(0.13, within(0.001));
        assertThat(figure(summary, "cost")).isCloseTo(0.65 + 4, within(0.01));
        assertThat(Cli.ok("sacct", "--run", run, "-X", "-n", "-P", "-o", "ConsumedEnergyRaw,ConsumedEnergy")
                        .out()
                        .lines())
                .containsExactly("504000|504K", "216000|216K");
        assertThat(Cli.ok(
                                "sreport",
                                "--run",
                                run,
                                "-t",
                                "seconds",
                                "-P",
                                "user",
                                "top",
                                "start=2025-03-03",
                                "end=2025-03-04")
                        .out())
                .contains("|504000");
        assertThat(figure(Cli.ok("explain", "--run", run, 1, "--json").json(), "cost"))
                .isCloseTo(0.14 + 1, within(0.001));
        Cli.ok("report", run);
        assertThat(run.resolve("report.html")).content().contains("Power drawn");
        assertThat(Cli.ok("run", site("", "0 60 -n 1"), "--json")
                        .json()
                        .get("energy_kwh")
                        .isJsonNull())
                .isTrue();
    }

    @Test
    void nodesThatAreOffDrawLessInTheRunAndInItsStore() throws IOException {
        Path site = site("WattsIdle=100 WattsOff=10 NodeBootTime=0", "0 36000 -n 4");
        Path run = temp.resolve("run");
        JsonObject summary = Cli.ok(
                        "run", site, "--set", "SuspendTime=3600", "--set", "SuspendTimeout=0", "--out", run, "--json")
                .json();
        // Three nodes are on for about an hour, and off for nine.
        assertThat(figure(summary, "idle_energy_kwh")).isCloseTo(0.57, within(0.03));
        assertThat(Cli.ok("report", run, "--json").out()).containsPattern("\"idle_energy_kwh\": ?0\\.5[4-9]");
        assertThat(Cli.ok(
                                "sreport",
                                "--run",
                                run,
                                "-n",
                                "-P",
                                "cluster",
                                "utilization",
                                "format=down",
                                "start=2025-03-03",
                                "end=2025-03-04")
                        .out()
                        .strip())
                .isEqualTo("0");
    }

    @Test
    void aSeriesWeighsEachHourAndMustCoverTheRun() throws IOException {
        Path site = site("WattsIdle=250 CarbonIntensity=carbon.csv", "0 7199 -n 1");
        Path series = site.resolve("carbon.csv");
        for (String text : List.of(
                "time,g\n" + EIGHT + ",100\n" + (EIGHT + 3600) + ",300\n",
                "\uFEFF2025-03-03 08:00:00Z;100,0\r\n2025-03-03 09:00:00Z;300,0\r\n")) {
            Files.writeString(series, text);
            assertThat(figure(Cli.ok("run", site, "--json").json(), "co2_kg")).isCloseTo(0.4, within(0.001));
        }
        Files.writeString(series, EIGHT + ",100\n" + (EIGHT + 1800) + ",300\n");
        assertThat(Cli.run("run", site).err())
                .contains("sim.conf:3", "has no value from 2025-03-03T09:00:00 to 2025-03-03T09:59:59");
        Files.writeString(series, EIGHT + ",100\n" + (EIGHT + 1800) + ",much\n");
        assertThat(Cli.run("run", site).err()).contains("carbon.csv:2", "not a time and a number");
    }

    @Test
    void badValuesAreRefusedWithTheirPlace() throws IOException {
        Map.of(
                        "WattsIdle=a1=100",
                        "no value for b1",
                        "WattsPerCPU=a1=5 WattsIdle=100",
                        "no value for b1",
                        "WattsIdle=100,x9=5",
                        "no node",
                        "WattsIdle=100,5",
                        "several values",
                        "WattsPerCPU=5",
                        "without WattsIdle",
                        "Controllers=c",
                        "no partition")
                .forEach((line, cause) -> {
                    Cli call = assertDoesNotThrow(() -> Cli.run("run", site(line, "0 60 -n 1")));
                    assertThat(call.exit()).isEqualTo(2);
                    assertThat(call.err()).contains("sim.conf:2", cause);
                });
    }

    @Test
    void powerSavingKeepsToItsRatesAndItsPartitions() throws IOException {
        site("NodeBootTime=10", "1000 60 -N 2 -n 8", "1200 60 -n 1");
        String sleepy = "--set=SuspendTime=400";
        assertThat(starts(sleepy)).containsExactly("08:16:50|a[1-2]", "08:20:00|a1");
        assertThat(starts(sleepy, "--set=ResumeRate=1").get(0)).isEqualTo("08:17:50|a[1-2]");
        assertThat(starts(sleepy, "--set=PartitionName.a.PowerDownOnIdle=YES").get(1))
                .isEqualTo("08:20:10|a1");
    }

    @Test
    void nodesPowerDownAtTheirRateUnlessTheirStateIsExcepted() throws IOException {
        Path site = site("WattsIdle=100 WattsOff=0 NodeBootTime=0", "0 3600 -n 1");
        Files.writeString(site.resolve("slurm.conf"), "SuspendTime=600\nSuspendTimeout=0\n", StandardOpenOption.APPEND);
        ToDoubleFunction<String> wattHours = changes -> 1000
                * figure(
                        Cli.ok(Stream.concat(
                                                Stream.of("run", site, "--json"),
                                                Stream.of(changes.split(" ")).map("--set="::concat))
                                        .toArray())
                                .json(),
                        "energy_kwh");
        double atOnce = wattHours.applyAsDouble("SuspendRate=0");

        // The second node waits one more minute and the third two, at 100 W.
        assertThat(wattHours.applyAsDouble("SuspendRate=1") - atOnce).isCloseTo(5, within(1.0));
        assertThat(wattHours.applyAsDouble("NodeName.b2.State=DRAIN SuspendExcStates=DRAIN") - atOnce)
                .isBetween(83.0, 92.0);
    }

    @Test
    void aNodeThatIsYetToComeIsNoPartOfTheMachine() throws IOException {
        Path site = site("", "0 3600 -n 8");

        assertThat(figure(
                        Cli.ok("run", site, "--set", "NodeName.b[1-2].State=FUTURE", "--json")
                                .json(),
                        "utilization"))
                .isCloseTo(1, within(0.01));
    }

    @Test
    void calibrateRecoversTheWattsOfWholeNodeJobs() throws IOException {
        Path site = site("WattsIdle=100");
        StringBuilder rows = new StringBuilder("JobID|Submit|Start|End|State|AllocTRES|NodeList|ConsumedEnergyRaw\n");
        for (int job = 1; job <= 24; job++) {
            // Every other job shares its node, and shows a reading that is not its own.
            rows.append("%d|%d|%2$d|%d|COMPLETED|cpu=%d,node=1|a1|%d%n"
                    .formatted(
                            job,
                            EIGHT + 1000L * job,
                            EIGHT + 1000L * job + 1000,
                            job % 2 == 0 ? 4 : 1,
                            job % 2 == 0 ? 300_000 : 900_000));
        }
        Cli call = Cli.ok("calibrate", Files.writeString(temp.resolve("jobs.psv"), rows), "--config", site);
        assertThat(call.out()).contains("WattsPerCPU=a1=50.00", "12 whole-node jobs");
        assertThat(call.err()).contains("nodes like b1");
    }

    @Test
    void eachControllerHasItsOwnQueueAndTheRunIsOne() throws IOException {
        site("", "0 600 -n 8", "0 600 -n 8", "0 300 -n 8 -p b", "10 300 -n 8 -p b");
        List<String> together = starts();
        assertThat(starts("--set=Controllers=b")).isEqualTo(together).hasSize(4);
        Path run = temp.resolve("run");
        assertThat(Cli.ok("squeue", "--run", run, "--at", "2025-03-03T08:02", "-h", "-o", "%P %T")
                        .out()
                        .lines())
                .containsExactlyInAnyOrder("a RUNNING", "a PENDING", "b RUNNING", "b PENDING");
        assertThat(Cli.ok("sacct", "--run", run, "-X", "-n", "-P", "-M", "b", "-o", "Cluster,Partition")
                        .out()
                        .lines())
                .containsExactly("b|b", "b|b");
        // Limits are counted by each controller for itself.
        Object[] capped = {"--set=AccountingStorageEnforce=limits", "--set=QOS.normal.GrpJobs=1"};
        assertThat(starts(capped)).isNotEqualTo(together);
        assertThat(starts(capped[0], capped[1], "--set=Controllers=b")).isEqualTo(together);
    }

    @Test
    void aJobForSeveralClustersGoesWhereItIsPromisedTheEarliestStart() throws IOException {
        // Both are full until their limits of ten hours, but only b has a queue; later, only b has room.
        site(
                "Controllers=far=b",
                "0 600 -n 8",
                "0 300 -n 8 -M far",
                "0 60 -n 8 -M far",
                "10 6000 -n 8 -M far,near",
                "1000 60 -n 8 -M far,near",
                "9000 60 -n 1 -M far,near");
        assertThat(starts("--set=ClusterName=near"))
                .containsExactly(
                        "08:00:00|a[1-2]",
                        "08:00:00|b[1-2]",
                        "08:05:00|b[1-2]",
                        "08:10:00|a[1-2]",
                        "08:16:40|b[1-2]",
                        "10:30:00|a1");
        assertThat(Cli.ok("run", site("", "0 60 -M far")).err()).contains("--clusters needs Controllers");
    }

    @Test
    void anExportOfTwoClustersIsOneRun() throws IOException {
        Path site = site("Controllers=far=b");
        Files.delete(site.resolve("workload.events"));
        String row = "7|%s|ann|%s|%d|%3$d|%3$d|%d|60|COMPLETED|cpu=8,node=2|cpu=8,node=2%n";
        Files.writeString(
                site.resolve("workload.sacct"),
                "JobID|Cluster|User|Partition|Submit|Eligible|Start|End|TimelimitRaw|State|ReqTRES|AllocTRES\n"
                        + row.formatted("near", "a", EIGHT, EIGHT + 600)
                        + row.formatted("far", "b", EIGHT + 5, EIGHT + 600));
        assertThat(starts("--set=ClusterName=near")).containsExactly("08:00:00|a[1-2]", "08:00:05|b[1-2]");
        assertThat(Cli.ok("sacct", "--run", temp.resolve("run"), "-X", "-n", "-P", "-o", "JobID")
                        .out()
                        .lines())
                .containsExactly("7", "67108871");
    }
}
