package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Small sites, in cli/src/test/resources/replay, on which a replay with no options must give what really happened. */
class ReplayCasesTest {
    private static final Path CASES = Checkout.ROOT.resolve("cli/src/test/resources/replay");

    @TempDir
    Path out;

    private static Cli run(String name, Object... more) {
        return Cli.ok(Stream.concat(Stream.of("run", CASES.resolve(name)), Stream.of(more))
                .toArray());
    }

    private List<String> sacct(String fields) {
        return Cli.ok("sacct", "--run", out, "-XDnP", "-o", fields)
                .out()
                .lines()
                .toList();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            accounts-beside-unread,       2,  2,  1801,
            cancelled-pending-runs,       3,  2,  300,
            cold-start,                   2,  2,  32200, 1.0
            default-partition-guess,      1,  1,  0,     0.5
            drained-at-export,            2,  2,  0,     1.0
            gpus-per-node-spread,         1,  1,  0,     1.0
            group-not-primary,            3,  3,  1197,  0.75
            ran-but-rejected,             10, 10, 0,     0.909
            reservation-replayed-outside, 1,  1,  0,     1.0
            runaway-row,                  2,  2,  0,     1.0
            still-waiting,                4,  2,  1795,  1.0
            usage-from-the-end,           3,  3,  4790,  1.0
            version-ignores-files,        2,  2,  1801,  1.0
            """)
    void runReportAndSweepGiveTheRealFigures(String name, int jobs, int started, double wait, Double cpus) {
        JsonObject run = run(name, "--json", "--out", out.resolve("run")).json();
        JsonObject report = Cli.ok("report", out.resolve("run"), "--json").json();
        JsonObject sweep = Cli.ok(
                        "sweep", CASES.resolve(name), "--replicas", 1, "--out", out.resolve("sweep"), "--json")
                .json()
                .getAsJsonArray("variants")
                .get(0)
                .getAsJsonObject();

        assertThat(run.get("jobs").getAsInt()).isEqualTo(jobs);
        assertThat(run.get("started").getAsInt()).isEqualTo(started);
        assertThat(run.get("mean_wait_s").getAsDouble()).isCloseTo(wait, within(3.0));
        if (cpus != null) {
            assertThat(run.get("utilization").getAsDouble()).isCloseTo(cpus, within(0.002));
        }
        for (String key : List.of("from", "until", "jobs", "started", "mean_wait_s", "utilization")) {
            assertThat(List.of(report.get(key), sweep.get(key))).as(key).containsOnly(run.get(key));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"cancelled-pending-runs", "cold-start", "ran-but-rejected", "still-waiting", "usage-from-the-end"
            })
    void validateJudgesWhatRunRuns(String name) {
        JsonObject run = run(name, "--json").json();
        JsonObject validation =
                Cli.ok("validate", CASES.resolve(name), "--seeds", 1, "--json").json();

        for (String key : List.of("mean_wait_s", "utilization", "started")) {
            JsonObject figure = validation.getAsJsonObject(key);
            assertThat(figure.get("simulated")).as(key).isEqualTo(run.get(key));
            assertThat(figure.get("simulated").getAsDouble())
                    .as(key)
                    .isCloseTo(figure.get("real").getAsDouble(), within(key.endsWith("_s") ? 3 : 0.002));
        }
    }

    @Test
    void fairShareNeedsAccountingThatSomethingAsksFor() {
        assertThat(run("accounting-unset", "--out", out).err()).contains("PriorityWeightFairshare has no effect");
        assertThat(sacct("Start")).hasSize(3).isSorted();
    }

    @Test
    void givenAccountsRemoveNobody() {
        assertThat(run("accounts-add-replaces", "--accounts", CASES.resolve("accounts-add-replaces/more.txt"))
                        .out())
                .contains("1 started");
    }

    @Test
    void aJobThatNeverRanIsCountedApart() {
        assertThat(run("cancelled-pending-runs", "--json").json().get("left").getAsInt())
                .isEqualTo(1);
        assertThat(run("still-waiting").out()).doesNotContain("TIMEOUT");
    }

    @Test
    void aDependencyFollowsTheJobThatItNames() {
        run("dependency-as-begin", "--events", CASES.resolve("dependency-as-begin/maintenance.events"), "--out", out);

        assertThat(sacct("Start").get(1)).isGreaterThanOrEqualTo(sacct("End").get(0));
    }

    @Test
    void aHistoryKeepsItsDates() {
        JsonObject run = run(
                        "time-start-moves-history",
                        "--events",
                        CASES.resolve("time-start-moves-history/outage.events"),
                        "--json")
                .json();

        assertThat(run.get("mean_wait_s").getAsDouble()).isCloseTo(6600, within(3.0));
    }

    @Test
    void aWarmStartIsLeftOutOfEveryCount() {
        String start = "2025-03-03T08:05";
        JsonObject run = run("warm-up-counted", "--from", start, "--out", out.resolve("run"), "--json")
                .json();
        JsonObject report = Cli.ok("report", out.resolve("run"), "--json").json();
        JsonObject sweep = Cli.ok(
                        "sweep",
                        CASES.resolve("warm-up-counted"),
                        "--set",
                        "WarmStart=" + start,
                        "--replicas",
                        1,
                        "--out",
                        out.resolve("sweep"),
                        "--json")
                .json()
                .getAsJsonArray("variants")
                .get(0)
                .getAsJsonObject();

        for (JsonObject figures : List.of(run, report, sweep)) {
            assertThat(figures.get("jobs").getAsInt()).isEqualTo(2);
            assertThat(figures.get("mean_wait_s").getAsDouble()).isCloseTo(32_200, within(3.0));
            assertThat(figures.get("utilization").getAsDouble()).isCloseTo(1, within(0.001));
        }
    }

    private Cli importCase(String name) {
        return Cli.ok("import", CASES.resolve(name + "/workload.sacct"), "--config", CASES.resolve(name), "--out", out);
    }

    @Test
    void anImportKnowsTheOutages() {
        importCase("outage-counted-idle");

        assertThat(Cli.ok("sreport", "--run", out, "-nP", "-t", "hours", "cluster", "utilization")
                        .out())
                .isEqualTo("lab|16|16|0|0|0|32\n");
    }

    @Test
    void aRunawayIsNamedAndBoundedButShownAsExported() {
        assertThat(List.of(run("runaway-row").err(), importCase("runaway-row").err()))
                .allMatch(err -> err.contains("job 1 is a runaway record"));
        JsonObject report = Cli.ok("report", out, "--json").json();

        assertThat(report.get("cpu_seconds").getAsLong()).isEqualTo(691_200);
        assertThat(report.get("utilization").getAsDouble()).isEqualTo(1);
        assertThat(sacct("JobID,State,End")).contains("1|RUNNING|Unknown");
    }
}
