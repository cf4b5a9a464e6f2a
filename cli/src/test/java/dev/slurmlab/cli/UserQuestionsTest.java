package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** explain, predict and advise on two nodes of four CPUs, where every answer can be worked out by hand. */
class UserQuestionsTest {
    private static final String CONF = """
            ClusterName=lab
            SchedulerType=sched/backfill
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core
            PriorityType=priority/multifactor
            PriorityWeightQOS=1000
            AccountingStorageEnforce=associations,limits,qos
            NodeName=n[1-2] CPUs=4
            PartitionName=batch Nodes=n[1-2] Default=YES MaxTime=4:00:00
            PartitionName=short Nodes=n[1-2] MaxTime=10
            """;
    private static final String ACCOUNTS = """
            add qos high Priority=100
            add qos single MaxJobsPerUser=1
            add account physics
            add account biology
            add user alice Account=physics,biology DefaultAccount=physics QOS=normal,high,single DefaultQOS=normal
            add user bob Account=physics
            """;
    private static final String COLUMNS =
            "JobID|JobName|User|Account|Partition|Submit|Eligible|Start|End|Timelimit|State|ReqTRES|NodeList\n";

    @TempDir
    Path folder;

    private int runs;

    @Test
    void explainNamesTheJobInTheWayTheOvertakersAndWhatStartedIt() throws IOException {
        Path run = run(
                job(0, 1, "bob", 1000, "-N1 -n4 -t 20"),
                job(10, 2, "bob", 100, "-N2 -n8 -t 20"),
                job(100, 3, "bob", 60, "-N1 -n4 -t 2"),
                job(400, 4, "alice", 200, "-N1 -n4 -t 60 -q high"));

        JsonObject answer = json("explain", "--run", run, "2");

        assertThat(number(answer, "wait_s")).isBetween(985L, 1030L);
        assertThat(number(answer.getAsJsonObject("seconds_by_reason"), "Resources"))
                .isGreaterThan(950);
        assertThat(sum(answer.getAsJsonArray("timeline"), "seconds")).isEqualTo(number(answer, "pending_s"));
        assertThat(column(answer, "in_the_way", "job_id")).startsWith("1");
        assertThat(column(answer, "overtaken_by", "job_id")).containsExactly("3", "4");
        assertThat(column(answer, "overtaken_by", "cause")).containsExactly("backfill", "higher_priority");
        assertThat(column(answer, "overtaken_by", "detail").get(1)).endsWith("mostly from qos");
        assertThat(column(answer, "standings", "rank")).containsExactly("1", "1");
        assertThat(Cli.ok("explain", "--run", run, "2").out()).contains("after job 1 ended on its nodes");
    }

    @Test
    void explainSplitsAWaitBetweenADependencyAndALimit() throws IOException {
        Path run = run(
                job(0, 1, "alice", 900, "-n1 -t 20 -q single"),
                job(0, 2, "bob", 300, "-n1 -t 20"),
                job(5, 3, "alice", 10, "-n1 -t 20 -q single -d afterok:2"));

        JsonObject answer = json("explain", "--run", run, "3");

        JsonObject seconds = answer.getAsJsonObject("seconds_by_reason");
        assertThat(number(seconds, "Dependency")).isBetween(290L, 330L);
        assertThat(number(seconds, "QOSMaxJobsPerUserLimit")).isBetween(560L, 630L);
        assertThat(column(answer, "in_the_way", "job_id")).containsExactly("1");
        assertThat(column(answer, "in_the_way", "role")).containsExactly("held_limit");
        assertThat(answer.get("outcome").getAsString()).contains("job 1 ended and made room");
    }

    @Test
    void explainNamesALimitThatSqueueHidesBehindPriority() throws IOException {
        Path run = run(
                job(0, 1, "alice", 900, "-n1 -t 20 -q single"),
                job(10, 2, "bob", 30, "-n8 -t 20"),
                job(20, 3, "alice", 10, "-n1 -t 5 -q single"));

        JsonObject answer = json("explain", "--run", run, "3");

        assertThat(column(answer, "timeline", "reason")).startsWith("QOSMaxJobsPerUserLimit");
        assertThat(column(answer, "timeline", "detail")).startsWith("the limit MaxJobsPerUser=1");
        assertThat(column(answer, "in_the_way", "job_id")).startsWith("1");
    }

    @Test
    void explainFollowsATaskOfAnArrayAndAJobThatNeverStarts() throws IOException {
        Path run = run(job(0, 1, "bob", 300, "-n4 -t 20 -a 0-3"), job(5, 10, "bob", 10, "-n1 -t 5 --hold"));

        assertThat(column(json("explain", "--run", run, "1_2"), "in_the_way", "job_id"))
                .contains("1_0", "1_1");
        assertThat(json("explain", "--run", run, "10")
                        .getAsJsonObject("seconds_by_reason")
                        .keySet())
                .containsExactly("JobHeldUser");
        assertThat(refusal("explain", "--run", run, "99")).contains("no job 99");
        assertThat(refusal("explain", "--run", run, "x")).contains("not a job id");
    }

