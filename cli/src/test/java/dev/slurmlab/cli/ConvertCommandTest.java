package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConvertCommandTest {
    private static final String EVENTS =
            "-dt 5 -e submit_batch_job | -jid 7 -sim-walltime 60 --uid=user1 -t 5 -n 2 --gres=gpu:1 pseudo.job\n";

    @Test
    void convertsThereAndBack(@TempDir Path dir) throws IOException {
        Path events = Files.writeString(dir.resolve("a.events"), EVENTS);
        Cli.ok("convert", events, "--out", dir.resolve("a.csv.gz"));
        assertThat(Cli.ok("convert", dir.resolve("a.csv.gz")).out()).isEqualTo(EVENTS);
        Cli swf = Cli.ok("convert", events, "--to", "swf", "--lossy");
        assertThat(swf.out()).endsWith("7 5 -1 60 2 -1 -1 2 300 -1 1 1 -1 -1 -1 -1 -1 -1\n");
        assertThat(swf.err()).contains("a.events:1: warning: SWF cannot hold --gres");
    }

    @Test
    void losesNoFile(@TempDir Path dir) throws IOException {
        Path events = Files.writeString(dir.resolve("a.events"), EVENTS);
        Path old = Files.writeString(dir.resolve("old.swf"), "kept");
        assertThat(Cli.run("convert", events, old, "--lossy").err()).contains("--force");
        assertThat(Cli.run("convert", events, old, "--force", "--strict").exit())
                .isEqualTo(2);
        assertThat(Cli.run("convert", events, events, "--force").err()).contains("one of this command's inputs");
        assertThat(old).hasContent("kept");
        assertThat(dir.toFile().list()).containsExactlyInAnyOrder("a.events", "old.swf");
    }

    @Test
    void aLossThatWouldChangeTheScheduleIsRefusedBeforeAnythingIsPrinted(@TempDir Path dir) throws IOException {
        Path events = Files.writeString(dir.resolve("a.events"), EVENTS + "-dt 20 -e scancel | 7\n");
        Path history = Checkout.ROOT.resolve("examples/site/workload.sacct");

        for (Cli call :
                List.of(Cli.run("convert", events, "--to", "csv"), Cli.run("convert", history, "--to", "csv"))) {
            assertThat(call.exit()).isEqualTo(2);
            assertThat(call.out()).isEmpty();
            assertThat(call.err()).contains("the schedule would change", "--lossy");
        }
    }
}
