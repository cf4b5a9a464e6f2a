package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every command keeps to when it writes. */
class SafeOutputTest {
    private static final String SECRET = "made-up-secret";

    @TempDir
    Path temp;

    private Path site = Path.of("");
    private Path history = Path.of("");
    private Path run = Path.of("");

    @BeforeEach
    void writeASite() throws IOException {
        site = Files.createDirectory(temp.resolve("site"));
        run = temp.resolve("run");
        Files.writeString(site.resolve("slurm.conf"), """
                NodeName=n1 CPUs=4
                PartitionName=p Nodes=n1 Default=YES AllocNodes=%1$s
                JobCompLoc=https://elastic:%1$s@example.org/slurm
                AccountingStorageParameters=token=%1$s
                AccountingStoragePass=%1$s
                Prolog="/bin/notify %1$s"
                SuspendProgram="/bin/off %1$s"
                SchedulerParameters=bf_window=100,key=%1$s
                KeyOfALaterSlurm=%1$s
                """.formatted(SECRET));
        history = Files.writeString(site.resolve("workload.sacct"), """
                JobID|JobName|User|Account|Submit|Start|End|Timelimit|NCPUS|State
                1|=a\033[2Jb|@ann\033[31m|secretproject|2025-03-03T08:00:00|2025-03-03T08:00:00|2025-03-03T09:00:00|02:00:00|4|COMPLETED
                2|b|bobby|secretproject|2025-03-03T08:00:00|2025-03-03T09:00:00|2025-03-03T10:00:00|02:00:00|4|COMPLETED
                """);
    }

    private Cli sweep(Object... more) {
        Stream<Object> fixed =
                Stream.of("sweep", site, "--vary", "PriorityWeightAge=1,2", "--replicas", 2, "--out", run);
        return Cli.run(Stream.concat(fixed, Stream.of(more)).toArray());
    }

    private static List<Path> tree(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.toList();
        }
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    @Test
    void aPageReplacesOnlyAPageAndNeverAnInput() throws IOException {
        String before = Files.readString(history);
        Path notes = Files.writeString(temp.resolve("notes.txt"), "mine");
        Cli.ok("run", site, "--out", run);

        assertThat(Cli.run("report", run, "--out", history).err()).contains("already exists", "--force");
        assertThat(Cli.run("compare", run, run, "--out", notes).err()).contains("already exists");
        assertThat(Cli.run("report", run, "--out", run.resolve("run.db"), "--force")
                        .err())
                .contains("inputs");
        assertThat(Cli.run("validate", site, "--out", site.resolve("slurm.conf"), "--force")
                        .err())
                .contains("inputs");
        assertThat(Cli.run("generate", site, "--fit", history, "--out", history, "--force")
                        .err())
                .contains("inputs");
        assertThat(history).hasContent(before);

        Cli.ok("report", run, "--out", notes, "--force");
        Cli.ok("validate", site, "--out", notes);
        assertThat(notes).content().startsWith("<!DOCTYPE html>");
    }

    @Test
    void aFailureNamesTheFile() {
        Path blocked = history.resolve("below/jobs.events");

        assertThat(Cli.run("convert", history, blocked).err()).contains(blocked + ": cannot be written");
    }

    @ParameterizedTest
    @ValueSource(strings = {"site", "site/slurm.conf", "site/workload.sacct"})
    void outputIsAsPrivateAsItsMostPrivateInput(String input) throws IOException {
        Files.setPosixFilePermissions(temp.resolve(input), PosixFilePermissions.fromString("rwx------"));
        Path made = Files.createDirectory(temp.resolve("made"));
        run = made.resolve("sweep");

        assertThat(sweep().exit()).isZero();
        Cli.ok("run", site, "--out", made.resolve("run"));
        Cli.ok("import", history, "--config", site, "--out", made.resolve("import"));
        Cli.ok("report", made.resolve("run"), "--out", made.resolve("report.html"));
        Cli.ok("validate", site, "--out", made.resolve("validate.html"));
        Cli.ok("generate", site, "--fit", history, "--out", made.resolve("jobs.events"));

        for (Path path : tree(made)) {
            if (Files.isRegularFile(path) || made.equals(path.getParent())) {
                assertThat(mode(path)).as("%s", path).endsWith("------");
            }
        }
    }

    @Test
    void outputOfPublicInputFollowsTheUmask() throws IOException {
        Path plain = Files.createFile(temp.resolve("plain"));
        Cli.ok("convert", history, temp.resolve("jobs.events"));

        assertThat(mode(temp.resolve("jobs.events"))).isEqualTo(mode(plain));
    }

    @Test
    void noValueThatIsNotNeededIsStoredOrPrinted() throws IOException {
        Cli check = Cli.ok("check", site, "--json");
        assertThat(check.out() + check.err())
                .contains("JobCompLoc", "KeyOfALaterSlurm")
                .doesNotContain(SECRET);

        assertThat(sweep().err()).contains("Prolog is not modelled").doesNotContain(SECRET);
        for (Path path : tree(run)) {
            if (Files.isRegularFile(path)) {
                assertThat(Files.readString(path, StandardCharsets.ISO_8859_1)).doesNotContain(SECRET);
            }
        }

        Cli.ok("run", site, "--out", temp.resolve("stored"));
        try (RunStore store = RunStore.open(temp.resolve("stored"));
                InputStream conf = store.input("config/slurm.conf")) {
            assertThat(new String(conf.readAllBytes(), StandardCharsets.UTF_8))
                    .contains("bf_window=100")
                    .doesNotContain(SECRET);
        }
    }