    @Test
    void predictShowsWhichAlternativesWouldHelp() throws IOException {
        Path run = run(job(0, 1, "bob", -1, "-N1 -n4 -t 30"), job(10, 2, "bob", -1, "-N2 -n8 -t 60"));

        JsonObject answer = predict(run, "08:01:00", "--user", "alice", "--", "-N1", "-n4", "-t", "40");

        assertThat(median(answer)).isBetween(5340L, 5460L);
        Map<String, Long> waits = new LinkedHashMap<>();
        objects(answer.getAsJsonArray("alternatives"))
                .forEach(other -> waits.put(other.get("change").getAsString(), median(other)));
        assertThat(waits.keySet())
                .containsExactly(
                        "--time=00:20:00", "--time=00:10:00", "--qos=high", "--qos=single", "--account=biology");
        assertThat(waits.get("--time=00:20:00")).isLessThanOrEqualTo(30);
        assertThat(waits.get("--qos=high")).isLessThanOrEqualTo(30);
        assertThat(waits.get("--account=biology")).isEqualTo(median(answer));
        assertThat(median(predict(run, "08:01:00", "--job", "2"))).isBetween(1740L, 1800L);
        assertThat(refusal("predict", "--run", run, "-u", "bob", "--", "-q", "high"))
                .contains("would refuse");
        assertThat(refusal("predict", "--run", run, "--job", "1")).contains("not pending");
    }

    @Test
    void predictReadsABeginTimeInTheAskersZone() throws IOException {
        Path run = run(job(0, 1, "bob", 3000, "-n1 -t 60"));
        TimeZone usual = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kolkata"));
        try {
            assertThat(median(predict(run, "13:40:00", "-u", "alice", "--", "-n1", "-t", "5", "--begin=14:00")))
                    .isBetween(1200L, 1270L);
        } finally {
            TimeZone.setDefault(usual);
        }
    }

    @Test
    void predictGivesOneAnswerForRunsThatDifferOnlyLater() throws IOException {
        String past = job(0, 1, "bob", 100, "-n8 -t 30 -a 0-3");
        Path quiet = run(past, job(10, 10, "bob", 700, "-n8 -t 30"));
        Path busy = run(
                past,
                job(10, 10, "bob", 1500, "-n8 -t 30 -cancel-in 900"),
                job(700, 11, "alice", 900, "-n8 -t 30 -q high"));

        assertThat(predict(quiet, "08:10:00", "-u", "bob", "--", "-n8", "-t", "5"))
                .isEqualTo(predict(busy, "08:10:00", "-u", "bob", "--", "-n8", "-t", "5"));
    }

    @Test
    void predictDrawsFromTheUsersPastInAHistoryAndNeverFromItsFuture() throws IOException {
        String past = row(1, "alice", "06:00", "06:00", "06:50")
                + row(2, "bob", "07:00", "07:00", "07:10")
                + row(3, "bob", "07:10", "07:10", "07:20")
                + row(4, "bob", "07:20", "07:20", "07:30");
        Path early = history(COLUMNS, past + row(5, "bob", "08:00", "08:00", "08:03"));
        Path late = history(
                COLUMNS, past + row(5, "bob", "08:00", "08:00", "08:55") + row(6, "alice", "08:02", "08:55", "09:30"));

        JsonObject answer = predict(early, "08:01:00", "-u", "alice", "--", "-n8", "-t", "5");

        assertThat(median(answer)).isBetween(540L, 575L);
        assertThat(number(answer.getAsJsonObject("wait_s"), "at_limits")).isBetween(3540L, 3610L);
        assertThat(answer).isEqualTo(predict(late, "08:01:00", "-u", "alice", "--", "-n8", "-t", "5"));
        assertThat(column(json("explain", "--run", late, "6"), "in_the_way", "job_id"))
                .containsExactly("5");
    }

    @Test
    void predictKeepsTheQueueAndTheRunTimesOfALongPast() throws IOException {
        List<String> jobs = new ArrayList<>();
        for (int i = 1; i <= 3000; i++) {
            jobs.add(job(i * 400L, i, "bob", 300, "-n8 -t 60"));
        }
        jobs.add(job(14 * 86_400, 4000, "bob", 3000, "-n8 -t 60"));
        jobs.add(job(14 * 86_400 + 10, 4001, "bob", 3000, "-n8 -t 60"));
        Path run = run(jobs.toArray(String[]::new));

        JsonObject answer = json(
                "predict",
                "--run",
                run,
                "--at",
                "2025-03-17T08:01",
                "--draws",
                "1",
                "--no-arrivals",
                "--no-alternatives",
                "-u",
                "bob",
                "--",
                "-n8",
                "-t",
                "60");

        assertThat(median(answer)).isBetween(540L, 610L);
        assertThat(number(answer.getAsJsonObject("wait_s"), "at_limits")).isBetween(7140L, 7260L);
    }

