package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a sweep must not call an improvement, and what it must say instead. */
class VerdictsTest {
    private static final Path MICRO = Checkout.ROOT.resolve("examples/micro");
    private static final String ONE_NODE = """
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            AccountingStorageType=accounting_storage/slurmdbd
            NodeName=n1 CPUs=4
            PartitionName=all Nodes=ALL Default=YES
            PartitionName=other Nodes=ALL
            """;
    private static final String ANN_AND_BOB = """
            submit,runtime,user,cpus,time_limit
            0,36000,ann,4,720
            10,600,bob,4,20
            20,36000,ann,4,720
            """;

    @TempDir
    Path temp;

    private Path site(String workloadFile, String workload) throws IOException {
        Path site = Files.createDirectories(temp.resolve("site"));
        Files.writeString(site.resolve("slurm.conf"), ONE_NODE);
        Files.writeString(site.resolve(workloadFile), workload);
        return site;
    }

    private JsonObject sweep(Path site, String change, Object... more) {
        return Cli.ok(Stream.concat(
                                Stream.of(
                                        "sweep",
                                        site,
                                        "--vary",
                                        change,
                                        "--out",
                                        temp.resolve("out"),
                                        "--force",
                                        "--json"),
                                Stream.of(more))
                        .toArray())
                .json()
                .getAsJsonArray("variants")
                .get(1)
                .getAsJsonObject();
    }

    private String text() {
        return Cli.ok("sweep", temp.resolve("out")).out();
    }

    private static List<String> names(JsonObject variant, String side) {
        return variant.getAsJsonArray(side).asList().stream()
                .map(JsonElement::getAsJsonObject)
                .map(group ->
                        group.get("by").getAsString() + " " + group.get("name").getAsString())
                .toList();
    }

