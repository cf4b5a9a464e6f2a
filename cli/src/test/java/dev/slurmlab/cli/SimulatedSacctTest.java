package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Simulates the recorded scenario. Its sacct must print what Slurm's did, steps included, apart from the clock. */
class SimulatedSacctTest {
    @TempDir
    static Path scratch;

    @BeforeAll
    static void simulate() {
        Cli.ok(
                "run",
                RecordedCommand.FOLDER,
                "--out",
                scratch.resolve("run"),
                "--set",
                "SlurmVersion=22.05",
                "--set",
                "TimeStart=1740988690",
                "--set",
                "SecondsBeforeFirstJob=110");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sacct",
                "sacct-brief",
                "sacct-long",
                "sacct-long-parsable",
                "sacct-jobs",
                "sacct-jobs-array",
                "sacct-user",
                "sacct-fields",
                "sacct-completed",
                "sacct-window",
                "sacct-window-running",
                "sacct-window-suspended",
                "sacct-instant-running",
                "sacct-state-without-window"
            })
    void printsWhatSlurmPrinted(String name) {
        RecordedCommand command = RecordedCommand.named("22.05/" + name);

        assertThat(withoutClock(command.askOf(scratch.resolve("run")).out())).isEqualTo(withoutClock(command.output()));
    }

    private static String withoutClock(String table) {
        return table.replaceAll("\\d\\d:\\d\\d:\\d\\d", "HH:MM:SS");
    }
}
