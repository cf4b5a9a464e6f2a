package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client commands beyond the recordings: moments, histories and mistakes. */
class MomentCommandsTest {
    private static final String MIDNIGHT = "2025-03-04T00:00:00";
    private static final String AT = "2025-03-03T08:05:00";

    @TempDir
    static Path scratch;

    private static Path run;
    private static Path history;

    @BeforeAll
    static void simulateAndImport() throws IOException {
        run = simulate("run", "2025-03-03T07:58:00");
        Path export = Files.writeString(
                scratch.resolve("export.txt"),
                RecordedCommand.named("22.05/sacct-all-fields").output());
        history = scratch.resolve("history");
        Cli.ok("import", export, "--out", history, "--config", RecordedCommand.FOLDER);
        Cli.ok("import", export, "--out", scratch.resolve("bare"));
    }

    private static Path simulate(String name, String start, String... more) {
        Path folder = scratch.resolve(name);
        Cli.ok(Stream.concat(
                        Stream.of(
                                "run",
                                RecordedCommand.FOLDER,
                                "--out",
                                folder,
                                "--set",
                                "TimeStart=" + start,
                                "--set",
                                "SecondsBeforeFirstJob=120"),
                        Arrays.stream(more))
                .toArray());
        return folder;
    }

    private static Cli ask(Path folder, String at, String... words) {
        return Cli.run(Stream.concat(Arrays.stream(words), Stream.of("--run", folder, "--at", at))
                .toArray());
    }

    @Test
    void aMomentOutsideTheRunIsNamed() {
        Cli early = ask(run, "2025-03-01T00:00", "squeue");
        assertThat(early.exit()).isEqualTo(2);
        assertThat(early.err()).contains("before the run began", "2025-03-03T07:58:00");
        Cli late = ask(run, MIDNIGHT, "squeue", "-h");
        assertThat(late.out()).isEmpty();
        assertThat(late.err()).contains("after the run ended");
    }

    @Test
    void endedJobsAreForgottenAfterMinJobAge() {
        assertThat(ask(run, AT, "squeue", "-h", "-t", "CD", "-o", "%i").out()).contains("1002");
        assertThat(ask(run, "08:07:00", "squeue", "-h", "-t", "CD", "-o", "%i").out())
                .doesNotContain("1002");
    }

    @Test
    void anActiveReservationShowsOnItsNodes() {
        assertThat(ask(run, "08:45", "sinfo", "-h", "-t", "maint", "-o", "%t %N")
                        .out())
                .isEqualTo("maint n[1-2]\n");
        assertThat(ask(run, "08:45", "scontrol", "show", "res", "service").out())
                .contains("State=ACTIVE");
    }

    @Test
    void theBuiltinSchedulerQueuesItsEstimatesOneAfterAnother() {
        Path strict = simulate("strict", "2025-03-03T07:58:00", "--set", "SchedulerType=sched/builtin");
        Cli estimates = ask(strict, AT, "squeue", "-h", "--start", "-j", "1005,1007", "-o", "%i %S %Y");

        // Job 1005 follows job 1001's 15 minutes, and job 1007 the 10, 10 and 4 of jobs 1005, 1008 and 1009.
        assertThat(estimates.out()).isEqualTo("1005 2025-03-03T08:15:05 (null)\n1007 2025-03-03T08:39:05 (null)\n");
        assertThat(estimates.err()).isEmpty();
    }

    @Test
    void sdiagCountsAfreshFromMidnight() throws IOException {
        Path site = TinySite.write(scratch);
        Path overnight = scratch.resolve("overnight");
        Cli.ok("run", site, "--out", overnight, "--set", "TimeStart=2025-03-03T23:30:00", "--set", "sdiagPeriod=2400");
        String counts = ask(overnight, "2025-03-04T00:50:00", "sdiag").out();

        assertThat(counts).contains("Data since      Tue Mar 04 00:00:00 2025", "submitted: 0\n", "started:   1\n");
        assertThat(Files.readString(overnight.resolve("sdiag.out"))).contains("t: Tue Mar  4 00:50:00 2025\n" + counts);
    }

    @Test
    void aReplayThatDiffersSaysSo() throws java.sql.SQLException {
        Path changed = simulate("changed", "2025-03-03T07:58:00");
        try (java.sql.Connection database =
                        java.sql.DriverManager.getConnection("jdbc:sqlite:" + changed.resolve("run.db"));
                java.sql.Statement sql = database.createStatement()) {
            assertThat(sql.executeUpdate("UPDATE meta SET value = '9' WHERE key = 'seed'"))
                    .isOne();
        }
        assertThat(ask(changed, "now", "squeue").err()).contains("no longer reproduces the stored run");
        assertThat(ask(run, "now", "squeue").err()).isEmpty();
    }

    @Test
    void aHistoryShowsItsQueueAndSaysWhatItLacks() {
        Cli queue = ask(history, AT, "squeue", "-h", "-u", "alice,bob", "-S", "i", "-o", "%i %t %M %D %R");
        assertThat(queue.out()).isEqualTo("1001 R 4:54 2 n[1-2]\n1005 PD 0:00 4 (Unknown)\n1007 PD 0:00 3 (Unknown)\n");
        assertThat(queue.err()).contains("no pending reasons");
        assertThat(ask(history, AT, "sinfo", "-h", "-n", "n[1-4]", "-o", "%t %C %N")
                        .out())
                .isEqualTo("mix 3/5/0/8 n3\nalloc 16/0/0/16 n[1-2]\nidle 0/8/0/8 n4\n");
        assertThat(ask(history, AT, "sdiag").out()).contains("Jobs started:   7\n", "Jobs completed: 2\n");
        assertThat(ask(history, AT, "scontrol", "show", "job", "1001").out())
                .contains("JobState=RUNNING", "EndTime=2025-03-03T08:15:06");
        assertThat(ask(history, AT, "sprio", "-h", "-o", "%i").out())
                .contains("1005")
                .doesNotContain("1001");
    }

    @Test
    void aHistoryHasDecayedUsage() {
        // Sixteen CPUs for 294 s, with a half-life of an hour.
        Cli usage = ask(history, AT, "sshare", "-n", "-P", "-U", "-u", "alice", "-o", "RawShares,RawUsage,FairShare");
        assertThat(usage.out()).isEqualTo("1|4573|\n");
        assertThat(usage.err()).contains("no fair-share factors");
    }

    @Test
    void aHistoryWithoutItsConfigurationHasNoNodes() {
        Cli nodes = ask(scratch.resolve("bare"), AT, "sinfo");
        assertThat(nodes.exit()).isEqualTo(2);
        assertThat(nodes.err()).contains("--config");
        assertThat(ask(scratch.resolve("bare"), AT, "squeue").out()).contains("1001");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            squeue -o %i%1            | Invalid format specification
            squeue -O UserNam         | did you mean UserName?
            squeue -o %i -O JobID     | cannot be combined
            squeue -j 12x             | Invalid job id
            squeue -S ?               | Invalid format specification
            sinfo -t busy             | Bad state string
            sshare -o Colour          | Invalid field requested
            scontrol hold 1005        | can only show
            scontrol show steps       | invalid entity
            scontrol show node n9     | n9
            scontrol show partition x | x not found
            """)
    void aMistakeGetsItsCause(String line, String message) {
        Cli call = ask(run, AT, line.split(" "));
        assertThat(call.exit()).isEqualTo(2);
        assertThat(call.err()).contains(message);
    }
}