    private static double number(JsonObject json, String... path) {
        JsonElement found = json;
        for (String key : path) {
            found = found.getAsJsonObject().get(key);
        }
        return found.getAsDouble();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PartitionName.all.MaxTime=60      | never started: PartitionTimeLimit
            Submit[time>60].Reject=No         | refused: Unspecified error (No)
            Submit[user=ann].TimeLimit=10     | killed: TIMEOUT
            Jobs[user=ann].Drop=yes           | dropped by a Jobs rule
            """)
    void aWaitThatFallsBecauseWorkIsLostIsNoGain(String change, String reason) throws IOException {
        JsonObject variant = sweep(site("workload.csv", ANN_AND_BOB), change, "--replicas", 3);

        assertThat(variant.get("verdict").getAsString()).isEqualTo("loses_work");
        assertThat(variant.get("judgement").getAsString()).isEqualTo("worse");
        assertThat(variant.get("lost_reason").getAsString()).isEqualTo(reason);
        assertThat(number(variant, "lost_jobs")).isEqualTo(2);
        assertThat(names(variant, "loses")).containsExactly("user ann");
        assertThat(text())
                .contains("Keep current", "user ann (2 jobs); " + reason)
                .doesNotContain("better", "lower");
        assertThat(temp.resolve("out/variants.csv")).content().doesNotContain("lower");
    }

    @Test
    void waitsAreComparedOverTheSameJobs() throws IOException {
        JsonObject variant = sweep(site("workload.csv", ANN_AND_BOB), "PartitionName.all.MaxTime=60", "--replicas", 1);

        assertThat(number(variant, "headline", "change", "before"))
                .as("bob's alone")
                .isCloseTo(35_990, within(60.0));
        assertThat(variant.get("verdict").getAsString()).isEqualTo("loses_work");
    }

    @Test
    void aLimitThatBlocksJobsNamesItselfAndItsLosers() {
        JsonObject variant = sweep(MICRO, "QOS.normal.MaxTRESPerUser=cpu=40", "--replicas", 3);

        assertThat(variant.get("verdict").getAsString()).isEqualTo("loses_work");
        assertThat(number(variant, "lost_jobs")).isPositive().isEqualTo(number(variant, "never_started"));
        assertThat(names(variant, "loses")).contains("user user3", "size 65-256 CPUs");
        assertThat(temp.resolve("out/groups.csv"))
                .content()
                .containsPattern("65-256 CPUs.*loses_work.*QOSMaxCpuPerUserLimit");
    }

    @Test
    void tasksAndComponentsAreMatchedOneByOneThoughIdsShift() throws IOException {
        Path site = site("workload.events", """
                -dt 0 -e submit_batch_job | --uid=cat -n1 -t 5 -sim-walltime 60
                -dt 0 -e submit_batch_job | --uid=ann -n2 -t 60 --array=1-9:2 -sim-walltime 600
                -dt 5 -e submit_batch_job | --uid=bob -n1 -t 5 -sim-walltime 60 : -n2
                """);
        Files.writeString(site.resolve("slurm.conf"), ONE_NODE.replace("=n1", "=n[1-2]"));

        assertThat(number(sweep(site, "Submit[user=cat].Reject=No", "--replicas", 2), "lost_jobs"))
                .isEqualTo(1);
        assertThat(number(sweep(site, "Submit[user=ann].Reject=No", "--replicas", 2), "lost_jobs"))
                .isEqualTo(5);
        assertThat(number(sweep(site, "PartitionName.all.MaxTime=30", "--replicas", 2), "lost_jobs"))
                .isEqualTo(5);
        assertThat(number(sweep(site, "Submit[user=bob].Reject=No", "--replicas", 2), "lost_jobs"))
                .isEqualTo(2);
    }

    @Test
    void aBaselineThatLosesWorkIsNotRecommendedEither() throws IOException {
        JsonObject variant =
                sweep(site("workload.csv", ANN_AND_BOB), "PartitionName.all.MaxTime=60,UNLIMITED", "--replicas", 2);

        assertThat(variant.get("verdict").getAsString()).isEqualTo("higher");
        assertThat(variant.get("judgement").getAsString()).isEqualTo("trade_off");
        assertThat(names(variant, "gains")).containsExactly("user ann");
        assertThat(text())
                .contains("A trade-off: PartitionName.all.MaxTime=60 loses 2 jobs")
                .doesNotContain("Keep");
    }

    @Test
    void holdingJobsBackIsNoGain() throws IOException {
        JsonObject variant =
                sweep(site("workload.csv", ANN_AND_BOB), "Submit[user=bob].HoldUntil=Friday", "--replicas", 3);

        assertThat(variant.get("judgement").getAsString()).isEqualTo("worse");
        assertThat(names(variant, "loses")).contains("user bob");
        assertThat(text()).contains("Keep current", "jobs are held back");
    }

    @Test
    void aHoldThatStartsNoJobSoonerIsNoGainByAnyMetricOfWaiting() throws IOException {
        Path site = site("workload.csv", "submit,runtime,user,cpus,time_limit\n0,172800,ann,4,3000\n10,600,bob,4,20\n");

        for (String metric : List.of("mean_wait_s", "mean_queue_length", "p95_wait_s[user=bob]")) {
            assertThat(sweep(site, "Submit[user=bob].HoldUntil=Tuesday", "--replicas", 3, "--metric", metric)
                            .get("judgement")
                            .getAsString())
                    .as(metric)
                    .isEqualTo("negligible");
        }
    }

    @Test
    void timeSlicingDoesNotMakeWaitingVanish() throws IOException {
        Path site = site("workload.csv", "submit,runtime,user,cpus,time_limit\n" + "0,3600,ann,4,600\n".repeat(4));
        JsonObject variant =
                sweep(site, "PartitionName.all.OverSubscribe=NO,FORCE:4", "--set", "PreemptMode=GANG", "--replicas", 3);

        assertThat(variant.get("judgement").getAsString()).isEqualTo("worse");
        assertThat(number(variant, "mean_bounded_slowdown")).isCloseTo(4, within(0.1));
    }

    @Test
    void jobsThatAStopCutsOffAreLostAndTheirUsersNamed() {
        JsonObject unheard = sweep(MICRO, "Load=0.3", "--set", "TimeStop=1741040000", "--replicas", 3);

        assertThat(unheard.get("lost_reason").getAsString()).isEqualTo("not submitted before TimeStop");
        assertThat(names(sweep(MICRO, "TimeStop=1741040000", "--replicas", 5), "loses"))
                .contains("user user1");
    }

    @Test
    void bothSidesHaveTheSameKindOfWindow() throws IOException {
        // The jobs arrive over 1,000 s, which is just more than they run at first.
        JsonObject variant = sweep(
                site("workload.csv", "submit,runtime,user,cpus\n0,950,ann,4\n500,950,ann,4\n1000,950,ann,4\n"),
                "Jobs.RunTimeFactor=1.2",
                "--replicas",
                1);

        assertThat(number(variant, "until") - number(variant, "from")).isEqualTo(1001);
    }

    @Test
    void gpuJobsAreNamedWhereOnlyTheyLose() {
        JsonObject variant = sweep(
                Checkout.shared("data/ub-hpc/etc"),
                "PriorityWeightTRES=\"CPU=0,Mem=.03,GRES/gpu=300000\"",
                "--replicas",
                4,
                "--workload",
                Checkout.shared("data/ub-hpc/job_traces/workload_5k.events"));

        assertThat(variant.get("judgement").getAsString()).isNotEqualTo("better");
        assertThat(names(variant, "loses")).contains("gpus with GPUs", "user user024");
    }

    @Test
    void aFigureThatFewJobsDecideNeedsMoreToBeReal() {
        JsonObject variant = sweep(
                MICRO,
                "SchedulerParameters.bf_interval=31",
                "--metric",
                "gpu_utilization",
                "--replicas",
                40,
                "--seed",
                500);

        assertThat(variant.get("judgement").getAsString()).isEqualTo("unsettled");
    }

    @Test
    void everyCommandTakesAGroup() throws IOException {
        Path site = site("workload.csv", ANN_AND_BOB);
        JsonObject run = Cli.ok(
                        "run",
                        site,
                        "--set",
                        "Jobs[user=ann].Partition=other",
                        "--focus",
                        "[partition=all,time>60]",
                        "--out",
                        temp.resolve("run"),
                        "--json")
                .json();

        assertThat(number(run.getAsJsonArray("focus").get(0).getAsJsonObject(), "started"))
                .isEqualTo(2);
        assertThat(Cli.ok("compare", temp.resolve("run"), temp.resolve("run"), "--focus", "time<60")
                        .out())
                .containsPattern("Jobs with time<60.*\\nJobs +1 +1");
        assertThat(Cli.ok("validate", Checkout.ROOT.resolve("examples/site"), "--seeds", 1, "--focus", "gpus>0")
                        .out())
                .containsPattern("gpus>0 +39  ");
    }

    @Test
    void aRuleCannotMoveAJobOutOfItsGroup() throws IOException {
        JsonObject variant = sweep(
                site("workload.csv", ANN_AND_BOB),
                "Submit.Partition=other",
                "--replicas",
                2,
                "--focus",
                "partition=all,partition=other");
        List<JsonObject> groups = variant.getAsJsonArray("focus").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();

        assertThat(groups).extracting(group -> number(group, "started", "mean")).containsExactly(3.0, 0.0);
        assertThat(groups)
                .extracting(group -> Math.rint(number(group, "utilization", "mean")))
                .as("use is where jobs ran")
                .containsExactly(0.0, 1.0);
    }

    @Test
    void theHeadlineMayBeAnyMetricOfAnyGroup() {
        String favour = "Jobs[gpus=0].Nice=100000";

        assertThat(sweep(MICRO, favour, "--replicas", 4, "--metric", "mean_wait_s[gpus>0]")
                        .get("judgement")
                        .getAsString())
                .isEqualTo("better");
        assertThat(text())
                .contains("Choose " + favour, "mean wait of jobs with gpus>0 falls", "--set '" + favour + "'")
                .hasLineCount(8);
        assertThat(Cli.run("sweep", temp.resolve("out"), "--metric", "wait").err())
                .contains("--metric: ", "no metric 'wait'", "p95_wait_s");
    }

    @Test
    void theFirstReplicaHasEveryFigureOfThePlainRunWithTheSameChanges() {
        Object[] changes = {
            "--set",
            "AddNodes.n4=2",
            "--set",
            "Load=1.5",
            "--set",
            "Jobs[cpus>8].TimeLimitFactor=2",
            "--set",
            "Submit[user=user5].Reject=No",
            "--set",
            "PartitionName.normal.Nodes=n[1-6],m[1-4],g1,b1",
            "--json"
        };
        JsonObject run = Cli.ok(Stream.concat(Stream.of("run", MICRO), Stream.of(changes))
                        .toArray())
                .json();
        JsonObject variant = sweep(
                MICRO,
                "KillWait=30",
                Stream.concat(Stream.of("--replicas", 1), Stream.of(changes).limit(changes.length - 1L))
                        .toArray());

        assertThat(number(run, "rejected")).isPositive();
        assertThat(variant.getAsJsonObject("metrics").keySet())
                .hasSizeGreaterThan(30)
                .allSatisfy(key -> assertThat(variant.get(key)).as(key).isEqualTo(run.get(key)));
    }

    @Test
    void aVerdictOnSeveralWeeksSaysHowTheyDiffer() throws IOException {
        // Favouring bob shortens waits in the weeks in which his jobs are the short ones, and lengthens them in the
        // last.
        StringBuilder jobs = new StringBuilder("submit,runtime,user,cpus,time_limit\n");
        for (int week = 0; week < 4; week++) {
            long at = week * 7L * 86_400;
            jobs.append(at + ",600,cat,4,600\n")
                    .append(at + 10 + (week < 3 ? ",9000" : ",600") + ",ann,4,600\n")
                    .append(at + 20 + (week < 3 ? ",600" : ",9000") + ",bob,4,600\n");
        }
        Path site = site("workload.csv", jobs.toString());
        Files.writeString(site.resolve("slurm.conf"), ONE_NODE + "PriorityWeightJobSize=10000\n");
        JsonObject variant = sweep(site, "Jobs[user=ann].Nice=1000", "--replicas", 3);

        assertThat(variant.get("verdict").getAsString()).isEqualTo("lower");
        assertThat(number(variant, "weeks", "relative_ci_high")).isPositive();
        assertThat(text())
                .contains(
                        "falls in 3 of 4 weeks and rises in 1",
                        "other weeks may not show this change",
                        "timing on these jobs");

        JsonObject resampled = sweep(site, "Jobs[user=ann].Nice=1000", "--replicas", 3, "--resample", "users");
        assertThat(resampled.get("weeks").isJsonNull()).isTrue();
        assertThat(text()).contains("other draws of the users");
    }

    @Test
    void aHistorysSweepSaysHowWellItReplaysAndStarvesNobodyByChance() {
        Path site = Checkout.ROOT.resolve("examples/site");
        JsonObject variant = sweep(site, "SchedulerParameters.bf_interval=31", "--replicas", 5);

        assertThat(number(variant, "real", "mean_wait_s"))
                .isEqualTo(
                        number(Cli.ok("validate", site, "--seeds", 1, "--json").json(), "mean_wait_s", "real"));
        assertThat(number(variant, "lost_jobs")).isZero();
        assertThat(temp.resolve("out/report.html")).content().contains("The baseline has mean wait");
        assertThat(sweep(site, "QOS.normal.MaxTRESPerUser=cpu=4", "--replicas", 2)
                        .get("lost_reason")
                        .getAsString())
                .contains("QOSMaxCpuPerUserLimit");
    }

    @Test
    void anOffsetMovesTheTimersOfASiteThatFixesThemAndNoJob() throws IOException {
        Path site = site("workload.csv", "submit,runtime,user,cpus,time_limit\n0,600,ann,1,1\n");
        List<JsonObject> runs = Stream.of(0, 7)
                .map(offset -> Cli.ok(
                                "run",
                                site,
                                "--set",
                                "TimeStart=1741000000",
                                "--set",
                                "TimerOffset=" + offset,
                                "--json")
                        .json())
                .toList();

        assertThat(runs).extracting(run -> number(run, "from")).containsOnly(1_741_000_000.0);
        assertThat(number(runs.get(0), "makespan_s"))
                .as("the check of time limits")
                .isNotEqualTo(number(runs.get(1), "makespan_s"));
    }

    @Test
    void changesThatDoNothingNameNobodyEvenWhereTheTimersAreFixed() {
        Cli call = Cli.ok(
                "sweep",
                MICRO,
                "--set",
                "TimeStart=1741000000",
                "--vary",
                "SchedulerParameters.bf_interval=30,29,31",
                "--vary",
                "Load=1,1.001",
                "--replicas",
                5,
                "--out",
                temp.resolve("out"),
                "--json");

        assertThat(call.json().getAsJsonArray("variants").asList().subList(1, 6))
                .map(JsonElement::getAsJsonObject)
                .allSatisfy(variant -> {
                    assertThat(variant.get("verdict").getAsString()).isEqualTo("within_noise");
                    assertThat(names(variant, "gains")).isEmpty();
                    assertThat(names(variant, "loses")).isEmpty();
                });
    }
}
