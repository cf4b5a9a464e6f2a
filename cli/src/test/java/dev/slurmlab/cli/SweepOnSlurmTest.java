package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a sweep as a job array on real Slurm, which src/test/sh/with-slurm starts in private namespaces. */
class SweepOnSlurmTest {
    private static final int NO_NAMESPACES = 77;

    @Test
    void aJobArrayGivesTheResultsOfALocalSweep(@TempDir Path temp) throws Exception {
        assumeTrue("root".equals(System.getProperty("user.name")), "only root can start Slurm");
        for (String program : List.of("slurmctld", "slurmd", "sbatch", "ip", "unshare", "setpriv")) {
            assumeTrue(
                    Stream.of("/usr/bin", "/usr/sbin", "/bin", "/sbin")
                            .anyMatch(folder -> Files.isExecutable(Path.of(folder, program))),
                    program + " is not installed");
        }
        Path remote = temp.resolve("it's \"100%j\" $HOME; `ok`");
        List<String> sweep = List.of(
                "sweep",
                Checkout.ROOT.resolve("examples/micro").toString(),
                "--vary",
                "Jobs[user=user1].TimeLimitFactor=current,1",
                "--replicas",
                "3",
                "--json");
        List<String> command = new ArrayList<>(List.of(
                "bash",
                Checkout.ROOT.resolve("cli/src/test/sh/with-slurm").toString(),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.timezone=" + ZoneId.systemDefault().getId(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(sweep);
        command.addAll(List.of("--out", remote.toString(), "--executor", "slurm", "--sbatch=--partition=sweeps"));

        Process process = new ProcessBuilder(command)
                .redirectOutput(temp.resolve("out").toFile())
                .redirectError(temp.resolve("err").toFile())
                .start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES))
                    .as("the sweep ends")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }

        assumeTrue(process.exitValue() != NO_NAMESPACES, "namespaces cannot be made here");
        String err = Files.readString(temp.resolve("err"));
        assertThat(process.exitValue()).as(err).isZero();
        assertThat(err).as("six runs packed to fit MaxArraySize").contains("submitted job array 1 of 2 tasks");
        assertThat(remote.resolve("slurm/task-1_1.log")).content().contains("3 of 3 runs");
        Path local = temp.resolve("local");
        Cli here =
                Cli.ok(Stream.concat(sweep.stream(), Stream.of("--out", local)).toArray());
        assertThat(temp.resolve("out")).hasContent(here.out());
        assertThat(remote.resolve("groups.csv")).hasSameTextualContentAs(local.resolve("groups.csv"));
    }
}
