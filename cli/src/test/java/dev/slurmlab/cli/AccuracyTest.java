package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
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
                .mapToDouble(repeat -> FidelityTest.meanWait(repeat.real()))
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
        Path run = Cli.shared("data/ub-micro-v1/real_slurm_run");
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
    void cirrusIsReplayedDespiteItsEightColumns() {
        JsonObject result = json(
                "validate",
                Cli.shared("data/site-configs/epcc-cirrus"),
                "--history",
                Cli.shared("data/sacct-exports/cirrus-2024q1/sacct-subset.csv"),
                "--seeds",
                1,
                "--json");

        assertThat(figure(result, "mean_wait_s", "real")).isBetween(3069.0, 3071.0);
        assertThat(figure(result, "started", "error")).isBetween(-0.02, 0.02);
        assertThat(result.get("causes").toString()).contains("cold_start", "missing_columns");
    }
}
