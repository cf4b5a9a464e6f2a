package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The questions of a help desk, asked of listings, snapshots and histories. */
class HelpDeskTest {
    private static final Path LISTINGS = Checkout.ROOT.resolve("cli/src/test/exports/listings");
    private static final Path RECORDINGS = Checkout.ROOT.resolve("cli/src/test/recordings");
    private static final long NOON = 1_741_003_200;

    @TempDir
    Path temp;

    private Path site(String... more) throws IOException {
        Path folder = Files.createDirectories(temp.resolve("site"));
        Files.writeString(folder.resolve("slurm.conf"), """
                ClusterName=desk
                SelectType=select/cons_tres
                SelectTypeParameters=CR_CPU
                GresTypes=gpu
                AccountingStorageTRES=gres/gpu
                NodeName=c[1-2] CPUs=4
                NodeName=g1 CPUs=4 Gres=gpu:1
                PartitionName=all Nodes=ALL Default=YES
                """ + String.join("\n", more));
        return folder;
    }

    /** Two jobs fill the CPU nodes and one the GPU, for an hour from noon; job 4 waits for the GPU. */
    private Path history(Object... options) throws IOException {
        StringBuilder rows = new StringBuilder(
                "JobID|User|Account|Partition|Submit|Eligible|Start|End|Timelimit|State|ReqTRES|AllocTRES|NodeList\n");
        String form = "%d|%s|lab|all|%d|%3$d|%d|%d|02:00:00|COMPLETED|%s|%6$s|%s%n";
        rows.append(form.formatted(1, "ann", NOON, NOON, NOON + 3600, "cpu=4,node=1", "c1"));
        rows.append(form.formatted(2, "ann", NOON, NOON, NOON + 3600, "cpu=4,node=1", "c2"));
        rows.append(form.formatted(3, "bob", NOON, NOON, NOON + 3600, "cpu=1,gres/gpu=1,node=1", "g1"));
        rows.append(form.formatted(4, "cy", NOON + 60, NOON + 3600, NOON + 4000, "cpu=1,gres/gpu=1,node=1", "g1"));
        rows.append(form.formatted(5, "bob", NOON + 4000, NOON + 7000, NOON + 7100, "cpu=1,node=1", "c1"));
        return imported(Files.writeString(temp.resolve("jobs.psv"), rows), options);
    }

    private Path imported(Path export, Object... options) {
        Path run = temp.resolve("run");
        Cli.ok(Stream.concat(Stream.of("import", export, "--out", run, "--force"), Stream.of(options))
                .toArray());
        return run;
    }

    private static List<String> inTheWay(JsonObject explanation) {
        return explanation.getAsJsonArray("in_the_way").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .map(one ->
                        one.get("role").getAsString() + " " + one.get("job_id").getAsString())
                .toList();
    }

    @Test
    void everyFormOfListingGivesTheSameQueueAndKeepsNoComment() throws IOException {
        for (String file : List.of("scontrol-show-job.txt", "scontrol-show-job-oneline.txt", "squeue.json")) {
            Path run = imported(LISTINGS.resolve(file));
            assertThat(Cli.ok("squeue", "--run", run, "-h", "-S", "i", "-o", "%i|%j|%T|%r|%E|%C|%l")
                            .out()
                            .lines())
                    .as(file)
                    .containsExactly(
                            "1|long one|RUNNING|None|(null)|2|30:00",
                            "2|wrap|PENDING|Dependency|afterok:1(unfulfilled)|1|10:00",
                            "3_[0-1%1]|wrap|PENDING|Resources|(null)|2|10:00",
                            "4|wrap|PENDING|JobHeldUser|(null)|1|5:00",
                            "5|wrap|PENDING|BeginTime|(null)|1|5:00");
            assertThat(Files.readString(run.resolve("run.db"), StandardCharsets.ISO_8859_1))
                    .doesNotContain("secret");
        }
    }

    @Test
    void aListingThatIsCutShortNamesItsLine() throws IOException {
        List<String> lines =
                Files.readAllLines(LISTINGS.resolve("scontrol-show-job.txt")).subList(0, 33);
        Path cut = Files.write(temp.resolve("cut.txt"), lines);
        Cli call = Cli.run("import", cut, "--out", temp.resolve("run"));
        assertThat(call.exit()).isEqualTo(2);
        assertThat(call.err()).contains("cut.txt:30", "cut short");
    }

    @Test
    void aGpuJobIsBlockedOnlyByWhoeverHasTheGpu() throws IOException {
        assertThat(inTheWay(Cli.ok("explain", "--run", history(), 4, "--json").json()))
                .containsExactly("held_nodes 3");
        Path run = history("--config", site());
        JsonObject past = Cli.ok("explain", "--run", run, 4, "--json").json();
        assertThat(past.getAsJsonObject("seconds_by_reason").keySet()).containsExactly("Resources");
        assertThat(inTheWay(past)).containsExactly("held_nodes 3");

        JsonObject present =
                Cli.ok("explain", "--run", run, 4, "--at", NOON + 600, "--json").json();
        assertThat(present.get("reason").getAsString()).isEqualTo("Resources");
        assertThat(inTheWay(present)).containsExactly("held_nodes 3");
        // Nothing has ended yet, so job 3 is taken to run to its limit, although the history knows better.
        assertThat(present.getAsJsonObject("prediction")
                        .getAsJsonObject("wait_s")
                        .get("median")
                        .getAsLong())
                .isBetween(6600L, 6720L);
    }

