package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import dev.slurmlab.api.plugin.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The Java examples of today's docs work. */
class DocExamplesTest extends JavaExamples {
    @Override
    Path root() {
        return Checkout.ROOT;
    }

    private Path jar() throws IOException {
        String[] names = Files.readAllLines(services().resolve("META-INF/services/" + Plugin.class.getName()))
                .toArray(String[]::new);
        return new Jars()
                .classes(classes, "org")
                .plugins(names)
                .write(temp.resolve("p/example.jar"))
                .getParent();
    }

    @Test
    void publishedResultsReproduceInTextbookMode() throws IOException {
        List<Object> easy = List.of(
                "run",
                Checkout.shared("benchmarks/kth"),
                "--workload",
                Checkout.shared("data/swf/KTH-SP2-1996-2.1-cln.swf.gz"),
                "--plugin-dir",
                jar(),
                "--set",
                "Textbook=yes",
                "--set",
                "SchedulerType=sched/easy",
                "--json");
        JsonObject plain = Cli.ok(easy.toArray()).json();
        assertThat(plain.get("mean_wait_s").getAsDouble()).isBetween(6836.5, 6837.5);
        assertThat(plain.get("mean_bounded_slowdown").getAsDouble()).isBetween(92.85, 92.95);
        assertThat(plain.get("main_pass_starts").getAsInt()).isZero();
        Object[] better = Stream.concat(
                        easy.stream(),
                        Stream.of("--set=PredictorPlugin=last_two", "--set=BackfillOrderPlugin=shortest"))
                .toArray();
        assertThat(Cli.ok(better).json().get("mean_bounded_slowdown").getAsDouble())
                .isBetween(62.5, 63.5);
    }

    @Test
    void aListenersFiguresReachEveryOutput() throws IOException {
        Path jar = jar();
        Path run = temp.resolve("run");
        String[] listener = {"--set=ListenerPlugins=accuracy", "--plugin-dir=" + jar, "--set=PredictorPlugin=last_two"};
        JsonObject summary = Cli.ok("run", MICRO, listener[0], listener[1], listener[2], "--out", run, "--json")
                .json();
        double mean = summary.get("accuracy.ratio.mean").getAsDouble();
        assertThat(mean).isBetween(0.1, 0.9);
        assertThat(summary.get("accuracy.outlived").getAsInt()).isPositive();
        assertThat(summary.getAsJsonArray("by_user").asList())
                .allMatch(user -> user.getAsJsonObject().has("accuracy.ratio.max"));
        assertThat(Cli.ok("run", MICRO, listener[0], listener[1]).out()).contains("Listeners      accuracy.outlived");

        // What is stored needs the jar no more.
        assertThat(Cli.ok("report", run, "--json").out()).contains("accuracy.outlived", "accuracy.ratio.mean");
        Cli.ok("report", run);
        assertThat(run.resolve("report.html")).content().contains("accuracy.outlived");

        Path sweep = temp.resolve("sweep");
        JsonObject answer = Cli.ok(
                        "sweep",
                        MICRO,
                        listener[0],
                        listener[1],
                        "--vary",
                        "PredictorPlugin=last_two",
                        "--metric",
                        "accuracy.ratio.mean",
                        "--replicas",
                        3,
                        "--out",
                        sweep,
                        "--json")
                .json();
        JsonObject variant = answer.getAsJsonArray("variants").get(1).getAsJsonObject();
        assertThat(variant.getAsJsonObject("headline").get("mean").getAsDouble())
                .isCloseTo(mean, within(0.02));
        assertThat(variant.get("accuracy.outlived").getAsDouble()).isPositive();
        assertThat(Files.readAllLines(sweep.resolve("runs.csv")).get(0))
                .contains("accuracy.ratio.sum", "accuracy.outlived");
    }

    @Test
    void explainShowsANodeFiltersWords() throws IOException {
        Path site = Files.createDirectory(temp.resolve("site"));
        Files.writeString(site.resolve("slurm.conf"), """
                NodeFilterPlugins=quick
                NodeName=n1 Features=quick
                NodeName=n2
                PartitionName=main Nodes=ALL Default=YES
                """);
        Files.writeString(site.resolve("workload.events"), """
                -dt 0 -e submit_batch_job | --uid=alice -t 120 -sim-walltime 3000 job.sh
                -dt 10 -e submit_batch_job | --uid=alice -t 120 -sim-walltime 300 job.sh
                """);
        Path run = temp.resolve("run");
        Path jar = jar();
        Cli.ok("run", site, "--plugin-dir", jar, "--out", run);
        assertThat(Cli.ok("explain", "--run", run, "--plugin-dir", jar, "2").out())
                .contains("quick nodes take jobs of up to an hour");
    }

    @Test
    void theFragmentsRun() throws Exception {
        assertThat(runFragments()).isEmpty();
    }
}
