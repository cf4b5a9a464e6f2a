package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.store.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarmStartTest {
    private static final long ORIGIN = 1_700_000_000;
    private static final String SITE = """
            SchedulerType=sched/backfill
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core
            PriorityType=priority/multifactor
            PriorityWeightFairshare=10000
            PriorityDecayHalfLife=1:00:00
            PriorityCalcPeriod=1
            LaunchLatency=0
            CompletionLatency=0
            NodeName=n[1-2] CPUs=1
            PartitionName=batch Nodes=ALL Default=YES
            """;
    private static final String ACCOUNTS = """
            add account lab
            add user ann account=lab
            add user bob account=lab
            """;

    @TempDir
    Path folder;

    /** Writes rows of id, user, submit, start, end and node, in seconds from the origin. */
    private Path history(String rows) throws IOException {
        StringBuilder text = new StringBuilder("JobID|User|Submit|Start|End|NodeList|NCPUS|Timelimit|State\n");
        for (String row : rows.lines().toList()) {
            String[] cells = row.split(" +", -1);
            for (int i = 2; i <= 4; i++) {
                cells[i] = Long.toString(ORIGIN + Long.parseLong(cells[i]));
            }
            text.append(String.join("|", cells)).append("|1|10:00:00|COMPLETED\n");
        }
        Files.writeString(folder.resolve("slurm.conf"), SITE);
        Files.writeString(folder.resolve("sacctmgr.script"), ACCOUNTS);
        return Files.writeString(folder.resolve("history.psv"), text);
    }

    private Cli run(Path history, long from, Object... more) {
        Stream<Object> words = Stream.of(
                "run", folder, "--workload", history, "--from", ORIGIN + from, "--out", folder.resolve("run"));
        return Cli.ok(Stream.concat(words, Stream.of(more)).toArray());
    }

    /** Each job's start, end and node, in the order of the ids. */
    private List<String> schedule() {
        try (RunStore store = RunStore.open(folder.resolve("run"));
                Stream<JobRecord> jobs = store.jobs()) {
            return jobs.sorted(Comparator.comparingLong(JobRecord::id))
                    .map(job -> (job.start() - ORIGIN) + " " + (job.end() - ORIGIN) + " " + job.nodeList())
                    .toList();
        }
    }

    @Test
    void earlierJobsRunAsRecordedAndOnlyLaterOnesCount() throws IOException {
        // Job 2 ends in the second in which it and job 1 start, and job 3 is still waiting at the warm start.
        Path history = history("""
                1 ann 0    500  3000 n2
                2 ann 10   500  500  n2
                3 ann 20   4000 4600 n1
                4 ann 1100 9000 9100 n1
                5 ann 1999 9100 9200 n1
                """);

        JsonObject summary =
                JsonParser.parseString(run(history, 1000, "--json").out()).getAsJsonObject();

        assertThat(schedule().subList(0, 4))
                .containsExactly("500 3000 n2", "500 500 n2", "1000 1600 n1", "1600 1700 n1");
        assertThat(summary.get("jobs").getAsInt()).isEqualTo(2);
        assertThat(summary.get("mean_wait_s").getAsDouble()).isBetween(250.0, 252.0);
        // 2,800 CPU-seconds on two CPUs, from the warm start to the last real end.
        assertThat(summary.get("utilization").getAsDouble()).isEqualTo(2800.0 / (2 * 8200));
    }

    @Test
    void aHeterogeneousJobThatHadEndedDoesNotRunAgain() throws IOException {
        run(history("""
                1+0 ann 0    100  200  n1
                1+1 ann 0    100  200  n2
                3   ann 1000 1000 1100 n1
                """), 500);

        assertThat(schedule().subList(0, 2)).containsExactly("100 200 n1", "100 200 n2");
    }

    // Ann has used much more than Bob in the history. sshare may show that he used more still before it.
    @ParameterizedTest
    @CsvSource({"100, 4", "1000000, 3"})
    void usageIsTheHistorysAndWhatSshareShowsBeyondIt(long bobs, int first) throws IOException {
        Path history = history("""
                1 ann 0     0     30000 n1
                2 ann 0     0     20100 n2
                3 ann 19000 30000 30100 n2
                4 bob 19000 30100 30200 n2
                5 bob 40000 40000 40100 n2
                """);
        Path sshare = Files.writeString(
                folder.resolve("shares"),
                "Account|User|RawShares|RawUsage\nlab||1|0\nlab|ann|1|40000\nlab|bob|1|" + bobs + "\n");

        run(history, 20_000, "--accounts", sshare, "--set", "PriorityDecayHalfLife=1-0");

        assertThat(schedule().get(first - 1)).isEqualTo("20100 20200 n2");
    }

    @Test
    void aStartAfterTheLastJobOrWithoutAHistoryIsRefused() throws IOException {
        Cli late = Cli.run("run", folder, "--workload", history("1 ann 0 0 10 n1\n"), "--from", "2030-01-01");
        Cli unrecorded = Cli.run("run", TinySite.write(folder), "--from", "2025-03-03T09:00");

        assertThat(List.of(late.exit(), unrecorded.exit())).containsOnly(2);
        assertThat(late.err()).contains("no job was submitted from 2030-01-01");
        assertThat(unrecorded.err()).contains("does not say when its jobs really started");
    }
}
