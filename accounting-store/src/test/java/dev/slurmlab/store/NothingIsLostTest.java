package dev.slurmlab.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.result.JobRecord;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class NothingIsLostTest {
    private static final List<JobRecord> EARLIER =
            List.of(Samples.job(1, 10, 20, 30).build());
    private static final List<JobRecord> LATER =
            List.of(Samples.job(2, 10, 20, 30).build());
    private static final int USER_VERSION_OFFSET = 60;

    @TempDir
    Path scratch;

    private Path runs = Path.of("");
    private Path dir = Path.of("");

    @BeforeEach
    void storeAnEarlierRun() {
        runs = scratch.resolve("runs");
        dir = runs.resolve("run");
        Samples.store(dir, EARLIER);
    }

    @Test
    void aKillLeavesTheEarlierRunAndTheNextWriterClearsUp() throws Exception {
        WriterProcess.start(dir, "unlimited").destroyForcibly().waitFor();

        assertThat(Samples.read(dir)).isEqualTo(EARLIER);
        assertThat(names(runs)).hasSize(2).first().asString().startsWith(".run.partial-");
        Samples.store(dir, LATER);
        assertThat(Samples.read(dir)).isEqualTo(LATER);
        assertThat(names(runs)).containsExactly("run");
    }

    @Test
    void anInterruptLeavesNothingBehind() throws Exception {
        Process writer = WriterProcess.start(dir, "unlimited");
        // Process.destroy would also close its input, and so let it go on.
        writer.toHandle().destroy();
        writer.waitFor();

        assertThat(Samples.read(dir)).isEqualTo(EARLIER);
        assertThat(names(runs)).containsExactly("run");
    }

    @Test
    void aFullDiskLeavesTheEarlierRun() throws Exception {
        Process writer = WriterProcess.start(dir, "4096");
        writer.getOutputStream().close();

        assertThat(writer.inputReader(StandardCharsets.UTF_8).readLine()).contains(dir + ": the run was not stored");
        writer.waitFor();
        assertThat(Samples.read(dir)).isEqualTo(EARLIER);
        assertThat(names(runs)).containsExactly("run");
    }

    @Test
    void aSecondWriterIsRefusedAndReadersKeepTheirRun() throws Exception {
        Process first = WriterProcess.start(dir, "unlimited");
        try (RunStore reader = RunStore.open(dir)) {
            assertThatThrownBy(() -> RunStore.create(dir, true)).hasMessageContaining("another slurmlab is writing");
            first.getOutputStream().close();
            first.waitFor();

            assertThat(reader.jobs()).containsExactlyElementsOf(EARLIER);
        } finally {
            first.destroy();
        }
        assertThat(Samples.read(dir)).extracting(JobRecord::id).containsExactly(99L);
    }

    @Test
    void aWriterOnAnotherHostIsLeftAlone() throws IOException {
        Path claim = Files.createDirectory(runs.resolve(".run.partial-999999999-1-abc@elsewhere.example"));

        assertThatThrownBy(() -> RunStore.create(dir, true))
                .hasMessageContaining("if it has ended, remove " + claim.toRealPath());
        assertThat(claim).exists();
    }

    @Test
    void ofManyWritersAtOnceOneWins() {
        Path fresh = runs.resolve("fresh");

        List<Long> winners = LongStream.rangeClosed(1, 8)
                .parallel()
                .filter(id -> stores(fresh, id))
                .boxed()
                .toList();

        assertThat(Samples.read(fresh)).extracting(JobRecord::id).isEqualTo(winners);
    }

    private static boolean stores(Path folder, long id) {
        try (RunStore.Writer writer = RunStore.create(folder, false)) {
            writer.recorded(Samples.job(id, 10, 20, 30).build());
            writer.commit();
            return true;
        } catch (InputException refused) {
            return false;
        }
    }

    @Test
    void forceNeverRemovesAFileOfTheUsers() throws IOException {
        Path page = Files.writeString(dir.resolve("report.html"), "mine");
        Path log = Files.writeString(dir.resolve("squeue.out"), "mine");
        Path other = Files.createDirectory(runs.resolve("other"));
        Files.writeString(other.resolve("run.db"), "another program's");

        Samples.store(dir, LATER);
        try (RunStore.Writer writer = RunStore.create(dir, true)) {
            Files.writeString(writer.folder().resolve("squeue.out"), "new");
            assertThatThrownBy(writer::commit).hasMessageContaining("squeue.out: is in the way");
        }

        assertThat(List.of(page, log)).allSatisfy(file -> assertThat(file).hasContent("mine"));
        assertThatThrownBy(() -> RunStore.create(other, true)).hasMessageContaining("is not a run");
    }

    @Test
    void aKillBetweenTheTwoRenamesLosesNothing() throws IOException {
        Files.move(dir, runs.resolve(".run.replaced"));

        assertThat(Samples.read(dir)).isEqualTo(EARLIER);
        assertThatThrownBy(() -> RunStore.create(dir, false)).hasMessageContaining("already holds a run");
        assertThat(names(runs)).containsExactly("run");
    }

    @Test
    void closingWithoutACommitChangesNothing() throws IOException {
        try (RunStore.Writer writer = RunStore.create(runs.resolve("other"), false)) {
            LATER.forEach(writer::recorded);
        }

        assertThat(names(runs)).containsExactly("run");
    }

    @Test
    void onlyARunIsReplacedAndOnlyByForce() throws IOException {
        Path notes = Files.writeString(scratch.resolve("notes.txt"), "mine");

        assertThatThrownBy(() -> RunStore.create(dir, false)).hasMessageContaining("--force");
        assertThatThrownBy(() -> RunStore.create(runs, true)).hasMessageContaining("is not a run");
        assertThatThrownBy(() -> RunStore.create(notes, true)).hasMessageContaining("is not a run");
        assertThat(names(scratch)).containsExactly("notes.txt", "runs");
    }

    @Test
    void replacingDropsTheRunsOwnFilesAndKeepsTheUsers() throws IOException {
        Files.writeString(dir.resolve("notes.txt"), "mine");
        try (RunStore.Writer writer = RunStore.create(dir, true)) {
            Files.writeString(writer.folder().resolve("squeue.out"), "old");
            writer.commit();
        }
        assertThat(names(dir)).containsExactly("notes.txt", "run.db", "squeue.out");

        Samples.store(dir, LATER);

        assertThat(names(dir)).containsExactly("notes.txt", "run.db");
        assertThat(names(runs)).containsExactly("run");
    }

    @Test
    void manyReadersShareAReadOnlyFolder() throws IOException {
        Files.setPosixFilePermissions(dir.resolve("run.db"), PosixFilePermissions.fromString("r--r--r--"));
        Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("r-xr-xr-x"));
        Object modified = Files.getLastModifiedTime(dir);

        assertThat(IntStream.range(0, 8).parallel().mapToObj(i -> Samples.read(dir)))
                .containsOnly(EARLIER);
        assertThat(Files.getLastModifiedTime(dir)).isEqualTo(modified);
    }

    @Test
    void aNewerFileIsRefusedByName() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(dir.resolve("run.db").toFile(), "rw")) {
            file.seek(USER_VERSION_OFFSET);
            file.writeInt(99);
        }

        assertThatThrownBy(() -> RunStore.open(dir)).hasMessageContaining("newer slurmlab: it has format 99");
    }

    @Test
    void aDamagedFileIsRefusedAndCanBeReplaced() throws IOException {
        byte[] whole = Files.readAllBytes(dir.resolve("run.db"));
        byte[] overwritten = whole.clone();
        Arrays.fill(overwritten, 8192, whole.length, (byte) 7);
        List<byte[]> damaged = List.of(
                new byte[0],
                "JobID|State\n".getBytes(StandardCharsets.UTF_8),
                Arrays.copyOf(whole, 16_384),
                Arrays.copyOf(whole, whole.length - 100),
                overwritten);

        for (byte[] bytes : damaged) {
            Files.write(dir.resolve("run.db"), bytes);
            assertThatThrownBy(() -> Samples.read(dir))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("run.db: is damaged");
        }
        Samples.store(dir, LATER);
        assertThat(Samples.read(dir)).isEqualTo(LATER);
    }

    private static List<String> names(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        }
    }
}
