package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imports small exports, and queries them with sacct, timeline and sreport. */
class ImportTest {
    private static final String HEADER =
            "JobID|JobIDRaw|User|Account|Submit|Eligible|Start|End|Elapsed|Suspended|State|NCPUS|MyNote\n";

    @TempDir
    Path scratch;

    @Test
    void overlappingExportsGiveEachRunOnceInEitherOrder() throws IOException {
        Path early = export("early", """
                1|1|ann|a|@08:00|@08:00|@08:00|@09:00|01:00:00|00:00:00|PREEMPTED|2|x
                2|2|bob|a|@08:10|@08:10|@08:20|Unknown|01:00:00|00:00:00|RUNNING|4|old
                3_[1-2]|3|bob|b|@08:30|@08:30|Unknown|Unknown|00:00:00|00:00:00|PENDING|1|
                """);
        Path late = export("late", """
                1|1|ann|a|@09:00|@09:00|@10:00|@11:00|01:00:00|00:00:00|COMPLETED|2|x
                2|2|bob|a|@08:10|@08:10|@08:20|@10:20|02:00:00|00:00:00|TIMEOUT|4|new
                3_1|4|bob|b|@08:30|@08:30|@10:00|@10:01|00:01:00|00:00:00|COMPLETED|1|
                3_2|3|bob|b|@08:30|@08:30|@10:00|@10:01|00:01:00|00:00:00|COMPLETED|1|
                """);

        for (List<Path> files : List.of(List.of(early, late), List.of(late, early))) {
            assertThat(Cli.ok("import", files.get(0), files.get(1), "--out", run(), "--force")
                            .out())
                    .contains("Imported 5 job records", "dropped 2");
            assertThat(sacct("-D", "-o", "JobID,State,Restarts,MyNote"))
                    .containsExactly(
                            "1|PREEMPTED|0|x",
                            "2|TIMEOUT|0|new",
                            "3_1|COMPLETED|0|",
                            "3_2|COMPLETED|0|",
                            "1|COMPLETED|1|x");
            assertThat(sacct("-j", "1,3_[2]", "-o", "JobID,State")).containsExactly("3_2|COMPLETED", "1|COMPLETED");
        }
    }

    @Test
    void jobsThatShareAnIdAreAllKeptOnce() throws IOException {
        String head = "job_id,submit_time,start_time,end_time,state\n";
        String twins = "7,@08:00,@08:00,@09:00,COMPLETED\n".repeat(2);
        Path early = write("early", head + twins + "7,@08:00,@08:00,@09:10,FAILED\n7,@08:00,@08:00,,RUNNING\n");
        Path late = write("late", head + twins + "7,@08:00,@08:00,@09:20,TIMEOUT\n7,@08:00,@08:00,@09:30,FAILED\n");

        assertThat(imported(early)).contains("Imported 4 job records").doesNotContain("dropped");
        assertThat(imported(early, early)).contains("Imported 4 job records", "dropped 4");
        for (List<Path> files : List.of(List.of(early, late), List.of(late, early))) {
            assertThat(imported(files.toArray())).contains("Imported 5 job records", "dropped 3");
            assertThat(sacct("-o", "State"))
                    .containsExactlyInAnyOrder("COMPLETED", "COMPLETED", "FAILED", "TIMEOUT", "FAILED");
        }
    }

    @Test
    void rowsOfOneExportThatEndApartAreBothKept() throws IOException {
        imported(write("jobs", """
                JobID|Submit|Start|End|State
                7|@08:00|@08:00|@09:00|COMPLETED
                7|@08:00|@08:00|@10:00|FAILED
                7|@08:00|@08:00|@09:00|COMPLETED
                """));

        assertThat(sacct("-o", "State")).containsExactlyInAnyOrder("COMPLETED", "FAILED");
    }

    @Test
    void everyRowOfEagleIsKeptOnce() {
        Path eagle = Checkout.shared("data/sacct-exports/nrel-eagle/sample_eagle_data.csv");

        assertThat(imported(eagle)).contains("Imported 1000 job records").doesNotContain("dropped");
        assertThat(imported(eagle, eagle)).contains("Imported 1000 job records", "dropped 1000");
        assertThat(sacct("-S", "2018-01-01", "-o", "JobID")).hasSize(1000);
    }

