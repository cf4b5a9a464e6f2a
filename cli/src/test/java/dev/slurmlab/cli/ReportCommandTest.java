package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.store.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportCommandTest {
    @TempDir
    static Path folder;

    private static Path site;
    private static Path backfill;
    private static Path fifo;

    @BeforeAll
    static void storeRuns() throws IOException {
        site = TinySite.write(folder);
        backfill = folder.resolve("backfill");
        fifo = folder.resolve("fifo");
        Cli.ok("run", site, "--out", backfill);
        Cli.ok("run", site, "--out", fifo, "--set", "SchedulerType=sched/builtin");
    }

    @Test
    void aReportRepeatsTheFiguresOfTheRun() {
        JsonObject report = json("report", backfill, "--json");
        JsonObject run = json("run", site, "--json");

        for (String key : List.of("jobs", "rejected", "mean_wait_s", "utilization", "mean_queue_length", "by_user")) {
            assertThat(report.get(key)).as(key).isEqualTo(run.get(key));
        }
    }

    @Test
    void gpusOnAFullNodeAreStrandedOnlyWhileAJobWaitsForThem() throws IOException {
        Path jobs = Files.writeString(
                folder.resolve("gpu.events"),
                Files.readString(site.resolve("workload.events"))
                        + "-dt 600 -e submit_batch_job | --uid=bob -t 60 --gres=gpu:1 -sim-walltime 600 job.sh\n");
        Cli.ok("run", site, "--workload", jobs, "--out", folder.resolve("gpu"));

        assertThat(json("report", backfill, "--json")
                        .get("stranded_gpu_seconds")
                        .getAsDouble())
                .isZero();
        assertThat(json("report", folder.resolve("gpu"), "--json")
                        .get("stranded_gpu_seconds")
                        .getAsDouble())
                .isCloseTo(7200 - 600, within(100.0));
    }

    @Test
    void accountsAreFollowedOverTime() {
        Cli.ok("run", Checkout.ROOT.resolve("examples/micro"), "--out", folder.resolve("micro"));
        List<JsonElement> accounts = json(
                        "report",
                        folder.resolve("micro"),
                        "--json",
                        "--no-replay",
                        "--out",
                        folder.resolve("micro.html"))
                .getAsJsonObject("account_timeline")
                .getAsJsonArray("accounts")
                .asList();

        assertThat(accounts.stream()
                        .mapToDouble(one -> one.getAsJsonObject()
                                .getAsJsonArray("delivered_share")
                                .get(10)
                                .getAsDouble())
                        .sum())
                .isCloseTo(1, within(1e-9));
        assertThat(folder.resolve("micro.html"))
                .content()
                .contains("Mean wait by account", "Delivered share by account");
        assertThat(Cli.ok("report", folder.resolve("micro"), "--table", "accounts")
                        .out())
                .hasLineCount(1 + 2 * 50);
    }

    @Test
    void backfillIsSampledByReplayUnlessItsCyclesAreStored() {
        Path exhaustive = folder.resolve("exhaustive");
        Cli.ok("run", site, "--out", exhaustive, "--exhaustive");
        JsonObject sampled = json("report", backfill, "--json").getAsJsonObject("backfill");
        JsonObject stored = json("report", exhaustive, "--json").getAsJsonObject("backfill");

        assertThat(sampled.get("source").getAsString()).startsWith("Sampled");
        assertThat(stored.get("source").getAsString()).startsWith("Every cycle");
        assertThat(sampled.get("cycles").getAsInt())
                .isBetween(1, stored.get("cycles").getAsInt());
        assertThat(Cli.ok("report", backfill, "--json", "--no-replay").out()).contains("turned off");
    }

    @Test
    void compareFindsTheJobThatBackfillHelped() {
        JsonObject starts = json("compare", backfill, fifo, "--json")
                .getAsJsonArray("start_differences")
                .get(0)
                .getAsJsonObject();

        assertThat(starts.get("paired").getAsInt()).isEqualTo(3);
        assertThat(starts.get("p50_s").getAsDouble()).isCloseTo(0, within(10.0));
        assertThat(starts.get("max_s").getAsDouble()).isCloseTo(7170, within(100.0));
        assertThat(Cli.ok("compare", backfill, fifo).out()).contains("Mean wait", "Greatest");
        assertThat(Cli.ok("compare", backfill, backfill, "--table", "jobs")
                        .out()
                        .lines()
                        .skip(1))
                .hasSize(3)
                .allMatch(row -> row.endsWith(",0"));
    }

    @Test
    void csvHoldsNoFormula() {
        assertThat(Cli.ok("report", backfill, "--csv", "--table", "jobs").out()).contains("3,'=1+1");
        assertThat(Cli.ok("report", backfill, "--csv").out()).contains("backfill,user,bob,1,0,");
        assertThat(Cli.ok("report", backfill, "--table", "timeline").out()).startsWith("run,time,seconds,cpus_in_use");
    }

    @Test
    void aHistoryWithoutAConfigurationHasAPage() throws IOException {
        Path history = folder.resolve("history");
        try (RunStore.Writer store = RunStore.create(history, false)) {
            store.markImported();
            store.recorded(JobRecord.builder(1)
                    .submit(10)
                    .start(20)
                    .end(90)
                    .nodeList("n[1-")
                    .state(JobState.FAILED)
                    .build());
            store.commit();
        }
        Cli.ok("report", history);

        assertThat(Files.readAllLines(history.resolve("report.html")).stream().filter(line -> line.startsWith("<p")))
                .anyMatch(line -> line.contains("size of the machine is unknown"))
                .anyMatch(line -> line.contains("lacks a readable NodeList for 1 started job"));
    }

    @Test
    void mistakesAreRefused() {
        assertThat(Cli.run("report", folder.resolve("absent")).exit()).isEqualTo(2);
        assertThat(Cli.run("report", backfill, "--json", "--csv").exit()).isEqualTo(2);
        assertThat(Cli.run("report", backfill, "--out", backfill.resolve("run.db"))
                        .exit())
                .isEqualTo(2);
        assertThat(Cli.run("compare", backfill).exit()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"report", "compare"})
    void aBrowserDrawsEveryChartAndNamesStayText(String command) throws IOException, InterruptedException {
        Path page = folder.resolve(command + ".html");
        if (command.equals("report")) {
            Cli.ok(command, backfill, "--out", page);
        } else {
            Cli.ok(command, backfill, fifo, "--out", page);
        }

        Chromium.Rendered rendered = Chromium.render(page, folder);

        long charts = count(rendered, "<figure>");
        assertThat(charts).isGreaterThan(6);
        assertThat(rendered.console()).isEmpty();
        assertThat(count(rendered, "<body data-drawn=\"" + charts + "\"")).isEqualTo(1);
        assertThat(count(rendered, "<canvas ")).isGreaterThanOrEqualTo(charts);
        assertThat(count(rendered, "<td>&lt;b&gt;eve</td>")).isPositive();
        assertThat(count(rendered, "<b>")).isZero();
    }

    private static long count(Chromium.Rendered page, String text) {
        return Pattern.compile(Pattern.quote(text))
                .matcher(page.dom())
                .results()
                .count();
    }

    private static JsonObject json(Object... args) {
        return JsonParser.parseString(Cli.ok(args).out()).getAsJsonObject();
    }
}
