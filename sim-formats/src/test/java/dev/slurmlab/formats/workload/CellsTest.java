package dev.slurmlab.formats.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.formats.history.Histories;
import dev.slurmlab.formats.sbatch.KeptOptions;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.time.ZoneOffset;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cells that a spreadsheet rewrote, that Slurm marked as unset, or that are faulty. */
class CellsTest {
    private static final String HEAD = "JobID|User|Submit|Start|End|Elapsed|Timelimit|NCPUS|AllocTRES|Restarts\n";
    private static final String SIX_HOURS = "1|u|1700000000|1700000000|1700021600|";

    private static JobRecord record(String text) {
        try (Stream<JobRecord> records = Histories.read(
                        TextFile.ofText("w", text), ReadOptions.of(ZoneOffset.UTC, Warnings.IGNORE))
                .records()) {
            return records.findFirst().orElseThrow();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"06:00:00", "6:00:00", "6:00", "360:00", "0.25", "0,25", "2.5E-1", "21600", "21600.0", "junk"})
    void startAndEndSettleElapsed(String elapsed) {
        assertThat(Sample.of(HEAD + SIX_HOURS + elapsed + "|12:00:00|1||\n")
                        .job(0)
                        .runTime())
                .isEqualTo(21_600);
    }

    @Test
    void aWholeDayIsNotOneSecond() {
        assertThat(Sample.of(HEAD + "1|u|1700000000|1700000000|1700086400|1|2-00:00:00|1||\n")
                        .job(0)
                        .runTime())
                .isEqualTo(86_400);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            JobID|Submit|Elapsed|NCPUS~1|1700000000|0.25|1 => fraction of a day
            JobID|Submit|Elapsed|NCPUS~1|1700000000|6:00|1 => hours and minutes
            JobID|Submit|Elapsed|Timelimit|NCPUS~1|1700000000|06:00:00|0.5|1 => fraction of a day
            JobID|Submit|Elapsed|Timelimit|NCPUS~1|1700000000|06:00:00|12:00|1 => hours and minutes
            JobID|Submit|Start|End|Elapsed|NCPUS~1|1700000000|1700000000|1700003600|0.25|1 => neither fits
            JobID|Submit|Start|End|Elapsed|NCPUS~1|1700000000|1700000000|1700003600|06:00:00|1 => but Elapsed is
            JobID|Submit|Elapsed|NCPUS~1|25-03-14 08:00:00|06:00:00|1 => first or last
            submit,runtime~0,0.25 => fraction of a day
            submit,runtime~0,6:00 => hours and minutes
            submit,runtime,time_limit~0,21600,12:00 => hours and minutes
            JobID|Submit|Elapsed|NCPUS~1|3025-03-03T00:00:00|06:00:00|1 => year 2099
            submit,runtime~3025-03-03 00:00:00,60 => year 2099
            -dt 0 -e sbatch | -n 1~-dt 31536000000 -e sbatch | -n 1 => year 2099
            -dt 0 -e sbatch | -n 1~-dt 1 -e sbatch | --begin=3025-01-01 => year 2099
            ; UnixStartTime: 33000000000~1 10 5 100 8 -1 -1 16 600 -1 1 3 4 9 1 1 -1 -1 => year 2099
            """)
    void whatCannotBeToldOrIsFarOffIsRefused(String text, String cause) {
        assertThatThrownBy(() -> Sample.of(text.replace('~', '\n')))
                .hasMessageStartingWith("w:2: ")
                .hasMessageContaining(cause);
    }

    @Test
    void aFaultThatPlaysNoPartKeepsTheRow() {
        Sample sample =
                Sample.of(HEAD + SIX_HOURS + "06:00:00|12:00:00|4x|cpu=4,energy=18446744073709551614,fs/disk=?|many\n");
        assertThat(sample.job(0).request().tasks()).isEqualTo(4);
    }

    @Test
    void aSpreadsheetsTotalIsNoJobAndItsExponentIsRead() {
        Sample sample = Sample.of(HEAD + SIX_HOURS + "06:00:00|12:00:00|1.2E+03||\nTotal|||||||1200||\n");
        assertThat(sample.workload().submissions()).isOne();
        assertThat(sample.job(0).request().tasks()).isEqualTo(1200);
    }

    @Test
    void aTresListHasAThousandEntriesAtMost() {
        String list = IntStream.range(1, 1000)
                .mapToObj(i -> ",gres/g" + i + "=1")
                .collect(Collectors.joining("", "cpu=1", ""));
        String row = HEAD + SIX_HOURS + "06:00:00|12:00:00|1|" + list;
        assertThat(record(row + "|\n").allocated().names()).hasSize(1000);
        assertThatThrownBy(() -> record(row + ",node=1|\n")).hasMessageContaining("limit of 1,000");
    }

    private static JobRecord json(String times, String rest) {
        return record("{\"jobs\": [{\"job_id\": 2, \"time\": {\"submission\": 1700000000, \"eligible\": 1700000000, "
                + times + "}, " + rest + "}]}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0",
                "null",
                "4294967294",
                "4294967295",
                "18446744073709551614",
                "-2",
                "{\"set\": false, \"number\": 0}",
                "{\"set\": false, \"infinite\": true}"
            })
    void jsonMarksWhatIsUnsetInManyWays(String unset) {
        JobRecord job = json(
                "\"start\": " + unset + ", \"end\": 1700000900",
                "\"state\": {\"current\": \"CANCELLED\"}, \"het\": {\"job_id\": " + unset
                        + "}, \"required\": {\"CPUs\": 1, \"memory_per_cpu\": " + unset + "}");
        assertThat(job.started()).isFalse();
        assertThat(job.displayId()).isEqualTo("2");
        assertThat(job.requested()).isEqualTo(Tres.parse("cpu=1"));
    }

    @ParameterizedTest
    @CsvSource({"PENDING, REQUEUED, REQUEUED", "PENDING, RESIZING, RESIZING", "COMPLETING, CANCELLED, CANCELLED"})
    void jsonListsAStateWithItsFlags(String first, String second, JobState state) {
        JobRecord job = json(
                "\"start\": 1700000100, \"end\": 1700000900",
                "\"state\": {\"current\": [\"" + first + "\", \"" + second + "\"]}");
        assertThat(job.state()).isEqualTo(state);
        assertThat(job.start()).isEqualTo(1_700_000_100);
    }

    @Test
    void jsonOfTheFirstReleaseHasNoTrueStart() {
        JobRecord job = json(
                "\"start\": 1700000000, \"end\": 1700000900, \"elapsed\": 200, \"suspended\": 0",
                "\"state\": {\"current\": \"COMPLETED\"}, \"required\": {\"CPUs\": 1, \"memory\": 100}");
        assertThat(job.start()).isEqualTo(1_700_000_700);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            /usr/bin/sbatch -n2 --export=A=secret -c 4 job.sh -p secret => sbatch -n2 -c 4
            sbatch --export secret --comm secret --comment=secret -Hvosecret --mem 4G => sbatch -H --mem 4G
            sbatch --comment=a secret -p secret => sbatch
            sbatch -t 5 --wrap=mysql -psecret => sbatch -t 5 --wrap --...
            sbatch -t 5 --token=secret -n 1 => sbatch -t 5 --...
            sbatch --bb=secret --extra secret => sbatch --bb=... --extra=...
            srun -n1 curl -H secret : -n2 secret => srun -n1 :
            python submit.py --key secret => ''
            """)
    void aSubmitLineKeepsOnlyOptionsThatBearOnScheduling(String line, String kept) {
        assertThat(KeptOptions.of(line)).isEqualTo(kept);
    }
}