    @Test
    void tasksAndComponentsMatchWhenOnlyOneExportHasRawIds() throws IOException {
        Path raw = write("raw", """
                JobID|JobIDRaw|Submit|Start|End|State
                3_1|4|@08:00|@08:00|@09:00|COMPLETED
                3_2|5|@08:00|@08:00|Unknown|RUNNING
                3_[3-6%2]|3|@08:00|Unknown|Unknown|PENDING
                8+1|9|@08:00|@08:00|@09:00|COMPLETED
                """);
        Path plain = write("plain", """
                JobID|Submit|Start|End|State
                3_1|@08:00|@08:00|@09:00|COMPLETED
                3_2|@08:00|@08:00|@10:00|FAILED
                3_4|@08:00|@10:00|Unknown|RUNNING
                3_[3,5-6%2]|@08:00|Unknown|Unknown|PENDING
                8+1|@08:00|@08:00|@09:00|COMPLETED
                """);

        assertThat(imported(plain)).contains("Imported 5 job records");
        for (List<Path> files : List.of(List.of(raw, plain), List.of(plain, raw))) {
            assertThat(imported(files.toArray())).contains("Imported 5 job records", "dropped 4");
            assertThat(sacct("-o", "JobID,State"))
                    .containsExactlyInAnyOrder(
                            "3_1|COMPLETED", "3_2|FAILED", "3_4|RUNNING", "3_[3,5-6%2]|PENDING", "8+1|COMPLETED");
            assertThat(sacct("-j", "3_1", "-o", "JobIDRaw")).containsExactly("4");
        }
    }

    @Test
    void aPendingArrayStandsOnceWhenItsThrottleChanges() throws IOException {
        String row = "3_[%s]|3|bob|b|@08:30|@08:30|Unknown|Unknown|00:00:00|00:00:00|PENDING|1|\n";

        imported(export("early", row.formatted("1-9")), export("late", row.formatted("1-9%2")));

        assertThat(sacct("-o", "JobID")).containsExactly("3_[1-9%2]");
    }

    @Test
    void clustersThatShareAnIdKeepBothJobs() throws IOException {
        String table = "JobID|Cluster|Submit|Start|End|State\n7|%s|@08:00|@08:00|@09:00|COMPLETED\n";
        Path east = write("east", table.formatted("east"));
        Path west = write("west", table.formatted("west"));

        assertThat(Cli.ok("import", east, west, "--out", run()).err()).contains("several clusters", "no Eligible");
        assertThat(sacct("-S", "08:30", "-o", "JobID,Cluster")).containsExactly("7|east", "7|west");
        assertThat(sacct("-M", "west", "-o", "Cluster")).containsExactly("west");
    }

    @Test
    void aRunningJobTellsWhenTheExportWasMade() throws IOException {
        Cli.ok(
                "import",
                export("jobs", "2|2|bob|a|@08:10|@08:10|@08:20|Unknown|01:00:00|00:00:00|RUNNING|4|\n"),
                "--out",
                run());

        assertThat(sacct("-s", "R", "-o", "JobID,End,CPUTimeRAW")).containsExactly("2|Unknown|14400");
    }

    @Test
    void aFieldThatWasNotExportedIsBlankAndNamed() throws IOException {
        importTwoJobs();

        Cli call = Cli.ok("sacct", "--run", run(), "-nP", "-o", "JobID,Priority,ExitCode");

        assertThat(call.out()).isEqualTo("1||\n2||\n");
        assertThat(call.err()).contains("the export had no Priority, ExitCode");
    }

    @Test
    void jsonHasSlurmsKeys() throws IOException {
        importTwoJobs();

        JsonObject job = JsonParser.parseString(
                        Cli.ok("sacct", "--run", run(), "--json", "-j", "1").out())
                .getAsJsonObject()
                .getAsJsonArray("jobs")
                .get(0)
                .getAsJsonObject();

        assertThat(job.get("user").getAsString()).isEqualTo("ann");
        assertThat(job.getAsJsonObject("state").get("current").getAsString()).isEqualTo("COMPLETED");
        assertThat(job.getAsJsonObject("time").get("elapsed").getAsLong()).isEqualTo(7200);
        assertThat(job.getAsJsonObject("time").get("suspended").getAsLong()).isEqualTo(3600);
    }

    @Test
    void theTimelineCountsEachPhase() throws IOException {
        importTwoJobs();

        List<String> rows =
                Cli.ok("timeline", "--run", run(), "--step", "1h").out().lines().toList();

        assertThat(rows.get(0))
                .startsWith("time,pending_jobs,pending_cpus,pending_nodes,pending_mem_mb,pending_gpus,running_jobs,");
        assertThat(rows.subList(1, rows.size()))
                .containsExactly(
                        "2025-03-03T08:00:00,0,0,0,0,0,1,2,0,0,0,0,0,0,0,0,1,4,0,0,0",
                        "2025-03-03T09:00:00,1,4,0,0,0,0,0,0,0,0,1,2,0,0,0,0,0,0,0,0",
                        "2025-03-03T10:00:00,1,4,0,0,0,1,2,0,0,0,0,0,0,0,0,0,0,0,0,0",
                        "2025-03-03T11:00:00,0,0,0,0,0,1,4,0,0,0,0,0,0,0,0,0,0,0,0,0",
                        "2025-03-03T12:00:00,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0");
    }