    @Test
    void aWaitBesideIdleNodesIsUnknownUntilALimitExplainsIt() throws IOException {
        Path run = history("--config", site());
        JsonObject explanation = Cli.ok("explain", "--run", run, 5, "--at", NOON + 5000, "--json")
                .json();
        assertThat(explanation.get("reason").getAsString()).isEqualTo("Unknown");
        assertThat(inTheWay(explanation)).isEmpty();

        Path limited = site("AccountingStorageEnforce=limits");
        Files.writeString(
                limited.resolve("sacctmgr.script"), "add account lab GrpJobs=3\nadd user ann,bob,cy account=lab\n");
        explanation = Cli.ok("explain", "--run", history("--config", limited), 4, "--at", NOON + 600, "--json")
                .json();
        assertThat(explanation.get("reason").getAsString()).isEqualTo("AssocGrpJobsLimit");
        assertThat(inTheWay(explanation)).containsExactlyInAnyOrder("held_limit 1", "held_limit 2", "held_limit 3");
    }

    @Test
    void aWhatIfBeginsAtTheMoment() throws IOException {
        Path run = history("--config", site());
        Function<String, JsonObject> after =
                change -> Cli.ok("predict", "--run", run, "--all", "--at", NOON + 600, "--set", change, "--json")
                        .json()
                        .getAsJsonArray("jobs")
                        .get(0)
                        .getAsJsonObject()
                        .getAsJsonObject("after")
                        .getAsJsonObject("wait_s");
        assertThat(after.apply("NodeName.g1.State=DRAIN").get("median").isJsonNull())
                .isTrue();
        assertThat(after.apply("NodeName.g1.Gres=gpu:2").get("median").getAsLong())
                .isLessThan(120);
        assertThat(Cli.run("explain", "--run", run, 4, "--at", NOON + 3700).err())
                .contains("not pending");
    }

    /** At noon ann fills both CPU nodes, which today's cap of 4 CPUs would not allow. Each argument is a waiting job's keys. */
    private Path listing(String... waiting) throws IOException {
        Path site =
                site("AccountingStorageEnforce=limits", "PriorityType=priority/multifactor", "PriorityWeightAge=1000");
        Files.writeString(
                site.resolve("sacctmgr.script"),
                "add account lab\nadd user ann,bob,cy account=lab\nmodify user ann set GrpTRES=cpu=4\n");
        String job =
                "JobId=%d JobName=x %s Account=lab Partition=all TimeLimit=01:00:00 NumCPUs=4 NumTasks=4 SubmitTime=2025-03-03T12:00:00 EligibleTime=2025-03-03T12:00:00 LastSchedEval=2025-03-03T12:10:00%n";
        String running = "JobState=RUNNING RunTime=00:10:00 StartTime=2025-03-03T12:00:00 ";
        StringBuilder text = new StringBuilder()
                .append(job.formatted(
                                1, "UserId=ann(1) GroupId=lab(9) " + running + "NodeList=c[1-2] TRES=cpu=8,node=2")
                        .replace("NumCPUs=4 NumTasks=4", "NumCPUs=8 NumTasks=8"))
                .append(job.formatted(2, "UserId=bob(2) GroupId=lab(9) " + running + "NodeList=g1 TRES=cpu=4,node=1"));
        for (int i = 0; i < waiting.length; i++) {
            text.append(job.formatted(3 + i, waiting[i] + " JobState=PENDING TRES=cpu=4"));
        }
        return imported(Files.writeString(temp.resolve("jobs.txt"), text), "--config", site);
    }

    @Test
    void aListingKeepsTodaysLimitsWhateverRanBefore() throws IOException {
        Path run = listing(
                "UserId=ann(1) GroupId=lab(9) Priority=5 Reason=AssocGrpCpuLimit",
                "UserId=cy(3) GroupId=lab(9) Priority=5 Reason=AssocGrpJobsLimit");

        JsonObject capped = Cli.ok("explain", "--run", run, 3, "--json").json();
        assertThat(capped.get("meaning").getAsString()).contains("cpu=4");
        assertThat(inTheWay(capped)).containsExactly("held_limit 1");
        assertThat(inTheWay(Cli.ok("explain", "--run", run, 4, "--json").json()))
                .isEmpty();
        assertThat(Cli.ok("predict", "--run", run, "--job", 4).out())
                .contains("No start can be predicted", "AssocGrpJobsLimit");
    }

