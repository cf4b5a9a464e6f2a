package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.history.Histories;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.store.RunStore;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores what really happened in a recording, with what its export leaves out, and asks what real sreport was asked. */
class RecordedSreportTest {
    private static final List<String> RECORDINGS = List.of("22.05", "22.05-options");
    private static final long EIGHT = 1_740_988_800;

    @TempDir
    static Path scratch;

    @BeforeAll
    static void storeEachRecording() {
        Site site =
                SlurmFiles.of(RecordedCommand.FOLDER).warnings(Warnings.IGNORE).site();
        Settings service = Settings.of("Users=root", "Flags=MAINT,IGNORE_JOBS");
        for (String recording : RECORDINGS) {
            Path export = RecordedCommand.FOLDER.resolve(recording).resolve("sacct-all-fields.txt");
            try (RunStore.Writer store = RunStore.create(scratch.resolve(recording), false);
                    Stream<JobRecord> jobs = Histories.read(export, ReadOptions.of(ZoneOffset.UTC, Warnings.IGNORE))
                            .records()) {
                store.began(site, EIGHT - 120);
                store.outage(new NodeOutage("n5", new TimeSpan(EIGHT, Times.NEVER), "DRAIN", "memory"));
                store.reservation(
                        new Reservation("service", new TimeSpan(EIGHT + 2400, EIGHT + 3000), "n[1-2]", service));
                jobs.map(RecordedSreportTest::withItsSuspension).forEach(store::recorded);
                store.commit();
            }
        }
    }

    static Stream<RecordedCommand> commands() {
        return RECORDINGS.stream().flatMap(recording -> RecordedCommand.all(recording, "sreport").stream());
    }

    @ParameterizedTest
    @MethodSource("commands")
    void printsTheSameBytes(RecordedCommand command) {
        Cli ours = command.askOf(scratch.resolve(Path.of(command.name()).getName(0)));

        assertThat(ours.out()).as(ours.err()).isEqualTo(command.output());
    }

    @ParameterizedTest
    @ValueSource(strings = {"22.05/sacct-truncate", "22.05/sacct-truncate-running", "22.05/sacct-window-suspended"})
    void sacctClipsAKnownSuspensionAsSlurmDoes(String name) {
        RecordedCommand command = RecordedCommand.named(name);

        assertThat(command.askOf(scratch.resolve("22.05")).out()).isEqualTo(command.output());
    }

    private static JobRecord withItsSuspension(JobRecord job) {
        List<TimeSpan> spans = job.id() == 1004 ? List.of(new TimeSpan(EIGHT + 200, EIGHT + 400)) : List.of();
        return job.toBuilder().suspensions(spans).build();
    }
}
