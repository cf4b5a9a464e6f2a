package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.formats.sbatch.KeptOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Imports what real Slurm exported, and asks what real Slurm was asked. */
class RecordedSacctTest {
    private static final List<String> RECORDINGS = List.of("22.05", "26.05", "22.05-options");

    /** The job that was suspended, at a time which the export does not give. */
    private static final String SUSPENDED_JOB = "1004 ";

    @TempDir
    static Path scratch;

    @BeforeAll
    static void importEachRecording() {
        for (String recording : RECORDINGS) {
            Path export = RecordedCommand.FOLDER.resolve(recording).resolve("sacct-all-fields.txt");
            Cli.ok("import", export, "--out", scratch.resolve(recording));
        }
    }

    static Stream<RecordedCommand> commands() {
        return RECORDINGS.stream()
                .flatMap(recording -> RecordedCommand.all(recording, "sacct").stream())
                .filter(command -> !command.name().endsWith("while-running"));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void printsTheSameBytes(RecordedCommand command) {
        Cli ours = command.askOf(scratch.resolve(Path.of(command.name()).getName(0)));

        if (command.name().contains("-bad-")) {
            assertThat(ours.exit()).isEqualTo(2);
            assertThat(ours.err()).startsWith(command.output());
        } else if (command.words().contains("--truncate")) {
            assertThat(without(SUSPENDED_JOB, ours.out())).isEqualTo(without(SUSPENDED_JOB, command.output()));
        } else {
            assertThat(ours.out()).as(ours.err()).isEqualTo(withKeptOptions(without(".batch", command.output())));
        }
    }

    private static String without(String mark, String table) {
        return table.replaceAll("(?m)^\\S*" + Pattern.quote(mark) + ".*\n", "");
    }

    /** An import stores only the options of a SubmitLine. */
    private static String withKeptOptions(String table) {
        return Pattern.compile("(?<=\\|)(?:\\S*/)?(?:sbatch|srun|salloc) [^|\n]*")
                .matcher(table)
                .replaceAll(line -> Matcher.quoteReplacement(KeptOptions.of(line.group())));
    }
}
