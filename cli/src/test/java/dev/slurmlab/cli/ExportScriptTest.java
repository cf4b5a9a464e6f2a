package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slurmlab.api.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script of {@code init}, against stand-ins for Slurm's clients. */
class ExportScriptTest {
    @TempDir
    Path folder;

    @BeforeEach
    void standIns() throws IOException {
        Files.createDirectory(folder.resolve("bin"));
        Cli.ok("init", "--days", 1, "--out", folder.resolve("export.sh"));
        config("");
        client("id", "[ \"$1\" = -u ] && echo 1000 || echo ann");
        for (String silent : List.of("sacctmgr", "sshare", "squeue", "sacct")) {
            client(silent, "");
        }
    }

    private void config(String more) throws IOException {
        client(
                "scontrol",
                "[ \"$*\" != 'show config' ] || printf 'ClusterName = lab\\nPriorityDecayHalfLife = 01:00:00\\n" + more
                        + "'");
    }

    private void client(String name, String script) throws IOException {
        Path file = Files.writeString(folder.resolve("bin/" + name), "#!/bin/sh\n" + script + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    private Cli export(String zone) throws IOException, InterruptedException {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "the script needs GNU date");
        ProcessBuilder shell = new ProcessBuilder("sh", "export.sh", "out")
                .directory(folder.toFile())
                .redirectErrorStream(true);
        shell.environment().put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
        shell.environment().put("TZ", zone);
        Process process = shell.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Cli(process.waitFor(), output, "");
    }

    private long noted(String key) throws IOException {
        return Settings.of(Files.readString(folder.resolve("out/export.conf")).split("\n", -1))
                .number(key, -1, 0, Long.MAX_VALUE);
    }

    @Test
    void itNotesItsWindowItsLeadAndItsZoneInFull() throws Exception {
        client("sacct", "echo \"$SLURM_BITSTR_LEN $SLURM_TIME_FORMAT\" >" + folder.resolve("environment"));

        assertThat(export("Europe/London").exit()).isZero();
        assertThat(noted("WindowFrom") - noted("JobsFrom")).isEqualTo(5 * 3600);
        assertThat(noted("ExportedAt") - noted("WindowFrom")).isBetween(82_790L, 90_000L);
        assertThat(folder.resolve("out/export.conf")).content().contains("TimeZone=Europe/London");
        assertThat(folder.resolve("environment")).hasContent("0 %s");
    }

    @Test
    void usageThatNeverDecaysIsFetchedFromItsLastReset() throws Exception {
        config("PriorityDecayHalfLife = 00:00:00\\nPriorityUsageResetPeriod = WEEKLY\\n");

        assertThat(export("UTC").exit()).isZero();
        assertThat(noted("WindowFrom") - noted("JobsFrom")).isGreaterThan(7 * 86_400);
    }

    @Test
    void slicesShrinkToWhatMaxQueryTimeRangeAllows() throws Exception {
        client("sacct", """
                for word; do case $last in -S) from=$word ;; -E) to=$word ;; esac; last=$word; done
                [ -z "$to" ] || [ $(($(date -d "$to" +%s) - $(date -d "$from" +%s))) -le 21600 ] ||
                    echo 'sacct: error: Too wide of a date range in query' >&2
                """);

        assertThat(export("UTC").exit()).isZero();
        assertThat(folder.resolve("out/workload.sacct")).exists();
    }

    @Test
    void itFailsAloudWhenSacctGivesNoJobs() throws Exception {
        client("sacct", "echo 'sacct: error: Too wide of a date range in query' >&2");

        Cli export = export("UTC");

        assertThat(export.exit()).isEqualTo(1);
        assertThat(export.out()).contains("THE JOBS ARE LEFT OUT", "Too wide");
        assertThat(folder.resolve("out/workload.sacct")).doesNotExist();
    }

    @Test
    void itFailsAloudWherePrivateDataHidesJobs() throws Exception {
        config("PrivateData = cloud,jobs\\n");

        Cli export = export("UTC");

        assertThat(export.exit()).isEqualTo(1);
        assertThat(export.out()).contains("PrivateData hides other users' jobs");
        assertThat(folder.resolve("out/export.conf")).content().contains("PrivateData=jobs");
    }
}
