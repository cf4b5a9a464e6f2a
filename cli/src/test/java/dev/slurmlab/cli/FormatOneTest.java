package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every release must answer from this run.db of format 1. Once format 1 is released, never make the file again. */
class FormatOneTest {
    private static final Path RUN = Checkout.ROOT.resolve("cli/src/test/resources/format-1");

    @Test
    void sacctFindsJobsByStateAndId() {
        assertThat(Cli.ok(
                                "sacct",
                                "--run",
                                RUN,
                                "-XnP",
                                "-s",
                                "S",
                                "-S",
                                "08:04",
                                "-E",
                                "08:06",
                                "-o",
                                "JobID,User,Suspended,AllocTRES")
                        .out())
                .isEqualTo("1004|dave|00:03:20|billing=2,cpu=2,gres/gpu=1,mem=4000M,node=1\n");
        assertThat(Cli.ok("sacct", "--run", RUN, "-XnP", "-j", "1009", "-o", "JobID")
                        .out())
                .isEqualTo("1009_1\n1009_2\n1009_3\n1009_4\n");
    }

    @Test
    void sreportAndTheTimelineReadIt() {
        assertThat(Cli.ok("sreport", "--run", RUN, "-nP", "cluster", "utilization", "start=08:00", "end=09:00")
                        .out())
                .isEqualTo("lab|354|480|0|1533|512|2880\n");
        assertThat(Cli.ok("timeline", "--run", RUN, "-S", "08:05", "-E", "08:05")
                        .out())
                .contains("2025-03-03T08:05:00,2,56,7,112000,0,");
    }

    @Test
    void itsInputsCanBeLoaded() {
        try (RunStore store = RunStore.open(RUN)) {
            RunInputs inputs = RunInputs.load(store, List.of(), Warnings.IGNORE);

            assertThat(store.jobs()).hasSize(13);
            assertThat(inputs.site().cluster().total()).isEqualTo(store.total());
            assertThat(inputs.seed()).isEqualTo(1);
        }
    }

    /** Its jobs were scheduled with fair-share, though nothing in its configuration asks for accounting. */
    @Test
    void aRunThatNoLongerReplaysIsAnsweredFromItsRecords() {
        Path run = Checkout.ROOT.resolve("cli/src/test/resources/format-1-unreproduced");
        Cli queue = Cli.ok("squeue", "--run", run, "--at", "09:30", "-h", "-t", "R", "-o", "%i %u");
        Cli explanation = Cli.ok("explain", "--run", run, 2, "--json");
        Cli prediction = Cli.ok("predict", "--run", run, "--at", "09:30", "--job", 2, "--draws", 2);

        assertThat(queue.out()).isEqualTo("3 bob\n");
        assertThat(explanation.json().get("wait_s").getAsInt()).isBetween(7190, 7200);
        assertThat(List.of(queue, explanation, prediction))
                .allMatch(call -> call.err().contains("answered from its stored records"));
        assertThat(queue.err()).contains("has no pending reasons");
    }
}
