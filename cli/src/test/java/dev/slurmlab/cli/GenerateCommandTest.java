package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GenerateCommandTest {
    private static final Path MICRO = Checkout.ROOT.resolve("examples/micro");

    @TempDir
    Path temp;

    @Test
    void theMicroWorkloadComesFromItsDescription() throws IOException {
        Cli call = Cli.ok("generate", MICRO, "--description", MICRO.resolve("description.conf"));

        // The dates alone follow TZ, and they are in the header.
        assertThat(jobLines(call.out()))
                .hasSize(500)
                .isEqualTo(jobLines(Files.readString(MICRO.resolve("workload.events"))));
        assertThat(call.err()).doesNotContain("warning").contains("130.0% of the CPUs");
    }

    private static List<String> jobLines(String events) {
        return events.lines().filter(line -> line.startsWith("-dt")).toList();
    }

    @Test
    void generatedUsersCanRunEveryJobUnderTheWrittenAccounts() throws IOException {
        Path description = Files.writeString(temp.resolve("mix"), """
                Users=12 Jobs=60
                QOSName=short Priority=10 MaxWall=20 MaxJobsPerUser=2
                JobClass=a QOS=short,normal CPUs=1..30 RunTime=5..60
                JobClass=b GPUs=1 Array=3 RunTime=5 Load=0.1
                """);
        Path events = temp.resolve("jobs.events.gz");
        Path accounts = temp.resolve("accounts");

        Cli.ok("generate", MICRO, "--description", description, "--out", events, "--write-accounts", accounts);

        assertThat(Files.readAllBytes(events)).startsWith(0x1f, 0x8b);
        assertThat(accounts).content().contains("user12", "short");
        assertThat(Cli.ok("run", MICRO, "--workload", events, "--accounts", accounts, "--json")
                        .out())
                .contains("\"rejected\": 0", "\"never_started\": 0");
    }

    @Test
    void aFileIsReplacedOnlyByForce() throws IOException {
        Path file = Files.writeString(temp.resolve("mine"), "precious");

        assertThat(Cli.run("generate", MICRO, "--jobs", 5, "--out", file).exit())
                .isEqualTo(2);
        assertThat(Cli.run("generate", MICRO, "--load", "much", "--out", file, "--force")
                        .err())
                .startsWith("--load: ");
        assertThat(file).hasContent("precious");
        Cli.ok("generate", MICRO, "--jobs", 5, "--out", file, "--force");
        assertThat(jobLines(Files.readString(file))).hasSize(5);
    }

    @Test
    void jobsThatTheControllerWouldRefuseAreNamed() throws IOException {
        Path description = Files.writeString(temp.resolve("mix"), "Jobs=5\nJobClass=odd QOS=absent RunTime=5");

        assertThat(Cli.ok("generate", MICRO, "--description", description).err())
                .contains("class odd could never run");
    }

    @Test
    void fitsARealExport() {
        Path real = Checkout.shared("data/ub-micro-v1/real_slurm_run");

        Cli call = Cli.ok("generate", real, "--fit", real.resolve("slurm_acct.out"), "--jobs", 200, "--load", 0.5);

        assertThat(jobLines(call.out())).hasSize(200).anyMatch(line -> line.contains("user5"));
        assertThat(call.err()).contains("50.0% of the CPUs");
    }
}
