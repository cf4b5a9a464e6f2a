package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CalibrateCommandTest {
    @TempDir
    Path folder;

    /** The n-th minute of a controller whose cycles take 5 ms and 2 ms a job, and that serves 2 squeues a second. */
    private static String sdiag(int minute, String warning) {
        int depth = 10 * minute;
        return """
                sdiag output at Mon Mar 03 08:00:00 2025 (%d)
                Main schedule statistics (microseconds):
                \tLast cycle:   77
                Backfilling stats%s
                \tLast cycle when: Mon Mar 03 08:00:00 2025 (%d)
                \tLast cycle: %d
                \tLast depth cycle: 9999
                \tLast depth cycle (try sched): %d
                Remote Procedure Call statistics by message type
                \tREQUEST_JOB_INFO                        ( 2003) count:%d    ave_time:800    total_time:%d
                """.formatted(
                        1_740_988_800 + 60 * minute,
                        warning,
                        1_740_988_790 + 60 * minute,
                        5000 + 2000 * depth,
                        warning.isEmpty() ? depth : 1,
                        120 * minute,
                        800 * 120 * minute);
    }

    @Test
    void theLinesRecoverTheControllerAndAreAValidSimConf() throws IOException {
        String text = IntStream.rangeClosed(1, 12)
                .mapToObj(minute -> sdiag(minute, minute == 6 ? " (WARNING: data obtained in the middle)" : ""))
                .collect(Collectors.joining());
        Path stats = Files.writeString(
                folder.resolve("stats"),
                "\tDBD_GET_JOBS_COND        ( 1444) count:10 ave_time:4000 total_time:40000\n");

        String lines = Cli.ok("calibrate", Files.writeString(folder.resolve("sdiag"), text), stats)
                .out();

        assertThat(lines.lines().filter(line -> !line.startsWith("#")))
                .containsExactly(
                        "BackfillCycleMicros=5000",
                        "BackfillJobMicros=2000",
                        "SqueueMicros=800",
                        "SqueueRate=2",
                        "SacctMicros=4000");
        Path site = TinySite.write(folder);
        Files.writeString(site.resolve("sim.conf"), lines);
        assertThat(Cli.ok("run", site).out()).contains("0.2% of the controller");
    }

    @Test
    void realSdiagIsRead() {
        Path recorded = Checkout.ROOT.resolve("examples/polling/real/sdiag/13-rpc-scontrol-high.txt");

        assertThat(Cli.ok("calibrate", recorded).out()).contains("ScontrolMicros=448");
        assertThat(Cli.ok("calibrate", recorded.resolveSibling("01-none.txt")).out())
                .contains("BackfillJobMicros=2590");
    }

    @Test
    void theTableOfTheUbSimulatorIsRead() {
        String lines = Cli.ok("calibrate", Checkout.shared("data/ub-micro-v1/real_slurm_run/sdiag.csv"))
                .out();

        assertThat(lines).contains("tested 1 to 100 jobs", "BackfillJobMicros=", "SqueueRate=1.01");
    }

    @Test
    void otherTextIsRefused() throws IOException {
        Cli call = Cli.run("calibrate", Files.writeString(folder.resolve("notes"), "Last cycle: soon\n"));

        assertThat(call.exit()).isEqualTo(2);
        assertThat(call.err()).contains("notes: the file holds no output of sdiag");
    }
}
