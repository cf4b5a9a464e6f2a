package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.base.Splitter;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command on each study's page, and holds the page's claims to the result. If one fails, rewrite both. */
class StudiesTest {
    @TempDir
    Path temp;

    private final Map<String, JsonObject> variants = new LinkedHashMap<>();

    /** Returns the warnings. */
    private String runPage(String study) throws IOException {
        String command = Files.readAllLines(Checkout.ROOT.resolve("examples/" + study + "/README.md")).stream()
                .filter(line -> line.startsWith("./slurmlab sweep"))
                .findFirst()
                .orElseThrow();
        Stream<Object> words = Splitter.on(' ')
                .splitToStream(command.replaceFirst("--out \\S+", "--json").replace("\\", ""))
                .skip(1)
                .map(word -> word.startsWith("examples/") ? Checkout.ROOT.resolve(word) : word);
        Cli call = Cli.ok(Stream.concat(words, Stream.of("--out", temp)).toArray());
        for (JsonElement variant :
                JsonParser.parseString(call.out()).getAsJsonObject().getAsJsonArray("variants")) {
            variants.put(
                    variant.getAsJsonObject().get("name").getAsString().replaceFirst(".*=", ""),
                    variant.getAsJsonObject());
        }
        assertThat(call.err()).doesNotContain("has no effect", "matches no job");
        assertThat(variants.keySet()).allMatch(name -> mean(name, "started") == mean(name, "jobs"));
        return call.err();
    }

    private double mean(String variant, String metric) {
        return variants.get(variant).get(metric).getAsDouble();
    }

    private double waitRatio(String variant, String baseline) {
        return mean(variant, "mean_wait_s") / mean(baseline, "mean_wait_s");
    }

    @Test
    void blocksDelayLargeJobsAndSegmentsGiveMostOfThatBack() throws IOException {
        runPage("gpu-blocks");

        assertThat(waitRatio("rack", "flat")).isBetween(0.8, 0.92);
        assertThat(inFocus("rack", "mean_wait_s") / inFocus("flat", "mean_wait_s"))
                .isBetween(1.4, 1.6);
        assertThat(inFocus("rack-segments", "mean_wait_s") / inFocus("flat", "mean_wait_s"))
                .isBetween(1.05, 1.25);
        assertThat(mean("rack", "fragmented_gpu_seconds") / mean("rack", "gpu_seconds"))
                .isBetween(0.013, 0.017);
        assertThat(mean("half-rack", "fragmented_gpu_seconds") / mean("rack", "fragmented_gpu_seconds"))
                .isBetween(0.85, 1.15);
        assertThat(mean("rack-segments", "fragmented_gpu_seconds") / mean("rack", "fragmented_gpu_seconds"))
                .isBetween(0.2, 0.4);
    }

    /** The names among the gains or the losses, the largest change first. */
    private List<String> groups(String variant, String side, String kind) {
        return variants.get(variant).getAsJsonArray(side).asList().stream()
                .map(JsonElement::getAsJsonObject)
                .filter(group -> group.get("by").getAsString().equals(kind))
                .map(group -> group.get("name").getAsString())
                .toList();
    }

    private double inFocus(String variant, String metric) {
        return variants.get(variant)
                .getAsJsonArray("focus")
                .get(0)
                .getAsJsonObject()
                .getAsJsonObject(metric)
                .get("mean")
                .getAsDouble();
    }

    @Test
    void tutorial() throws IOException {
        runPage("tutorial");

        assertThat(variants.get("3").get("verdict").getAsString()).isEqualTo("higher");
        assertThat(waitRatio("3", "20")).isGreaterThan(3);
        assertThat(groups("3", "loses", "user")).startsWith("user1");
        assertThat(groups("3", "loses", "size")).startsWith("1 CPU");
        assertThat(groups("3", "loses", "user")).hasSize(5);
        assertThat(variants.get("3").getAsJsonArray("gains")).isEmpty();
        assertThat(mean("20", "utilization") - mean("3", "utilization")).isCloseTo(0.06, within(0.015));
        assertThat(mean("3", "makespan_s") / mean("20", "makespan_s")).isBetween(1.01, 1.05);
    }

    @Test
    void nodeSharing() throws IOException {
        runPage("node-sharing");

        assertThat(waitRatio("whole-linear", "whole-cons_tres")).isBetween(0.9, 1.1);
        assertThat(mean("whole-linear", "utilization")).isCloseTo(mean("whole-cons_tres", "utilization"), within(0.01));
        assertThat(waitRatio("small-cons_tres", "small-linear")).isBetween(0.05, 0.15);
        assertThat(groups("small-cons_tres", "loses", "user")).isEmpty();
        assertThat(mean("small-linear", "utilization") - mean("small-cons_tres", "utilization"))
                .isGreaterThan(0.2);
    }

    @Test
    void theUniversityAtBuffalosCluster() {
        JsonObject linear = Cli.ok(
                        "sweep",
                        Checkout.shared("data/ub-hpc/etc"),
                        "--workload",
                        Checkout.shared("data/ub-hpc/job_traces/workload_5k.events"),
                        "--experiment",
                        Checkout.ROOT.resolve("examples/node-sharing/ub-hpc.conf"),
                        "--replicas",
                        2,
                        "--out",
                        temp,
                        "--json")
                .json()
                .getAsJsonArray("variants")
                .get(2)
                .getAsJsonObject();

        assertThat(linear.get("lost_jobs").getAsDouble()).isZero();
        assertThat(linear.getAsJsonObject("headline")
                        .getAsJsonObject("change")
                        .get("relative")
                        .getAsDouble())
                .isBetween(0.46, 0.51);
    }

