package dev.slurmlab.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Random;

/** A writer in a process of its own, which stops halfway until its standard input ends. */
final class WriterProcess {
    static final String HALFWAY = "halfway";

    private WriterProcess() {}

    /** Returns once the writer is halfway. {@code limit} is the greatest size of a file, as for {@code ulimit -f}. */
    static Process start(Path dir, String limit) throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Process process = new ProcessBuilder(
                        "sh",
                        "-c",
                        "ulimit -f \"$0\" && exec \"$@\"",
                        limit,
                        java.toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-Dorg.sqlite.tmpdir=" + dir.getParent().getParent(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        WriterProcess.class.getName(),
                        dir.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(process.inputReader(StandardCharsets.UTF_8).readLine()).isEqualTo(HALFWAY);
        return process;
    }

    public static void main(String[] args) throws IOException {
        try (RunStore.Writer writer = RunStore.create(Path.of(args[0]), true)) {
            writer.recorded(Samples.job(99, 1, 2, 3).build());
            System.out.println(HALFWAY);
            System.in.readAllBytes();
            byte[] noise = new byte[6 << 20];
            new Random(1).nextBytes(noise);
            writer.input("noise").write(noise);
            writer.commit();
        } catch (UncheckedIOException e) {
            System.out.println(e.getMessage());
        }
    }
}
