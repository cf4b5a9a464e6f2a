package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slurmlab.api.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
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
        return export(zone, "out");
    }

    private Cli export(String zone, String name) throws IOException, InterruptedException {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "the script needs GNU date");
        ProcessBuilder shell = new ProcessBuilder("sh", "export.sh", name)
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

    @Test
    void anAnonymousExportKeepsOnlyWhatIsKnownToBeSafe() throws Exception {
        Cli.ok("init", "--days", 1, "--anonymize", "--force", "--out", folder.resolve("export.sh"));
        client("scontrol", """
                case $* in
                *config) printf '%s\\n' 'ClusterName = lab' 'SLURM_VERSION = 22.05.8' 'MCSParameters = select:alicelab' \\
                    'Prolog = /home/alice/p' 'NewKey = alice' 'SchedulerParameters = bf_window=100,new=/home/alice' ;;
                *node) printf '%s\\n' 'NodeName=n1 CPUTot=4 State=IDLE OS=Linux alice NewKey=alice Comment=ask Features=alice' \\
                    'or alice' ;;
                *partition) echo 'PartitionName=p AllowGroups=lab of alice AllocNodes=alice-pc Default=YES Nodes=n1 TotalCPUs=4' ;;
                *reservation) echo 'ReservationName=alice_1 StartTime=1740988800 EndTime=1740989900 Nodes=n1 Users=alice' ;;
                esac""");
        client("sacctmgr", """
                case $* in *'-P show event'*)
                    printf '%s\\n' 'NodeName|Start|End|State|Reason' 'n1|1740988800|1740988890|DRAIN|disk' 'ask alice|or|a|b|c'
                esac""");

        assertThat(export("UTC", "site=a").exit()).isZero();

        try (Stream<Path> files = Files.list(folder.resolve("site=a"))) {
            assertThat(files)
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content().doesNotContain("alice"));
        }
        Files.delete(folder.resolve("site=a/workload.sacct"));
        assertThat(Cli.ok("check", folder.resolve("site=a")).out())
                .contains("4 CPUs", "1 reservation", "1 node outage", "Prolog", "bf_window");
    }

    @Test
    void noExportHoldsAPassword() throws Exception {
        config("JobCompLoc = https://elastic:secret@example.org\\nPriorityWeightAge = 7\\n");

        assertThat(export("UTC").exit()).isZero();
        assertThat(folder.resolve("out/scontrol-show-config.txt"))
                .content()
                .contains("PriorityWeightAge = 7")
                .doesNotContain("secret");
    }
}
