package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hides something from the configuration that made a history, and expects validate to find it. */
class ValidateCommandTest {
    private static final String SITE = """
            SchedulerType=sched/backfill
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core
            AccountingStorageEnforce=limits
            NodeName=n[1-4] CPUs=2
            PartitionName=batch Nodes=ALL Default=YES
            """;
    private static final String FIELDS = "JobID,User,Account,Partition,QOS,Submit,Eligible,Start,End,Timelimit,State,"
            + "ReqTRES,AllocTRES,NodeList,Flags,Constraints";

    @TempDir
    Path folder;

    /** Simulates 120 jobs that nearly fill the machine, and exports them. */
    private Path history(String commands, Object... options) throws IOException {
        Files.writeString(folder.resolve("slurm.conf"), SITE);
        Files.writeString(folder.resolve("sacctmgr.script"), "add account lab\nadd user ann account=lab\n");
        StringBuilder events = new StringBuilder("# origin=1700000000\n" + commands);
        for (int i = 0; i < 120; i++) {
            events.append("-dt " + 300 * i + " -e submit_batch_job | --uid=ann -n 2 -t 30 -sim-walltime "
                    + (800 + i * 37 % 600) + " job.sh\n");
        }
        Path workload = Files.writeString(folder.resolve("jobs.events"), events);
        Stream<Object> run = Stream.of("run", folder, "--workload", workload, "--out", folder.resolve("run"));
        Cli.ok(Stream.concat(run, Stream.of(options)).toArray());
        return Files.writeString(
                folder.resolve("history.psv"),
                Cli.ok("sacct", "--run", folder.resolve("run"), "-X", "-P", "-o", FIELDS)
                        .out());
    }

    private JsonObject validate(Path history, Object... options) {
        Stream<Object> words = Stream.of("validate", folder, "--history", history, "--seeds", 2, "--json");
        return JsonParser.parseString(
                        Cli.ok(Stream.concat(words, Stream.of(options)).toArray())
                                .out())
                .getAsJsonObject();
    }

    private static double waitError(JsonObject result) {
        return result.getAsJsonObject("mean_wait_s").get("error").getAsDouble();
    }

    private static List<String> causes(JsonObject result) {
        return result.getAsJsonArray("causes").asList().stream()
                .map(cause -> cause.getAsJsonObject().get("kind").getAsString())
                .toList();
    }

    @Test
    void anOutageIsFoundAndItsEventsCloseTheGap() throws IOException {
        Path history = history("""
                -dt 6000 -e scontrol | update NodeName=n[3-4] State=DRAIN Reason=x
                -dt 16000 -e scontrol | update NodeName=n[3-4] State=RESUME
                """);
        Path idle = folder.resolve("idle.events");

        JsonObject blind = validate(history, "--idle-events", idle);
        JsonObject told = validate(history, "--events", idle);

        assertThat(waitError(blind)).isLessThan(-0.9);
        assertThat(causes(blind)).containsExactly("idle_nodes");
        assertThat(Files.readString(idle))
                .contains("NodeName=n3", "NodeName=n4")
                .doesNotContain("n1", "n2");
        assertThat(waitError(told)).isBetween(-0.1, 0.1);
        assertThat(causes(told)).isEmpty();
        assertThat(Cli.run("validate", folder, "--history", history, "--idle-events", idle)
                        .err())
                .contains("exists");
    }

    @Test
    void aMissingLimitIsNamedInTheTextAndOnThePage() throws IOException {
        Path history = history("", "--set", "QOS.normal.MaxJobsPerUser=2");
        Path page = folder.resolve("page.html");

        Cli call = Cli.ok("validate", folder, "--history", history, "--out", page);

        assertThat(List.of(call.out(), Files.readString(page)))
                .allSatisfy(text -> assertThat(text)
                        .contains("user ann never had more than 2 jobs running", "outside the spread")
                        .doesNotContain("stood idle"));
        JsonObject told = validate(history, "--set", "QOS.normal.MaxJobsPerUser=2");
        assertThat(waitError(told)).isBetween(-0.02, 0.02);
        assertThat(causes(told)).isEmpty();
    }

    @Test
    void tasksAreEachCountedAndARequeuedJobOnce() throws IOException {
        Files.writeString(folder.resolve("slurm.conf"), SITE);
        Path history = Files.writeString(folder.resolve("history.psv"), """
                JobID|Submit|Start|End|NCPUS|State
                7_1|1700000000|1700000000|1700000100|1|COMPLETED
                7_2|1700000000|1700000010|1700000100|1|COMPLETED
                8|1700000000|1700000020|1700000100|1|REQUEUED
                8|1700000100|1700000130|1700000200|1|COMPLETED
                """);

        JsonObject result = validate(history);

        assertThat(result.getAsJsonObject("started").get("real").getAsInt()).isEqualTo(3);
        assertThat(result.getAsJsonObject("started").get("simulated").getAsInt())
                .isEqualTo(3);
        assertThat(result.getAsJsonObject("mean_wait_s").get("real").getAsDouble())
                .isEqualTo(20);
        assertThat(causes(result)).containsExactly("missing_columns");
    }
}
