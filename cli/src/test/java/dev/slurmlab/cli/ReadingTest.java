package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands make of rows that are faulty, private or far too large. */
class ReadingTest {
    private static final String HEAD = "JobID|User|Submit|Eligible|Start|End|State|ReqCPUS";
    private static final String TIMES = "|ann|1740988800|1740988800|1740988800|1740992400|COMPLETED|";

    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private Path imported(String export) throws IOException {
        Path run = folder.resolve("imported");
        Cli.ok("import", write("jobs.sacct", export), "--out", run);
        return run;
    }

    private static void assertRefused(Cli result, String... words) {
        assertThat(result.exit()).as(result.err()).isEqualTo(2);
        assertThat(result.err()).contains(words);
    }

    @Test
    void aLostJobIsRefusedOrCountedEverywhere() throws IOException {
        Path config = write("slurm.conf", "NodeName=n1 CPUs=4\nPartitionName=all Nodes=ALL Default=YES\n");
        Path jobs = write("workload.sacct", HEAD + "\n1" + TIMES + "4x\n2" + TIMES + "4\n3|ann\n");
        Path run = folder.resolve("run");
        Path history = folder.resolve("history");
        String said = "2 rows of the input that could not be read";
        String key = "\"rows_left_out\": 2";

        assertRefused(Cli.run("run", config), "workload.sacct:2: ReqCPUS", "--skip-bad-rows");
        assertRefused(Cli.run("import", jobs, "--out", history), "--skip-bad-rows");
        assertThat(history).doesNotExist();

        assertThat(Cli.ok("run", config, "--skip-bad-rows", "--out", run).out()).contains(said);
        assertThat(Cli.ok("run", config, "--skip-bad-rows", "--json").out()).contains(key);
        assertThat(Cli.ok("import", jobs, "--skip-bad-rows", "--out", history).out())
                .contains(said);
        assertThat(Cli.ok("validate", config, "--skip-bad-rows").out()).contains(said);
        assertThat(Cli.ok("validate", config, "--skip-bad-rows", "--json").out())
                .contains(key);
        assertThat(Cli.ok("compare", run, history).out()).contains(said);
        for (Path stored : List.of(run, history)) {
            assertThat(Cli.ok("report", stored, "--json").out()).contains(key);
            Cli.ok("report", stored);
            assertThat(stored.resolve("report.html"))
                    .content(StandardCharsets.UTF_8)
                    .contains(said);
        }
    }

    @Test
    void noTokenIsStored() throws IOException {
        Path run = imported(HEAD + "|Comment|Extra|SubmitLine\n1" + TIMES
                + "1|made-up-secret|made-up-secret|sbatch -p all --export=TOKEN=made-up-secret a.sh made-up-secret\n");

        assertThat(run.resolve("run.db")).content(StandardCharsets.ISO_8859_1).doesNotContain("made-up-secret");
        assertThat(Cli.ok("sacct", "--run", run, "-XPn", "-o", "SubmitLine").out())
                .isEqualTo("sbatch -p all\n");
    }

    @Test
    void anEncodingIsDetectedOrNamed() throws IOException {
        String export = HEAD + "|JobName\n1" + TIMES + "1|Bob’s €5\n";
        Path windows = Files.write(folder.resolve("a"), export.getBytes(Charset.forName("windows-1252")));
        Path wide = Files.write(folder.resolve("b"), export.getBytes(StandardCharsets.UTF_16LE));
        Cli.ok("import", windows, "--out", folder.resolve("detected"));
        Cli.ok("import", wide, "--encoding", "utf-16le", "--out", folder.resolve("named"));

        for (String run : List.of("detected", "named")) {
            assertThat(Cli.ok("sacct", "--run", folder.resolve(run), "-XPn", "-o", "JobName")
                            .out())
                    .isEqualTo("Bob’s €5\n");
        }
        assertRefused(Cli.run("import", wide, "--encoding", "runes", "--out", folder.resolve("c")), "unknown encoding");
    }

    @Test
    void aTimelineCountsTheTasksOfAnArrayAndHasALimit() throws IOException {
        Path run = imported(
                HEAD + "\n7_1" + TIMES + "1\n7_[2-1000]|ann|1740988800|1740988800|Unknown|Unknown|PENDING|2\n");

        assertThat(Cli.ok("timeline", "--run", run).out().lines().toList().get(1))
                .contains(":00,999,1998,");
        assertRefused(Cli.run("timeline", "--run", run, "--step", "1s", "-S", "1970-01-02"), "limit of 50,000,000");
    }

    @Test
    void anImportMayNameNoMoreNodesThanAConfiguration() throws IOException {
        Path jobs = write("jobs.sacct", HEAD + "|NodeList\n1" + TIMES + "1|a[1-200000]\n2" + TIMES + "1|b[1-62145]\n");

        assertRefused(Cli.run("import", jobs, "--out", folder.resolve("run")), "jobs.sacct:3: ", "262,144");
    }
}