    @Test
    void theTimelineSplitsByGroupAndKeepsNamesAsText() throws IOException {
        importTwoJobs();

        assertThat(Cli.ok("timeline", "--run", run(), "--by", "account", "-S", "10:00", "-E", "10:00")
                        .out()
                        .lines()
                        .skip(1))
                .containsExactly(
                        "2025-03-03T10:00:00,'=b,1,4,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0",
                        "2025-03-03T10:00:00,a,0,0,0,0,0,1,2,0,0,0,0,0,0,0,0,0,0,0,0,0");
    }

    @Test
    void utilizationNeedsTheConfiguration() throws IOException {
        importTwoJobs();
        assertThat(Cli.run("sreport", "--run", run(), "cluster", "util").err()).contains("--config");
        assertThat(Cli.ok("sreport", "--run", run(), "-nP", "user", "top").out())
                .isEqualTo("|bob||=b|240|0\n|ann||a|240|0\n");

        Cli.ok("import", scratch.resolve("jobs"), "--out", run(), "--force", "--config", RecordedCommand.FOLDER);

        assertThat(Cli.ok("sreport", "--run", run(), "-nP", "-t", "hours", "cluster", "util")
                        .out())
                .isEqualTo("lab|8|0|0|176|8|192\n");
        try (RunStore store = RunStore.open(run())) {
            assertThat(RunInputs.storedSite(store).orElseThrow().cluster().size())
                    .isEqualTo(6);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sacct -s XX|Unknown job state",
                "sacct -j 1x|Bad job/step",
                "sacct -S 10:00 -E 09:00|is after end time",
                "sacct -o JobID%wide|no valid width",
                "sacct --units=Q|Invalid --units",
                "timeline --step 0|is not a step",
                "timeline -S 23:00|would begin after it ends",
                "sreport job sizes|has no report",
                "sreport user top colour=red|Unknown condition",
                "sreport -t ages user top|unknown time format"
            })
    void aMistakeIsNamed(String command, String message) throws IOException {
        importTwoJobs();

        Cli call = Cli.run(Stream.concat(Stream.of(command.split(" ")), Stream.of("--run", run()))
                .toArray());

        assertThat(call.exit()).isEqualTo(2);
        assertThat(call.err()).contains(message);
        assertThat(call.out()).isEmpty();
    }

    @Test
    void aFailedImportLeavesTheEarlierRun() throws IOException {
        importTwoJobs();
        Path bad = export("bad", "5|5|ann|a|@08:00|@08:00|@09:00|@08:30|00:00:00|00:00:00|COMPLETED|2|\n");

        assertThat(Cli.run("import", bad, "--out", run(), "--force", "--strict").err())
                .contains("bad:2:");
        assertThat(sacct("-o", "JobID")).containsExactly("1", "2");
    }

    private void importTwoJobs() throws IOException {
        Path jobs = export("jobs", """
                1|1|ann|a|@08:00|@08:00|@08:00|@11:00|02:00:00|01:00:00|COMPLETED|2|
                2|2|bob|=b|@08:00|@09:00|@11:00|@12:00|01:00:00|00:00:00|COMPLETED|4|
                """);
        Cli.ok("import", jobs, "--out", run());
    }

    private String imported(Object... files) {
        return Cli.ok(Stream.concat(Stream.of("import", "--out", run(), "--force"), Stream.of(files))
                        .toArray())
                .out();
    }

    private List<String> sacct(Object... options) {
        Object[] words = Stream.concat(Stream.of("sacct", "--run", run(), "-nP"), Stream.of(options))
                .toArray();
        return Cli.ok(words).out().lines().toList();
    }

    private Path export(String name, String rows) throws IOException {
        return write(name, HEADER + rows);
    }

    /** {@code @08:00} stands for that time on one day. */
    private Path write(String name, String text) throws IOException {
        return Files.writeString(scratch.resolve(name), text.replaceAll("@(\\d\\d:\\d\\d)", "2025-03-03T$1:00"));
    }

    private Path run() {
        return scratch.resolve("run");
    }
}
