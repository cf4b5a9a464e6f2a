package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The UB Slurm Simulator's files. */
class SnapshotFilesTest {
    private static final String START = "TimeStart=2025-03-03T07:58:00 SecondsBeforeFirstJob=120";

    @TempDir
    Path scratch;

    private Path simulate(String name, String settings) {
        Path folder = scratch.resolve(name);
        List<Object> words = new ArrayList<>(List.of("run", RecordedCommand.FOLDER, "--out", folder));
        Splitter.on(' ')
                .omitEmptyStrings()
                .split(START + " " + settings)
                .forEach(one -> words.addAll(List.of("--set", one)));
        Cli.ok(words.toArray());
        return folder;
    }

    private static String jobs(Path run) {
        return Cli.ok("sacct", "--run", run, "-X", "-D", "-P", "-o", "JobID,Start,End,State,NodeList")
                .out();
    }

    @Test
    void snapshotsAreWhatTheCommandsPrintAndLeaveTheScheduleAlone() throws IOException {
        Path elsewhere = scratch.resolve("elsewhere.out");
        Path run = simulate(
                "all",
                "squeuePeriod=60 sinfoPeriod=420 sprioPeriod=60 sdiagPeriod=60 SimStats=" + elsewhere
                        + " squeueFileOut=" + elsewhere);

        assertThat(elsewhere).doesNotExist();
        assertThat(jobs(run)).isEqualTo(jobs(simulate("none", "")));
        for (String command : List.of("squeue", "sinfo", "sprio -l", "sdiag")) {
            String[] words = command.split(" ");
            String printed = Cli.ok(Stream.concat(Arrays.stream(words), Stream.of("--run", run, "--at", "08:05"))
                            .toArray())
                    .out();
            assertThat(Files.readString(run.resolve(words[0] + ".out")))
                    .contains("#".repeat(79) + "\nt: Mon Mar  3 08:05:00 2025\n" + printed + "####");
        }
        assertThat(Files.readAllLines(run.resolve("sprio.csv")))
                .startsWith("jobid,t,user,priority,age,fairshare,jobsize,partition,qos,nice,tres")
                .contains("1005,2025-03-03 08:05:00,bob,5147,71,2000,667,250,2000,0,cpu=160");
        assertThat(Files.readString(run.resolve("simstat_backfill.csv")))
                .startsWith(
                        "t,last_depth_cycle,last_depth_cycle_try_sched,last_queue_length,run_sim_time,run_real_time")
                .containsPattern("\n2025-03-03 08:05:00,2,2,2,[\\d.]+,\\d+\\.\\d+,5,0\n");
    }

    @Test
    void sparseSnapshotsAreAsExactAsDenseOnes() throws IOException {
        String dense = Files.readString(simulate("dense", "squeuePeriod=60").resolve("squeue.out"));
        Path sparse = simulate("sparse", "squeuePeriod=420");
        List<String> snapshots = Splitter.on("#".repeat(79))
                .omitEmptyStrings()
                .splitToList(Files.readString(sparse.resolve("squeue.out")));

        assertThat(snapshots)
                .hasSize(10)
                .allSatisfy(snapshot -> assertThat(dense).contains(snapshot));
        assertThat(sparse.resolve("sinfo.out")).doesNotExist();
    }

    @Test
    void jobcompCanBeImported() {
        Path run = simulate("run", "JobCompType=jobcomp/filesacctout");
        Cli.ok("import", run.resolve("jobcomp.log"), "--out", scratch.resolve("again"));

        // A completion log does not say who cancelled a job.
        assertThat(jobs(scratch.resolve("again"))).isEqualTo(jobs(run).replaceAll("CANCELLED by \\d+", "CANCELLED"));
    }

    @Test
    void withoutAFolderTheRunSaysThatNoneAreWritten() {
        assertThat(Cli.ok("run", RecordedCommand.FOLDER, "--set", "squeuePeriod=60")
                        .err())
                .contains("squeuePeriod", "--out");
        assertThat(simulate("plain", "").resolve("jobcomp.log")).doesNotExist();
    }
}