    @Test
    void polling() throws IOException {
        String warnings = runPage("polling");

        assertThat(List.of("sacct-100", "squeue-2")).allMatch(variant -> waitRatio(variant, "none") == 1);
        assertThat(List.of("scontrol-100", "squeue-20", "squeue-30-open"))
                .allSatisfy(variant -> assertThat(waitRatio(variant, "none")).isBetween(0.5, 2.0));
        assertThat(waitRatio("squeue-30", "none")).isGreaterThan(10);
        assertThat(mean("sacct-100", "database_load")).isCloseTo(0.34, within(1e-9));
        assertThat(mean("squeue-30", "controller_load")).isCloseTo(1.11, within(1e-9));
        assertThat(warnings).contains("only 80 jobs", "only 60 jobs", "max_rpc_cnt stops backfill");

        // The depth is named only where the queue outgrows it.
        Path burst = Files.writeString(
                temp.resolve("burst.events"),
                "-dt 0 -e submit_batch_job | -sim-walltime 60 --uid=user1 -t 2 -N 64 --exclusive pseudo.job\n"
                        .repeat(100));
        assertThat(Cli.ok(
                                "run",
                                Checkout.ROOT.resolve("examples/polling"),
                                "--workload",
                                burst,
                                "--set",
                                "ScontrolRate=100",
                                "--out",
                                temp.resolve("burst"))
                        .err())
                .contains("only 73 jobs");
    }

    @Test
    void userHabits() throws IOException {
        runPage("user-habits");
        double before = inFocus("no-limit", "mean_submit_to_start_s");
        ToDoubleFunction<String> timesLess = variant -> before / inFocus(variant, "mean_submit_to_start_s");

        assertThat(before / 3600).isBetween(3.0, 4.5);
        assertThat(timesLess.applyAsDouble("accurate-limit")).isBetween(3.5, 6.5);
        assertThat(List.of("quiet-account", "short-qos", "all-three"))
                .allSatisfy(
                        variant -> assertThat(timesLess.applyAsDouble(variant)).isBetween(6.5, 11.0));
        assertThat(List.of("accurate-limit", "quiet-account", "short-qos", "all-three"))
                .allSatisfy(variant -> {
                    assertThat(groups(variant, "loses", "user")).isEmpty();
                    assertThat(waitRatio(variant, "no-limit")).isBetween(0.84, 0.93);
                });
        assertThat(List.of("weekend", "sunday")).allSatisfy(variant -> {
            assertThat(inFocus(variant, "mean_submit_to_start_s")).isGreaterThan(2 * 86_400);
            assertThat(inFocus(variant, "mean_wait_s")).isGreaterThan(inFocus("no-limit", "mean_wait_s"));
        });
    }

    @Test
    void aSearchCutsTheWaitsOfSmallAndGpuJobsWithinItsBound() throws IOException {
        JsonObject answer = new JsonObject();
        for (String command : Files.readAllLines(Checkout.ROOT.resolve("examples/best-settings/README.md"))) {
            if (command.startsWith("./slurmlab")) {
                boolean searches = command.contains("optimize");
                Cli call = Cli.ok(Splitter.on(' ')
                        .splitToStream(command.replace("'", "") + (searches ? " --json" : ""))
                        .skip(1)
                        .<Object>map(word -> word.startsWith("examples/")
                                ? Checkout.ROOT.resolve(word)
                                : word.matches("jobs.events|search") ? temp.resolve(word) : word)
                        .toArray());
                answer = searches ? call.json() : answer;
            }
        }
        assertThat(answer.get("changes").toString()).contains("bf_max_job_user=100", "bf_window=360");
        assertThat(answer.getAsJsonArray("changes")).hasSize(2);
        BiFunction<JsonObject, Integer, Double> change = (best, place) -> (place < 2
                        ? best.getAsJsonArray("goals").get(place)
                        : best.getAsJsonArray("constraints").get(0))
                .getAsJsonObject()
                .get("relative")
                .getAsDouble();
        JsonObject best = answer.getAsJsonObject("best");
        assertThat(change.apply(best, 0)).isBetween(-0.4, -0.3);
        assertThat(change.apply(best, 1)).isBetween(-0.35, -0.25);
        assertThat(change.apply(best, 2)).isBetween(0.0, 0.1);
    }

    @Test
    void anHoursSuspendTimeGetsMostOfTheSaving() throws IOException {
        runPage("energy");
        assertThat(mean("after-an-hour", "energy_kwh") / mean("always-on", "energy_kwh"))
                .isBetween(0.79, 0.81);
        assertThat(mean("after-a-minute", "energy_kwh") / mean("always-on", "energy_kwh"))
                .isBetween(0.74, 0.76);
        assertThat(mean("after-an-hour", "mean_wait_s") - mean("always-on", "mean_wait_s"))
                .isBetween(50.0, 90.0);
        assertThat(mean("clean-hours", "co2_kg") / mean("after-10-minutes", "co2_kg"))
                .isBetween(0.87, 0.89);
    }

    @Test
    void cpuNodesAreTheBetterBuyUntilGpuJobsGrow() throws IOException {
        runPage("what-to-buy");
        assertThat(mean("4-gpu-nodes", "hardware_price"))
                .isEqualTo(mean("40-cpu-nodes", "hardware_price"))
                .isEqualTo(1_520_000);
        assertThat(waitRatio("40-cpu-nodes", "today")).isBetween(0.1, 0.2);
        assertThat(waitRatio("4-gpu-nodes", "today")).isBetween(0.82, 0.92);
        assertThat(mean("gpu-x1.5", "gpu_seconds") / mean("today", "gpu_seconds"))
                .isBetween(1.45, 1.55);
        assertThat(temp.resolve("report.html")).content().contains("for each 1,000 spent", "waits take off");
    }
}