    @Test
    void aListingIsPredictedInSlurmsOrderAndOnlyOnce() throws IOException {
        String wide = " NumNodes=3-3 TRES=cpu=4,node=3 OverSubscribe=NO Reason=Priority";
        Path run = listing(
                "UserId=bob(2) GroupId=lab(9) Priority=10" + wide,
                "UserId=cy(3) GroupId=lab(9) Priority=90000" + wide,
                "UserId=cy(3) GroupId=lab(9) Priority=0 Reason=JobHoldMaxRequeue");

        assertThat(inTheWay(Cli.ok("explain", "--run", run, 3, "--json").json()))
                .contains("ahead 4");
        assertThat(inTheWay(Cli.ok("explain", "--run", run, 4, "--json").json()))
                .doesNotContain("ahead 3");
        JsonObject kept = Cli.ok("predict", "--run", run, "--all", "--json").json();
        List<JsonObject> jobs = kept.getAsJsonArray("jobs").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
        assertThat(jobs.get(1).getAsJsonObject("wait_s").get("at_limits").getAsLong())
                .isLessThan(
                        jobs.get(0).getAsJsonObject("wait_s").get("at_limits").getAsLong());
        assertThat(jobs.get(2).get("obstacle").getAsString()).isEqualTo("JobHoldMaxRequeue");
        assertThat(Cli.ok("predict", "--run", run, "--all", "-u", "bob").out()).contains("1 job is pending");
        assertThat(Cli.ok("predict", "--run", run, "--job", 3, "--set", "NodeName.c1.State=DRAIN")
                        .out())
                .contains("With the change, it would not start", "without the change");

        Files.delete(run.resolve("predictions.tsv"));
        assertThat(Cli.ok("predict", "--run", run, "--all", "--json").json()).isEqualTo(kept);
    }

    @Test
    void aRangeIsCalibratedOnThePastOrSaysThatItIsNot() throws IOException {
        Path recording = RECORDINGS.resolve("stat-linear");
        Path run = imported(recording.resolve("recorded/jobs.psv"), "--config", recording);
        Cli late = Cli.ok("predict", "--run", run, "--all", "--at", "2025-03-03T09:30", "--json");
        assertThat(late.err()).doesNotContain("too few jobs waited");
        assertThat(late.json().get("calibrated_on").getAsInt()).isGreaterThanOrEqualTo(6);
        Cli early = Cli.ok("predict", "--run", history("--config", site()), "--all", "--at", NOON + 600, "--json");
        assertThat(early.err()).contains("too few jobs waited");
        assertThat(early.json().get("calibrated_on").getAsInt()).isZero();
    }

    @Test
    void suspensionsAreToldWithTheirLengthAndCause() {
        Path run = temp.resolve("run");
        assertThat(Cli.ok("run", RECORDINGS.resolve("gang-time-limit"), "--out", run)
                        .out())
                .containsPattern("Suspended +5 times, for 5m")
                .contains("for jobs of bob");
        JsonObject job = Cli.ok("explain", "--run", run, 1001, "--json").json();
        assertThat(job.get("suspensions").getAsInt()).isEqualTo(2);
        assertThat(job.get("suspended_s").getAsInt()).isEqualTo(120);
        assertThat(job.getAsJsonArray("suspended_by").toString())
                .isEqualTo("[{\"job_id\":\"1002\",\"user\":\"bob\",\"times\":2}]");
    }

    @Test
    void aSnapshotOfRealSlurmAnswersForItsPendingJobs() throws Exception {
        Path snapshot = temp.resolve("snapshot");
        String script = """
                submit() { sbatch -Q -p sweeps -o /dev/null --comment=secret "$@" --wrap 'sleep 600'; }
                submit -n 2 -t 30
                until [ "$(squeue -h -o %T)" = RUNNING ]; do sleep 0.2; done
                submit -t 10
                submit -t 10 -d afterok:1
                submit -t 10 -H
                exec "$@"
                """;
        RealSlurm.beside(
                temp,
                Stream.of(
                                List.of("sh", "-ec", script, "sh"),
                                RealSlurm.slurmlab(),
                                List.of("snapshot", "--out", snapshot.toString()))
                        .flatMap(List::stream)
                        .toList());
        assertThat(Files.readString(snapshot.resolve("scontrol-show-job.txt"))).doesNotContain("secret");
        JsonObject next = Cli.ok("explain", "--run", snapshot, 2, "--json").json();
        assertThat(next.get("reason").getAsString()).isEqualTo("Resources");
        assertThat(inTheWay(next)).containsExactly("held_nodes 1");
        assertThat(next.getAsJsonObject("prediction")
                        .getAsJsonObject("wait_s")
                        .get("at_limits")
                        .getAsLong())
                .isBetween(1740L, 1900L);
        assertThat(Cli.ok("explain", "--run", snapshot, 3).out()).contains("depends on other jobs: afterok:1");
        assertThat(Cli.ok("explain", "--run", snapshot, 4).out()).contains("scontrol release 4");

        Files.writeString(snapshot.resolve("export.conf"), "PrivateData=jobs\n", StandardOpenOption.APPEND);
        Path run = imported(snapshot);
        assertThat(inTheWay(Cli.ok("explain", "--run", run, 2, "--json").json()))
                .isEmpty();
        assertThat(Cli.run("predict", "--run", run, "--all").err()).contains("PrivateData hid");
    }
}
