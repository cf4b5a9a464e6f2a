package dev.slurmlab.formats.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.formats.history.Histories;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportsTest {
    private static final String HEAD =
            "JobID|JobIDRaw|User|Partition|Submit|Eligible|Start|End|Timelimit|State|ReqTRES|AllocTRES|ReqMem|SubmitLine\n";

    private static String row(String id, String times, String state, String rest) {
        String moments = Arrays.stream(times.split(" ", -1))
                .map(time -> time.equals("-") ? "Unknown" : Long.toString(1_700_000_000L + Long.parseLong(time)))
                .collect(Collectors.joining("|"));
        return (id.contains("|") ? id : id + "|" + id) + "|u|p|" + moments + "|00:10:00|" + state + "|" + rest + "\n";
    }

    private static List<JobRecord> records(String text) {
        History history = Histories.read(TextFile.ofText("w", text), ReadOptions.of(ZoneOffset.UTC, Warnings.IGNORE));
        try (Stream<JobRecord> records = history.records()) {
            return records.toList();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            cpu=8,mem=8G,node=2|cpu=8,mem=8G,node=2|8G| => -N 2 -n 8 --ntasks-per-node=4 --mem=4096
            cpu=8,mem=8000M,node=1|cpu=8,mem=8000M,node=3|| => -n 8 --mem-per-cpu=1000
            cpu=8,mem=8000M,node=1|cpu=8,mem=24000M,node=3|| => -n 8 --mem=8000
            cpu=8,mem=64000M,node=1|cpu=8,node=1|| => -N 1 -n 8
            cpu=1,node=1|cpu=2,node=1|2147486648Mn| => -N 1 -n 1 --mem-per-cpu=3000
            cpu=1,node=1|cpu=32,node=1|62.50Gn| => -N 1 -n 1 --mem=64000 --exclusive
            cpu=1,gres/gpu=6,node=1|cpu=2,gres/gpu=6,node=2|| => --gpus=6
            cpu=1,gres/gpu=2,mem=1G,node=1|cpu=6,gres/gpu=2,mem=9G,node=1|| => -N 1 -n 6 --mem=9216 --gres=gpu:2
            cpu=6,node=1|cpu=8,node=1|0n| => -N 1 -n 8
            cpu=72,gres/gpu=4,node=1|cpu=72,gres/gpu=8,node=2|| => -n 72 --gres=gpu:4
            cpu=72,gres/gpu=4,node=1|cpu=72,gres/gpu=4,node=2|| => -n 72 --gpus=4
            cpu=36,gres/gpu=1,node=1|cpu=36,gres/gpu=4,node=1|| => -N 1 -n 36 --gres=gpu:1 --exclusive
            cpu=2,gres/gpu:a=4,gres/gpu=4,license/x=2,node=2|cpu=2,node=2|| => -N 2 -n 2 --ntasks-per-node=1 --gres=gpu:a:2 -L x:2
            cpu=2,gres/gpu=3,node=2|cpu=2,node=2|| => -N 2 -n 2 --ntasks-per-node=1 --gpus=3
            cpu=8,node=1|cpu=8,node=1||sbatch -n2 -c4 --nice=7 -d afterok:3 -x n1 --wrap a | b => -d afterok:3 --nice=7 -n 2 -c 4 -x n1
            cpu=8,node=1|cpu=8,node=1||/usr/bin/sbatch -c4 job.sh => -N 1 -n 2 -c 4
            """)
    void recoversTheRequest(String columns, String options) {
        assertThat(Sample.of(HEAD + row("1", "0 0 5 65", "COMPLETED", columns)).options(0))
                .isEqualTo("--uid=u -p p -t 10 " + options);
    }

    @Test
    void warnsOfOptionsAfterAWrappedCommand() {
        String size = "cpu=1,node=1|cpu=1,node=1||";
        assertThat(Sample.of(HEAD + row("1", "0 0 5 65", "COMPLETED", size + "sbatch --wrap date --nice=7"))
                        .warnings())
                .anyMatch(warning -> warning.contains("options after --wrap"));
        assertThat(Sample.of(HEAD + row("1", "0 0 5 65", "COMPLETED", size + "sbatch --nice=7 --wrap date"))
                        .warnings())
                .noneMatch(warning -> warning.contains("--wrap"));
    }

    @Test
    void replaysEachWayOfEnding() {
        String size = "cpu=1,node=1|cpu=1,node=1||";
        Sample sample = Sample.of(HEAD
                + row("1", "0 40 50 665", "TIMEOUT", size)
                + row("2", "1 1 - 31", "CANCELLED by 5", size)
                + row("3", "2 - - -", "PENDING", size)
                + row("4", "3 3 10 20", "REQUEUED", size)
                + row("4", "20 140 150 190", "OUT_OF_MEMORY", size)
                + row("5+0|5", "30 30 31 41", "COMPLETED", size)
                + row("7_[1-4%2]|7", "35 35 - -", "PENDING", size)
                + row("5+1|6", "30 30 31 41", "COMPLETED", "cpu=4,node=1|cpu=4,node=1||"));
        assertThat(sample.events()
                        .replaceAll("-e submit_batch_job \\| | --uid=u -p p -t 10| pseudo.job", "")
                        .lines())
                .containsExactly(
                        "# origin=1700000000",
                        "# window=1700000000,1700000000,1700000665,1700000725",
                        "-dt 0 -jid 1 -sim-walltime -1 -sim-ran 50 665 --begin=now+40 -N 1 -n 1",
                        "-dt 1 -jid 2 -sim-walltime -1 -cancel-in 30 -sim-never-ran -n 1",
                        "-dt 2 -jid 3 -sim-walltime -1 -sim-never-ran -n 1 --hold",
                        "-dt 3 -jid 4 -sim-walltime 40 -sim-state OUT_OF_MEMORY -sim-ran 150 190 -sim-requeued 10 20 '' REQUEUED -N 1 -n 1 --requeue",
                        "-dt 30 -jid 5 -sim-walltime 10 -sim-ran 31 41 -N 1 -n 1 : -N 1 -n 4",
                        "-dt 35 -jid 7 -sim-walltime -1 -sim-never-ran -sim-array 7 --array=1-4%2 -n 1");
    }

    @Test
    void tellsRunsOfARequeuedJobFromOverlappingExports() {
        String size = "cpu=1|cpu=1||";
        List<JobRecord> records = records(HEAD
                + row("4", "20 20 30 -", "RUNNING", size)
                + row("4", "0 0 10 20", "PREEMPTED", size)
                + HEAD
                + row("4", "20 20 30 90", "COMPLETED", size));
        assertThat(records)
                .extracting(job -> job.state() + " " + job.restarts() + " " + job.requeued())
                .containsExactly("PREEMPTED 0 true", "COMPLETED 1 false");
    }

    @Test
    void findsTheCellsThatHoldDelimitersAndLineBreaks() {
        String times = "|1700000000|1700000001|";
        List<JobRecord> records = records("JobID|JobName|Submit|Start|Constraints|SubmitLine\n"
                + "1|a|b" + times + "x|y|sbatch -C x|y --wrap ls | wc\n"
                + "2|two\n\nlines" + times + "|sbatch -J a\n  -n2\n"
                + "2.batch|batch" + times + "|\n"
                + "3|c" + times + "|\n");
        assertThat(records)
                .extracting(job ->
                        List.of(job.name(), job.constraints(), job.columns().getOrDefault("SubmitLine", "")))
                .containsExactly(
                        List.of("a|b", "x|y", "sbatch -C x|y --wrap"),
                        List.of("two\n\nlines", "", "sbatch -J a -n2"),
                        List.of("c", "", ""));
    }

    @Test
    void aNameMayHoldBothADelimiterAndLineBreaks() {
        List<JobRecord> records = records("""
                JobID|Submit|JobName|NodeList
                1|1700000000|ls | wc
                -l|n3
                2|1700000000|a|b|c
                d
                e|n4
                3|1700000000|plain|n5
                Done
                """);
        assertThat(records)
                .extracting(job -> job.name() + " on " + job.nodeList())
                .containsExactly("ls | wc\n-l on n3", "a|b|c\nd\ne on n4", "plain on n5");
    }

    @Test
    void keepsOnlyTheTextThatTypedValuesLose() {
        List<JobRecord> records = records(Sample.EXPORT.replace("FAILED", "CANCELLED by 9"));
        assertThat(records.get(0).columns()).isEmpty();
        assertThat(records.get(1).columns()).isEqualTo(Map.of("State", "CANCELLED by 9", "ReqMem", "1000Mc"));
    }

    @Test
    void readsJobcompJsonAndFixedWidths() {
        assertThat(Sample.strict(Sample.JOBCOMP).options(0))
                .isEqualTo("--uid=ann -J 'my job' -A lab -q normal -p p -t 7 -N 1 -n 4");
        assertThat(Sample.of(Sample.JSON).options(0)).isEqualTo("--uid=ann -t 30 --array=1,3-5 -n 4 --gres=gpu:1");
        Sample fixed = Sample.of(Sample.FIXED);
        assertThat(fixed.workload().submissions()).isOne();
        assertThat(fixed.job(0).endState()).isEqualTo(JobState.CANCELLED);
        assertThat(fixed.job(0).runTime()).isEqualTo(600);
    }

    @Test
    void separatesJobcompLinesThatSlurmCut() {
        String cut = Sample.JOBCOMP
                .replace("JobId=5", "JobId=4")
                .replace("/a b", "/" + "d".repeat(2000))
                .substring(0, 1023);
        assertThat(records(cut + Sample.JOBCOMP)).extracting(JobRecord::id).containsExactly(4L, 5L);
    }

    @Test
    void refusesTheBadRowOfAJobAndPassesOverOthers() {
        String export = Sample.EXPORT.replace("2025-03-14T09:00:00", "2025-13-14T09:00:00");
        assertThatThrownBy(() -> Sample.of(export)).hasMessageStartingWith("w:3: Start: '2025-13-14");
        String cut = Sample.EXPORT.substring(0, Sample.EXPORT.length() - 60);
        assertThatThrownBy(() -> Sample.of(cut)).hasMessageStartingWith("w:3: the row has");
        String cutStep = cut.replace("12_3|13", "11.0|11.0");
        assertThat(Sample.of(cutStep).warnings()).singleElement().asString().startsWith("w:3: the row has");
        assertThatThrownBy(() -> Sample.strict(cutStep)).hasMessageStartingWith("w:3: the row has");
    }

    @Test
    void namesMissingColumnsAndTheCommandThatWouldDo() {
        assertThatThrownBy(() -> Sample.of("JobID|State|Start|End\n1|COMPLETED|1700000000|1700000009\n"))
                .hasMessageContaining("lacks the columns: Submit, ReqTRES")
                .hasMessageContaining("sacct -a -X -D -P");
    }

    @Test
    void namesAnHourThatDaylightSavingRepeats() {
        byte[] export = """
                JobID|User|Partition|Submit|Start|End|Elapsed|Timelimit|NCPUS
                1|u|p|2024-11-03T01:50:00|2024-11-03T01:10:00|2024-11-03T01:20:00|00:10:00|01:00:00|1
                """.getBytes(StandardCharsets.UTF_8);
        Sample sample = Sample.of(export, ZoneId.of("America/New_York"), List.of(), false);
        assertThat(sample.job(0).recorded()).contains(new Submission.Recorded(1200, 1800, ""));
        assertThat(sample.warnings()).singleElement().asString().contains("daylight saving repeats");
    }
}
