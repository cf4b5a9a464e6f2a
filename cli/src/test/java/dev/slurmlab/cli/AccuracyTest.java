package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.workload.Workloads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The figures of docs/accuracy.md that come from whole workloads. */
class AccuracyTest {
    static Stream<Recording> chaotic() throws IOException {
        return Recording.all().filter(Recording::isChaotic);
    }

    private static JsonObject json(Object... words) {
        return JsonParser.parseString(Cli.ok(words).out()).getAsJsonObject();
    }

    private static double figure(JsonObject validation, String name, String side) {
        return validation.getAsJsonObject(name).get(side).getAsDouble();
    }

    @ParameterizedTest
    @MethodSource("chaotic")
    void aRecordingReplayedFromItsExportWaitsAsLongAsInSlurm(Recording recording) {
        DoubleSummaryStatistics real = recording.withRepeats().stream()
                .mapToDouble(repeat -> Recording.meanWait(repeat.real()))
                .summaryStatistics();
        String release = recording.toString().endsWith("26.05") ? "26.05" : "22.05";
        for (Recording repeat : recording.withRepeats()) {
            JsonObject result = json(
                    "validate",
                    repeat.folder().getParent(),
                    "--history",
                    repeat.folder().resolve("jobs.psv"),
                    "--set",
                    "SlurmVersion=" + release,
                    "--json");

            assertThat(figure(result, "mean_wait_s", "simulated"))
                    .as("mean wait of %s", repeat)
                    .isBetween(0.85 * real.getMin(), 1.15 * real.getMax());
            assertThat(figure(result, "started", "simulated")).isEqualTo(figure(result, "started", "real"));
        }
    }

    @Test
    void theRealRunOfTheUbMicroCluster() {
        Path run = Checkout.shared("data/ub-micro-v1/real_slurm_run");
        List<JsonObject> seeds = IntStream.rangeClosed(1, 10)
                .mapToObj(seed -> json(
                        "run",
                        run,
                        "--workload",
                        run.resolve("jobs500org.events"),
                        "--set",
                        "SlurmVersion=20.02",
                        "--seed",
                        seed,
                        "--json"))
                .toList();
        ToDoubleFunction<String> mean = key -> seeds.stream()
                .mapToDouble(seed -> seed.get(key).getAsDouble())
                .average()
                .orElseThrow();

        assertThat(mean.applyAsDouble("mean_wait_s") / 12_301).isBetween(0.92, 1.08);
        assertThat(mean.applyAsDouble("makespan_s") / 51_464).isBetween(0.97, 1.03);
    }

    @Test
    void fromItsOwnStatesTheUbRunFollowsClassicFairShare() {
        Path run = Checkout.shared("data/ub-micro-v1/real_slurm_run");
        ReadOptions options = ReadOptions.of(ZoneOffset.UTC, Warnings.IGNORE);
        Map<Long, Submission> real = submissions(Workloads.read(run.resolve("slurm_acct.out"), options)).stream()
                .collect(Collectors.toMap(Submission::label, job -> job));
        // The export has the real starts, and only the events have the constraints.
        List<Submission> jobs = submissions(Workloads.read(run.resolve("jobs500org.events"), options)).stream()
                .map(job -> job.toBuilder()
                        .time(real.get(job.label()).time())
                        .recorded(real.get(job.label()).recorded())
                        .build())
                .toList();

        assertThat(startsReproduced(run, jobs, "17.11")).isGreaterThan(240);
        assertThat(startsReproduced(run, jobs, "20.02")).isLessThan(200);
    }

    private static List<Submission> submissions(Workload workload) {
        try (Stream<WorkloadEvent> events = workload.events()) {
            return events.map(Submission.class::cast).toList();
        }
    }

    /** Starts warm every ten minutes, and counts the real starts of the next ten that come within two cycles. */
    private static long startsReproduced(Path run, List<Submission> jobs, String release) {
        long origin = 1_613_082_979;
        Site site = SlurmFiles.of(run)
                .warnings(Warnings.IGNORE)
                .set(List.of("SlurmVersion=" + release, "TimeStart=" + (origin - 7), "SecondsBeforeFirstJob=7"))
                .site();
        long reproduced = 0;
        for (long from = 1200; from < 42_000; from += 600) {
            Settings settings = site.settings()
                    .with("WarmStart", Long.toString(origin + from))
                    .with("TimeStop", Long.toString(origin + from + 700));
            Map<Long, Long> starts = starts(site.toBuilder().settings(settings).build(), jobs);
            for (Submission job : jobs) {
                long start = job.recorded().orElseThrow().start();
                boolean agrees = Math.abs(starts.getOrDefault(job.label(), Times.UNKNOWN) - origin - start) <= 65;
                reproduced += agrees && from <= start && start < from + 600 ? 1 : 0;
            }
        }
        return reproduced;
    }

    private static Map<Long, Long> starts(Site site, List<Submission> jobs) {
        Map<Long, Long> starts = new HashMap<>();
        Schedules.of(Simulation.of(site, Workload.of(jobs)).warnings(Warnings.IGNORE))
                .forEach(job -> starts.put(job.label(), job.start()));
        return starts;
    }

    @Test
    void cirrusIsReplayedDespiteItsEightColumns() {
        JsonObject result = json(
                "validate",
                Checkout.shared("data/site-configs/epcc-cirrus"),
                "--history",
                Checkout.shared("data/sacct-exports/cirrus-2024q1/sacct-subset.csv"),
                "--seeds",
                1,
                "--json");

        assertThat(figure(result, "mean_wait_s", "real")).isBetween(2926.0, 2928.0);
        assertThat(figure(result, "started", "error")).isBetween(-0.02, 0.02);
        assertThat(result.get("causes").toString()).contains("missing_columns");
    }
}