    @Test
    void predictKeepsAJobRunningWhoseLimitTheHistoryLacks() throws IOException {
        String rows = row(1, "bob", "06:00", "06:00", "06:20") + row(2, "bob", "08:00", "08:00", "08:50");
        Path history = history(COLUMNS.replace("|Timelimit", ""), rows.replace("|01:00:00|", "|"));

        assertThat(median(predict(history, "08:10:00", "-u", "bob", "--", "-n8", "-t", "5")))
                .isBetween(600L, 635L);
    }

    @Test
    void adviseAddsAQuarterAndCountsTheJobsThatItWouldKill() throws IOException {
        List<String> jobs = new ArrayList<>();
        for (int i = 1; i <= 20; i++) {
            jobs.add(job(i * 4000L, i, "bob", i == 7 ? 3000 : 470, "-n1 -t 60 -J fit"));
        }

        JsonObject row = objects(json("advise", "--run", run(jobs.toArray(String[]::new)), "--seeds", "0")
                        .getAsJsonArray("advice"))
                .get(0);

        assertThat(number(row, "asked_s")).isEqualTo(3600);
        assertThat(row.get("suggested_time").getAsString()).isEqualTo("00:10:00");
        assertThat(number(row, "would_kill")).isEqualTo(1);
        assertThat(row.get("saved_wait_s").isJsonNull()).isTrue();
    }

    @Test
    void adviseSimulatesTheWaitThatBackfillWouldSave() throws IOException {
        Path run = run(
                job(0, 1, "bob", 1790, "-N1 -n4 -t 30"),
                job(10, 2, "bob", 600, "-N2 -n8 -t 60"),
                job(20, 3, "alice", 200, "-N1 -n4 -t 240 -J quick"));

        JsonObject answer = json("advise", "--run", run, "-u", "alice");

        assertThat(column(answer, "advice", "name")).containsExactly("quick");
        assertThat(answer.getAsJsonObject("overall").get("saved_wait_s").getAsDouble())
                .isBetween(2330.0, 2420.0);
        assertThat(refusal("advise", "--run", run, "-u", "carol")).contains("no job of user carol");
    }

    private static String job(long time, int id, String user, long seconds, String options) {
        return "-dt " + time + " -e submit_batch_job | -jid " + id + " -sim-walltime " + seconds + " --uid=" + user
                + " " + options + "\n";
    }

    private static String row(int id, String user, String submit, String start, String end) {
        String times = Stream.of(submit, submit, start, end)
                .map(time -> "2025-03-03T" + time + ":00")
                .collect(Collectors.joining("|"));
        return id + "|fit|" + user + "|physics|batch|" + times + "|01:00:00|COMPLETED|cpu=8,node=2|n[1-2]\n";
    }

    private Path config() throws IOException {
        Path config = Files.createDirectories(folder.resolve("site"));
        Files.writeString(config.resolve("slurm.conf"), CONF);
        Files.writeString(config.resolve("sacctmgr.script"), ACCOUNTS);
        Files.writeString(config.resolve("sim.conf"), "TimeStart=2025-03-03T07:59:50\nSecondsBeforeFirstJob=10\n");
        return config;
    }

    private Path run(String... jobs) throws IOException {
        Path events = Files.writeString(folder.resolve("jobs.events"), String.join("", jobs));
        Path run = folder.resolve("run" + runs++);
        Cli.ok("run", config(), "--workload", events, "--out", run);
        return run;
    }

    private Path history(String columns, String rows) throws IOException {
        Path export = Files.writeString(folder.resolve("jobs.psv"), columns + rows);
        Path run = folder.resolve("run" + runs++);
        Cli.ok("import", export, "--config", config(), "--out", run);
        return run;
    }

    private static JsonObject predict(Path run, String time, String... rest) {
        Stream<Object> fixed = Stream.of("--run", run, "--draws", "3", "--at", "2025-03-03T" + time);
        return json("predict", Stream.concat(fixed, Stream.of(rest)).toArray());
    }

    private static JsonObject json(String command, Object... args) {
        Cli call = Cli.ok(
                Stream.concat(Stream.of(command, "--json"), Stream.of(args)).toArray());
        assertThat(call.err()).doesNotContain("no longer reproduces");
        return JsonParser.parseString(call.out()).getAsJsonObject();
    }

    private static String refusal(Object... args) {
        Cli call = Cli.run(args);
        assertThat(call.exit()).isEqualTo(2);
        return call.err();
    }

    private static long median(JsonObject forecast) {
        return number(forecast.getAsJsonObject("wait_s"), "median");
    }

    private static long number(JsonObject object, String key) {
        assertThat(object.keySet()).contains(key);
        return object.get(key).getAsLong();
    }

    private static long sum(JsonArray items, String key) {
        return objects(items).stream().mapToLong(item -> number(item, key)).sum();
    }

    private static List<String> column(JsonObject answer, String list, String key) {
        return objects(answer.getAsJsonArray(list)).stream()
                .map(item -> item.get(key).getAsString())
                .toList();
    }

    private static List<JsonObject> objects(JsonArray items) {
        return StreamSupport.stream(items.spliterator(), false)
                .map(JsonElement::getAsJsonObject)
                .toList();
    }
}
