package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.io.MoreFiles;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepCommandTest {
    private static final Path MICRO = Checkout.ROOT.resolve("examples/micro");

    @TempDir
    Path temp;

    private Path jobs;
    private Path folder;

    @BeforeEach
    void shortenTheWorkload() throws IOException {
        jobs = Files.write(
                temp.resolve("jobs.events"),
                Files.readAllLines(MICRO.resolve("workload.events")).subList(0, 120));
        folder = temp.resolve("sweep");
    }

    private Cli sweep(Object... options) {
        return Cli.run(Stream.concat(Stream.of("sweep", MICRO, "--workload", jobs, "--out", folder), Stream.of(options))
                .toArray());
    }

    private static JsonObject variant(Cli call, int index) {
        return JsonParser.parseString(call.out())
                .getAsJsonObject()
                .getAsJsonArray("variants")
                .get(index)
                .getAsJsonObject();
    }

    private static double meanWait(JsonElement figures) {
        return figures.getAsJsonObject().get("mean_wait_s").getAsDouble();
    }

    @Test
    void theFirstReplicaIsThePlainRunAndAnyOpensAsAStoredRun() {
        Cli one = sweep(
                "--vary",
                "SchedulerType=sched/backfill,sched/builtin",
                "--replicas",
                3,
                "--seed",
                5,
                "--json",
                "--threads",
                1);
        Cli three = sweep(
                "--vary",
                "SchedulerType=sched/backfill,sched/builtin",
                "--replicas",
                3,
                "--seed",
                5,
                "--json",
                "--threads",
                3,
                "--force");
        Cli run =
                Cli.ok("run", MICRO, "--workload", jobs, "--set", "SchedulerType=sched/builtin", "--seed", 5, "--json");
        Cli third = Cli.ok(
                "run",
                folder,
                "--variant",
                "SchedulerType=sched/builtin",
                "--replica",
                3,
                "--out",
                temp.resolve("run"),
                "--json");

        assertThat(three.out()).isEqualTo(one.out());
        JsonArray values = variant(one, 1)
                .getAsJsonObject("metrics")
                .getAsJsonObject("mean_wait_s")
                .getAsJsonArray("values");
        assertThat(values.get(0).getAsDouble()).isEqualTo(meanWait(run.json()));
        assertThat(values.get(2).getAsDouble())
                .isEqualTo(meanWait(third.json()))
                .isNotEqualTo(meanWait(run.json()));
        assertThat(Cli.ok("report", temp.resolve("run"), "--json").out()).contains("Sampled at");
        assertThat(Cli.run("run", folder, "--variant", "fifo").err())
                .contains("has no variant 'fifo'", "SchedulerType=sched/builtin");
        assertThat(folder.resolve("summary.json")).hasContent(one.out());
    }

    @Test
    void saysWhoGainsAndWhoLoses() {
        Cli call = sweep("--vary", "Jobs[user=user1].Nice=100000", "--replicas", 4);

        assertThat(call.out())
                .containsPattern("Loses .*user user1 \\(\\+")
                .containsPattern("Gains .*user user[2-5] \\(-");
        assertThat(folder.resolve("report.html")).content().contains("Who gains");
    }

    @Test
    void aChangeOfTimingAloneIsWithinNoise() {
        assertThat(sweep("--vary", "SchedulerParameters.bf_interval=30,31", "--replicas", 5)
                        .out())
                .contains("is within noise");
    }

    @Test
    void aChangeThatDoesNothingIsNamed() {
        Cli call = sweep(
                "--vary", "PriorityWeightAge=current,10000", "--vary", "Prolog=current,/site/prolog", "--replicas", 2);

        assertThat(call.err()).contains("is no different from", "--vary: warning: Prolog=/site/prolog is not modelled");
        assertThat(call.out()).contains("identical in every replica");
    }

    @Test
    void resumesWithoutRepeatingWhatIsDone() throws IOException {
        Cli whole = sweep("--vary", "Load=1,2", "--replicas", 3, "--json");
        // Each run has its jobs, and then its result.
        List<Path> results =
                MoreFiles.listFiles(folder.resolve("results")).stream().sorted().toList();
        String kept = Files.readString(results.get(1));
        Files.delete(results.get(3));
        Files.writeString(results.get(5), "{\"warnings\":[");
        Files.writeString(results.get(6), "not the jobs");

        Cli resumed = sweep("--vary", "Load=1,2", "--replicas", 3, "--json");

        assertThat(resumed.err()).contains("3 of 6 runs are already done");
        assertThat(resumed.out()).isEqualTo(whole.out());
        assertThat(results.get(1)).as("its CPU time would differ").hasContent(kept);
        assertThat(Cli.ok("sweep", folder, "--replicas", 4).err()).contains("6 of 8 runs are already done");
    }

    @Test
    void gainsVariantsAndAnswersNewQuestionsWithoutRunningTheOldOnesAgain() throws IOException {
        sweep("--vary", "PriorityWeightAge=10000,0", "--replicas", 2);
        Object[] more = {"--vary", "PriorityWeightAge=10000,5,0", "--vary", "Load=current,2", "--replicas", 3, "--json"
        };

        Cli grown = sweep(more);
        Cli asked = Cli.ok(
                "sweep",
                folder,
                "--metric",
                "p95_wait_s[cpus<=4,gpus=0]",
                "--focus",
                "[mem>1G,user=user1],qos=normal",
                "--json");

        assertThat(grown.err()).contains("4 of 18 runs are already done");
        assertThat(asked.err()).doesNotContain("runs");
        assertThat(asked.json().get("metric").getAsString()).isEqualTo("p95_wait_s[cpus<=4,gpus=0]");
        assertThat(variant(asked, 1).getAsJsonArray("focus"))
                .extracting(group -> group.getAsJsonObject().get("by").getAsString())
                .containsExactly("condition", "qos");
        folder = temp.resolve("afresh");
        assertThat(sweep(more).out()).isEqualTo(grown.out());
    }

    @Test
    void refusesToMixExperimentsOrToReplaceOtherFiles() throws IOException {
        sweep("--vary", "Load=1,2", "--replicas", 1);
        List<Cli> others = new ArrayList<>(List.of(
                sweep("--vary", "Load=1,3"),
                sweep("--vary", "Load=1,2", "--seed", 2),
                sweep("--vary", "Load=1,2", "--set", "KillWait=1")));
        Files.write(jobs, Files.readAllLines(jobs).subList(0, 50));
        others.add(sweep("--vary", "Load=1,2"));

        assertThat(others).allMatch(call -> call.exit() == 2 && call.err().contains("holds a different experiment"));
        Files.writeString(temp.resolve("sweep.json"), "{}");
        assertThat(Cli.run("sweep", MICRO, "--out", temp, "--force").err()).contains("is not a sweep");
        assertThat(temp.toFile().list()).containsExactlyInAnyOrder("jobs.events", "sweep", "sweep.json");
    }

    @Test
    void survivesVariantsThatFailInPlanningAndInRunning() throws IOException {
        Path experiment = Files.writeString(temp.resolve("experiment"), """
                Variant=today
                Variant=typo Frobnicate=1
                Variant=unknown SelectType=select/none
                Variant==2+<b>2</b> RemoveNodes=g1
                """);

        Cli call = sweep("--experiment", experiment, "--replicas", 2, "--json");

        assertThat(call.exit()).isEqualTo(2);
        assertThat(variant(call, 1).get("error").getAsString()).startsWith(experiment + ":2: ");
        assertThat(variant(call, 2).get("error").getAsString()).contains("select/none");
        assertThat(variant(call, 3).get("rejected").getAsDouble()).isPositive();
        assertThat(folder.resolve("variants.csv")).content().contains("'=2+<b>");
        assertThat(folder.resolve("report.html"))
                .content()
                .contains("Who loses work")
                .doesNotContain("<b>2");
    }

    @Test
    void submitRulesRewriteRefuseAndHold() throws IOException {
        Path experiment = Files.writeString(temp.resolve("experiment"), """
                Variant=today
                Variant=refuse Submit[user=user2].QOS=supporters Submit[qos=supporters,user=user2].Reject="Not today"
                Variant=hold Submit.HoldUntil=Friday
                """);
        long ofUser2 = Files.readAllLines(jobs).stream()
                .filter(line -> line.contains("user2"))
                .count();

        Cli call = sweep("--experiment", experiment, "--replicas", 1, "--json");

        assertThat(variant(call, 1).get("rejected").getAsLong()).isPositive().isEqualTo(ofUser2);
        assertThat(variant(call, 2).get("mean_submit_to_start_s").getAsDouble() - meanWait(variant(call, 2)))
                .isBetween(2.5 * 86_400, 4.5 * 86_400);
    }

    private void copySample(int format) throws IOException {
        Path fixture = Checkout.ROOT.resolve("cli/src/test/resources/sweep-format-" + format);
        try (Stream<Path> files = Files.walk(fixture)) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(fixture.relativize(file).toString()));
            }
        }
    }

    @Test
    void opensAFolderOfFormatTwo() throws IOException {
        copySample(2);

        Cli call = Cli.ok("sweep", folder, "--metric", "max_wait_s[time<60]", "--json");

        assertThat(call.err()).doesNotContain("runs");
        assertThat(variant(call, 1).get("lost_reason").getAsString()).isEqualTo("never started: PartitionTimeLimit");
        assertThat(variant(call, 0).getAsJsonObject("headline").get("mean").getAsDouble())
                .isCloseTo(35_990, within(10.0));
    }

    @Test
    void opensAFolderOfFormatOne() throws IOException {
        copySample(1);

        Cli call = Cli.ok("sweep", folder, "--json");

        assertThat(meanWait(variant(call, 0))).isEqualTo(1085.8583333333333);
        assertThat(variant(call, 1).get("verdict").getAsString()).isEqualTo("lower");
        assertThat(Cli.ok("sweep", folder).out()).contains("Run the sweep again");
        assertThat(meanWait(Cli.ok("run", folder, "--variant", 1, "--json").json()))
                .isPositive();
        assertThat(Cli.run("sweep", folder, "--replicas", 3).err())
                .contains("cannot be continued: slurmlab 0.0.0 began it");
        assertThat(Cli.ok("sweep", folder, "--json").out()).isEqualTo(call.out());
        Files.delete(folder.resolve("results/1-1.json"));
        Cli unfinished = Cli.ok("sweep", folder, "--json");
        assertThat(unfinished.err()).contains("left this sweep unfinished");
        assertThat(unfinished.json().get("replicas").getAsInt()).isEqualTo(1);
        Path manifest = folder.resolve("sweep.json");
        Files.writeString(manifest, Files.readString(manifest).replace("\"format\": 1", "\"format\": 99"));
        assertThat(Cli.run("sweep", folder).err()).contains("has format 99", "use a newer slurmlab");
    }
}