    @Test
    void aFitMakesUpItsNames() {
        assertThat(Cli.ok("generate", site, "--fit", history).out())
                .contains("account1")
                .doesNotContain("bobby", "secretproject");
        assertThat(Cli.ok("generate", site, "--fit", history, "--keep-names").out())
                .contains("secretproject");
    }

    @Test
    void namesDriveNeitherATerminalNorASpreadsheet() {
        Cli.ok("import", history, "--out", run);

        assertThat(Cli.ok("sacct", "--run", run, "-o", "JobName").out()).contains("=a?[2Jb");
        assertThat(Cli.ok("timeline", "--run", run, "--by", "user").out()).contains(",'@ann?[31m,");
        assertThat(Cli.ok("convert", history, "--to", "csv").out()).contains(",'=a?[2Jb,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sweep.json", "slurm.conf", ".events.gz"})
    void aDamagedSweepIsNamedAndCanBeMadeAfresh(String ending) throws IOException {
        assertThat(sweep().exit()).isZero();
        Path notes = Files.writeString(run.resolve("results/notes.txt"), "mine");
        Path file = tree(run).stream()
                .filter(path -> path.toString().endsWith(ending))
                .findFirst()
                .orElseThrow();
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length / 2));

        for (Cli call : List.of(sweep(), Cli.run("sweep", run))) {
            assertThat(call.exit()).isEqualTo(2);
            assertThat(call.err()).contains(run.toString(), "is damaged", "--force");
        }
        assertThat(sweep("--force").exit()).isZero();
        assertThat(notes).hasContent("mine");
    }

    @Test
    void aSweepThatAnotherIsWritingIsOnlyShown() throws IOException {
        String shown = sweep().out();

        try (Staging other = new Output(false, Set::of).claim(run, Staging.Kind.NEW)) {
            assertThat(other.names()).isEmpty();
            assertThat(sweep("--force").err()).contains("another slurmlab is writing");
            assertThat(Cli.ok("sweep", run).out()).isEqualTo(shown);
            Files.delete(result());
            assertThat(Cli.run("sweep", run).err()).contains("another slurmlab is writing");
        }
    }

    @Test
    void aResultOfAnEarlierSweepIsRunAgain() throws IOException {
        assertThat(sweep("--set", "NodeName.n1.CPUs=8").exit()).isZero();
        byte[] late = Files.readAllBytes(result());
        String right = sweep("--force").out();
        Files.write(result(), late);

        assertThat(Cli.ok("sweep", run).out()).isEqualTo(right);
    }

    @Test
    void tooManyRunsOrUsersAreRefused() {
        assertThat(Cli.run("sweep", site, "--vary", "PriorityWeightAge=1,2,3", "--replicas", 100_000, "--out", run)
                        .err())
                .contains("past the limit of 200,000 runs");
        assertThat(Cli.run("generate", site, "--users", 1_000_000).err()).contains("200000");
    }

    @Test
    void aSweepCountsTheRowsThatItLeftOut() throws IOException {
        Files.writeString(
                history,
                "3|c|bobby|lab|2025-03-03T08:00:00|2025-03-03T10:00:00|2025-03-03T11:00:00|02:00:00|four|COMPLETED\n",
                StandardOpenOption.APPEND);

        assertThat(sweep().err()).contains("--skip-bad-rows");
        assertThat(sweep("--skip-bad-rows").out()).contains("Left out  1 row");
        assertThat(Cli.ok("sweep", run, "--json").out()).contains("\"rows_left_out\":1,");
        assertThat(run.resolve("report.html")).content().contains("1 row of the input");
    }

    @Test
    void resumingASweepReplacesNeitherAnInputNorWhatALinkLeadsTo() throws IOException {
        assertThat(sweep().exit()).isZero();
        Path notes = Files.writeString(temp.resolve("notes.txt"), "mine");
        Files.delete(run.resolve("groups.csv"));
        Files.createSymbolicLink(run.resolve("groups.csv"), notes);
        Path input = Files.copy(history, run.resolve("runs.csv"), StandardCopyOption.REPLACE_EXISTING);

        assertThat(sweep("--workload", input).err()).contains("one of this command's inputs");
        assertThat(input).hasSameTextualContentAs(history);
        Cli.ok("sweep", run);
        assertThat(notes).hasContent("mine");
    }

    @Test
    void aResultThatWasChangedIsRunAgain() throws IOException {
        String right = sweep().out();
        Path result = result();
        Files.writeString(result, Files.readString(result).replace("\"end\":", "\"end\":9"));

        Cli again = Cli.ok("sweep", run);

        assertThat(again.err()).contains("3 of 4 runs are already done");
        assertThat(again.out()).isEqualTo(right);
    }

    @ParameterizedTest
    @CsvSource({"1, p, may be days", "1-00:00:00, p\033x, control codes"})
    void aRowThatWouldBeMisreadOrStoredBadlyIsRefused(String limit, String partition, String message)
            throws IOException {
        Files.writeString(
                history,
                "JobID|User|Submit|Start|End|NCPUS|State|Timelimit|Partition\n1|ann|1740988800|1740988800|1741053600|1|COMPLETED|"
                        + limit + "|" + partition + "\n");

        assertThat(Cli.run("run", site).err()).contains("workload.sacct:2", message);
    }

    private Path result() throws IOException {
        return MoreFiles.listFiles(run.resolve("results")).stream()
                .filter(file -> file.toString().endsWith(".json"))
                .findFirst()
                .orElseThrow();
    }
}
