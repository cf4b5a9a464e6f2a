package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs commands beside a real cluster of one node, or skips the test where none can be started. */
final class RealSlurm {
    private static final int NO_NAMESPACES = 77;

    private RealSlurm() {}

    /** The command that starts these classes. */
    static List<String> slurmlab() {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.timezone=" + ZoneId.systemDefault().getId(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
    }

    /** The command must succeed. */
    static Cli beside(Path temp, List<String> command) throws Exception {
        assumeTrue("root".equals(System.getProperty("user.name")), "only root can start Slurm");
        for (String program : List.of("slurmctld", "slurmd", "sbatch", "ip", "unshare", "setpriv")) {
            assumeTrue(
                    Stream.of("/usr/bin", "/usr/sbin", "/bin", "/sbin")
                            .anyMatch(folder -> Files.isExecutable(Path.of(folder, program))),
                    program + " is not installed");
        }
        Process process = new ProcessBuilder(Stream.concat(
                                Stream.of(
                                        "bash",
                                        Checkout.ROOT
                                                .resolve("cli/src/test/sh/with-slurm")
                                                .toString()),
                                command.stream())
                        .toList())
                .redirectOutput(temp.resolve("out").toFile())
                .redirectError(temp.resolve("err").toFile())
                .start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES))
                    .as("the command ends")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        assumeTrue(process.exitValue() != NO_NAMESPACES, "namespaces cannot be made here");
        Cli call = new Cli(
                process.exitValue(), Files.readString(temp.resolve("out")), Files.readString(temp.resolve("err")));
        assertThat(call.exit()).as(call.err()).isZero();
        return call;
    }
}
