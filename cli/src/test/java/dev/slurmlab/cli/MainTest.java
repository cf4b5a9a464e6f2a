package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
    @Test
    void anErrorIsReportedAsOurFault() {
        PrintWriter failing = new PrintWriter(new StringWriter()) {
            @Override
            public void write(String text) {
                throw new StackOverflowError("too deep");
            }
        };
        StringWriter err = new StringWriter();

        assertThat(Main.execute(failing, new PrintWriter(err), "plugins")).isEqualTo(1);
        assertThat(err.toString()).contains("a fault of its own", "StackOverflowError: too deep");
    }

    @Test
    void aFullDiskUnderStandardOutputIsAnError() throws IOException {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.isWritable(full), "there is no /dev/full");
        for (String command : List.of("plugins", "--help")) {
            StringWriter err = new StringWriter();
            try (FileOutputStream target = new FileOutputStream(full.toFile())) {
                PrintWriter out = new PrintWriter(new ResultStream(target), false, StandardCharsets.UTF_8);
                assertThat(Main.execute(out, new PrintWriter(err), command)).isEqualTo(2);
            }
            assertThat(err.toString())
                    .startsWith("standard output cannot be written")
                    .hasLineCount(2);
        }
    }

    @Test
    void aClosedPipeEndsTheCommandQuietly() {
        PrintWriter closed = new PrintWriter(new StringWriter()) {
            @Override
            public void write(String text) {
                throw new ResultStream.Failure(new IOException("Broken pipe"), true);
            }
        };
        StringWriter err = new StringWriter();

        assertThat(Main.execute(closed, new PrintWriter(err), "plugins")).isZero();
        assertThat(err.toString()).isEmpty();
    }

    @Test
    void aMisspeltCommandOrOptionGetsItsNearestMatch() {
        assertThat(Cli.run("rnu", "x").err()).contains("Unknown command: 'rnu'", "did you mean run?");
        assertThat(Cli.run("run", "x", "--wrokload=y").err()).contains("did you mean --workload?");
        assertThat(Cli.run("run", "x", "--work", "y").err()).contains("did you mean --workload?");
        assertThat(Cli.run("banana").err()).doesNotContain("did you mean");
    }

    @Test
    void helpAnswersToItsUsualSpellings() {
        assertThat(Cli.ok("help")).isEqualTo(Cli.ok("--help"));
        assertThat(Cli.ok("help", "run")).isEqualTo(Cli.ok("run", "--help")).isEqualTo(Cli.ok("run", "-h"));
        assertThat(Cli.run("squeue", "-h").err()).contains("--run");
    }

    @Test
    void aFaultOfTheFileSystemIsPutIntoWords(@TempDir Path folder) throws IOException {
        Path file = Files.createFile(folder.resolve("file"));
        Cli call = Cli.run("run", Checkout.ROOT.resolve("examples/micro"), "--out", file.resolve("run"));

        assertThat(call.exit()).isEqualTo(2);
        assertThat(call.err()).contains("a file is in the way").doesNotContain("Exception");
    }

    @Test
    void anImportWithoutSubmitSaysThatWaitsAreUnknown(@TempDir Path folder) throws IOException {
        Path export = Files.writeString(
                folder.resolve("jobs.txt"),
                "JobID|Start|End|State\n1|2025-01-01T00:00:00|2025-01-01T01:00:00|COMPLETED\n");

        assertThat(Cli.ok("import", export, "--out", folder.resolve("run")).err())
                .contains("neither Submit nor Eligible");
    }

    @Test
    void aWorkloadInPlaceOfTheConfigurationIsCalledOne(@TempDir Path folder) throws IOException {
        Path csv = Files.writeString(folder.resolve("jobs.csv"), "submit,runtime,cpus\n0,60,1\n");
        Path export = Files.writeString(folder.resolve("jobs.txt"), "JobID|Submit|Elapsed|NCPUS\n1|0|00:01:00|1\n");

        for (Path file : List.of(Checkout.ROOT.resolve("examples/micro/workload.events"), csv, export)) {
            assertThat(Cli.run("run", file).err()).contains("this is a workload", "--workload");
        }
    }

    @Test
    void completionKnowsEveryCommandAndItsOptions() {
        assertThat(Cli.ok("completion").out())
                .contains("function _picocli_slurmlab_run()", "function _picocli_slurmlab_sacct()", "--plugin-dir");
    }
}
