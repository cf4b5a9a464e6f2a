package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.io.MoreFiles;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** examples/site, which the script of {@code init} exported from real Slurm in mid-flight. */
class ExportedSiteTest {
    private static final Path SITE = Checkout.ROOT.resolve("examples/site");

    /** What Slurm did when it was given the same submissions twice more. */
    private static final Path REPEATS = Checkout.ROOT.resolve("cli/src/test/exports/site-repeats");

    @TempDir
    Path out;

    /** The export itself, and its files with the jobs of each repeat. */
    private List<JsonObject> validations() throws IOException {
        List<JsonObject> all =
                new ArrayList<>(List.of(Cli.ok("validate", SITE, "--json").json()));
        for (String repeat : List.of("2", "3")) {
            Path copy = Files.createDirectory(out.resolve(repeat));
            for (Path file : MoreFiles.listFiles(SITE)) {
                if (!file.endsWith("workload.sacct")) {
                    Files.copy(file, copy.resolve(file.getFileName()));
                }
            }
            Files.copy(REPEATS.resolve(repeat + ".sacct.gz"), copy.resolve("workload.sacct.gz"));
            all.add(Cli.ok("validate", copy, "--json").json());
        }
        return all;
    }

    private static double figure(JsonObject validation, String key, String side) {
        return validation.getAsJsonObject(key).get(side).getAsDouble();
    }

    @Test
    void theReplayIsAsCloseToTheHistoryAsSlurmsOwnRepeats() throws IOException {
        List<JsonObject> validations = validations();
        JsonObject own = validations.get(0);
        // Five seeds are too few to place a percentile or the queue's length.
        JsonObject many = Cli.ok("validate", SITE, "--seeds", 20, "--json").json();

        for (String key : List.of("mean_wait_s", "utilization", "started", "p90_wait_s")) {
            double real = figure(own, key, "real");
            double repeats = validations.stream()
                    .mapToDouble(other -> Math.abs(figure(other, key, "real") - real))
                    .max()
                    .orElseThrow();
            JsonObject replay = key.equals("p90_wait_s") ? many : own;
            assertThat(figure(replay, key, "simulated")).as(key).isCloseTo(real, within(repeats));
        }
        // It lacks the work of the jobs that were still waiting at the export, as docs/accuracy.md says.
        assertThat(figure(many, "mean_queue_length", "error")).isBetween(-0.13, -0.08);
    }

    @Test
    void runGivesValidatesFiguresWithoutAWarning() {
        Cli validation = Cli.ok("validate", SITE, "--seeds", 1, "--json");
        Cli run = Cli.ok("run", SITE, "--json");

        assertThat(validation.err() + run.err()).isEmpty();
        assertThat(run.json().get("jobs")).isEqualTo(validation.json().get("jobs"));
        assertThat(run.json().get("rejected").getAsInt()).isZero();
        for (String key : List.of("mean_wait_s", "p95_wait_s", "utilization", "mean_queue_length", "started")) {
            assertThat(run.json().get(key).getAsDouble())
                    .as(key)
                    .isEqualTo(figure(validation.json(), key, "simulated"));
        }
    }

    private String schedule(String name, Object... options) {
        Cli.ok(Stream.concat(Stream.of("run", SITE, "--out", out.resolve(name)), Stream.of(options))
                .toArray());
        return Cli.ok("sacct", "--run", out.resolve(name), "-XDP", "-o", "JobID,JobIDRaw,Start,End,State,NodeList")
                .out();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PriorityWeightAge=2000",
                "QOS.normal.MaxSubmitJobsPerUser=12",
                "NodeName.c[09-10].State=DOWN",
                "SlurmVersion=26.05"
            })
    void shortcutsLeaveTheScheduleAsItIs(String change) {
        for (int seed = 1; seed <= 3; seed++) {
            assertThat(schedule("fast" + seed, "--set", change, "--seed", seed))
                    .isEqualTo(schedule("full" + seed, "--set", change, "--seed", seed, "--exhaustive"));
        }
    }

    @Test
    void aStoredRunIsReproducedAndAnswersQuestions() {
        schedule("run");
        Cli queue = Cli.ok("squeue", "--run", out.resolve("run"), "--at", "10:30", "-h", "-t", "PD", "-o", "%i");
        String waiting =
                queue.out().lines().filter(id -> id.matches("\\d+")).findFirst().orElseThrow();

        assertThat(queue.err()).isEmpty();
        assertThat(Cli.ok("explain", "--run", out.resolve("run"), waiting).err())
                .isEmpty();
        assertThat(Cli.ok(
                                "predict",
                                "--run",
                                out.resolve("run"),
                                "--at",
                                "10:30",
                                "--draws",
                                3,
                                "-u",
                                "user1",
                                "--",
                                "-n",
                                4,
                                "-t",
                                10)
                        .err())
                .isEmpty();
    }

    @Test
    void anImportCountsWhatValidateCountsAndFeedsPredictAndAdvise() {
        Cli.ok("import", SITE.resolve("workload.sacct"), "--config", SITE, "--out", out);
        JsonObject report = Cli.ok("report", out, "--json").json();
        JsonObject validation = Cli.ok("validate", SITE, "--seeds", 1, "--json").json();

        for (String key : List.of("mean_wait_s", "utilization", "started")) {
            assertThat(report.get(key).getAsDouble()).as(key).isEqualTo(figure(validation, key, "real"));
        }
        assertThat(Cli.ok(
                                "predict", "--run", out, "--at", "10:30", "--draws", 3, "-u", "user1", "--", "-n", 4,
                                "-t", 10)
                        .err())
                .isEmpty();
        assertThat(Cli.ok("advise", "--run", out, "--seeds", 1).err()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"events", "csv"})
    void convertingLosesNothingOfAJob(String form) {
        Path converted = out.resolve("jobs." + form);
        Cli.ok("convert", SITE.resolve("workload.sacct"), converted, "--lossy");

        assertThat(jobs(converted))
                .isEqualTo(jobs(SITE.resolve("workload.sacct")))
                .anyMatch(job -> job.contains("-sim-requeued"));
    }

    private static List<String> jobs(Path file) {
        return Cli.ok("convert", file)
                .out()
                .lines()
                .filter(line -> !line.startsWith("# window"))
                .toList();
    }
}
