package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.store.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules by which a history is replayed, each on a few jobs. */
class HistoryReplayTest {
    private static final long ORIGIN = 1_740_988_800;
    private static final String HEAD = "JobID|User|Submit|Eligible|Start|End|State|ReqCPUS|Timelimit";

    @TempDir
    Path site;

    @TempDir
    Path out;

    @BeforeEach
    void configure() throws IOException {
        write("slurm.conf", """
                ClusterName=lab
                SelectType=select/cons_tres
                SelectTypeParameters=CR_CPU
                AccountingStorageType=accounting_storage/slurmdbd
                CompletionLatency=0
                SchedulerParameters=batch_sched_delay=0
                NodeName=n[1-2] CPUs=2
                PartitionName=all Nodes=ALL Default=YES MaxTime=10:00:00
                """);
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(site.resolve(name), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    /** Rows of HEAD and some more columns, with times in seconds from the origin. A time of - did not happen. */
    private void history(String more, String rows) throws IOException {
        StringBuilder text = new StringBuilder(HEAD + more + "\n");
        for (String row : rows.lines().toList()) {
            String[] cells = row.split(" *\\| *", -1);
            for (int i = 2; i <= 5; i++) {
                cells[i] = cells[i].equals("-") ? "Unknown" : Long.toString(ORIGIN + Long.parseLong(cells[i]));
            }
            text.append(String.join("|", cells)).append('\n');
        }
        write("workload.sacct", text.toString());
    }

    private Cli run(Object... more) {
        return Cli.ok(Stream.concat(Stream.of("run", site, "--json", "--force", "--out", out), Stream.of(more))
                .toArray());
    }

    private static int count(Cli run, String key) {
        return run.json().get(key).getAsInt();
    }

    /** A row shows one task a CPU and hides why it got more, which must not make Slurm's rules for requests bite. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        MaxMemPerCPU=4000;  cpu=12,mem=52000M,node=1; cpu=13,mem=52000M,node=1
        MaxMemPerCPU=3000;  cpu=1,node=1;             cpu=1,node=1
        MaxCPUsPerNode=8;   cpu=1,node=1;             cpu=8,node=1
        MaxTime=10:00:00;   cpu=8,gres/gpu=1,node=1;  cpu=16,gres/gpu=4,node=1
        """)
    void aGuessedRequestGetsTheCpusThatTheJobHad(String option, String asked, String given) throws IOException {
        Files.writeString(site.resolve("slurm.conf"), """
        SelectType=select/cons_tres
        SelectTypeParameters=CR_Core_Memory,ENFORCE_BINDING_GRES
        GresTypes=gpu
        NodeName=n1 Sockets=2 CoresPerSocket=8 RealMemory=64000 Gres=gpu:4(S:0-1)
        PartitionName=all Nodes=ALL Default=YES """ + " " + option + "\n");
        history("|ReqTRES|AllocTRES", "1|ann|0|0|0|60|COMPLETED||1:00:00|" + asked + "|" + given);

        assertThat(count(run(), "started")).isOne();
        assertThat(given)
                .startsWith("cpu="
                        + Cli.ok("sacct", "--run", out, "-XnP", "-o", "NCPUS")
                                .out()
                                .strip() + ",");
    }

    /** Each run's id, start and state. */
    private List<String> schedule() {
        try (RunStore store = RunStore.open(out);
                Stream<JobRecord> jobs = store.jobs()) {
            return jobs.map(job -> job.displayId() + " " + (job.started() ? Long.toString(job.start() - ORIGIN) : "-")
                            + " " + job.state())
                    .sorted()
                    .toList();
        }
    }

    @Test
    void aPreemptedJobIsPreemptedByThePolicyAndNotByTheRecord() throws IOException {
        write("slurm.conf", "PreemptType=preempt/qos\nPreemptMode=REQUEUE\n");
        write("sacctmgr.script", "add qos high Preempt=normal\n");
        history("|QOS", """
                1 | ann | 0    | 0    | 0    | 1000 | PREEMPTED | 4 | 120 | normal
                2 | bob | 1000 | 1000 | 1000 | 2000 | COMPLETED | 4 | 120 | high
                1 | ann | 1000 | 1121 | 2000 | 5000 | COMPLETED | 4 | 120 | normal
                """);

        assertThat(count(run(), "jobs")).isEqualTo(2);
        assertThat(schedule())
                .filteredOn(run -> run.startsWith("1 "))
                .hasSize(2)
                .contains("1 0 PREEMPTED");
        run("--set", "PreemptType=preempt/none", "--set", "PreemptMode=OFF");
        assertThat(schedule()).containsExactly("1 0 COMPLETED", "2 3000 COMPLETED");
    }

    @Test
    void aJobThatRequeuedItselfDoesEachRunOnce() throws IOException {
        history("", """
                1 | ann | 1000 | 1121 | 1200 | 1700 | COMPLETED | 4 | 120
                1 | ann | 0    | 0    | 0    | 1000 | REQUEUED  | 4 | 120
                """);

        Cli run = run();

        assertThat(List.of(count(run, "jobs"), count(run, "cpu_seconds"))).containsExactly(1, 6000);
        assertThat(Cli.ok("validate", site, "--json")
                        .json()
                        .getAsJsonObject("started")
                        .get("real")
                        .getAsInt())
                .isEqualTo(1);
    }

    @Test
    void anArrayKeepsItsThrottleAndItsDependents() throws IOException {
        history("|JobIDRaw|SubmitLine", """
                1_0 | ann | 0  | 0   | 0   | 100 | COMPLETED | 1 | 10 | 3 | sbatch --array=0-2%1 a.sh
                1_1 | ann | 0  | 100 | 100 | 300 | COMPLETED | 1 | 10 | 4 | sbatch --array=0-2%1 a.sh
                1_2 | ann | 0  | 300 | 300 | 600 | COMPLETED | 1 | 10 | 1 | sbatch --array=0-2%1 a.sh
                2   | ann | 10 | 600 | 600 | 700 | COMPLETED | 1 | 10 | 2 | sbatch -d afterok:1 b.sh
                """);
        write(
                "late.events",
                "# origin=" + (ORIGIN - 1)
                        + "\n-dt 0 -e scontrol | update NodeName=n[1-2] State=DRAIN Reason=x\n-dt 1001 -e scontrol | update NodeName=n[1-2] State=RESUME\n");

        run("--events", site.resolve("late.events"));

        assertThat(schedule())
                .containsExactly("1_0 1000 COMPLETED", "1_1 1100 COMPLETED", "1_2 1300 COMPLETED", "2 1600 COMPLETED");
        assertThat(Cli.ok("sacct", "--run", out, "-XnP", "-j", "1_1", "-o", "JobIDRaw")
                        .out())
                .isEqualTo("4\n");
    }

    @Test
    void aDependencyThatTheRecordsContradictOrLackDoesNotHoldAJobForEver() throws IOException {
        history("|SubmitLine", """
                5 | ann | 0  | 0   | 0   | 100 | FAILED    | 1 | 10 | sbatch a.sh
                6 | ann | 10 | 100 | 100 | 200 | COMPLETED | 1 | 10 | sbatch -d afterok:5 b.sh
                7 | ann | 20 | 500 | 500 | 600 | COMPLETED | 1 | 10 | sbatch -d afterok:1 c.sh
                """);

        assertThat(count(run(), "started")).isEqualTo(3);
        assertThat(schedule().get(2)).matches("7 5[0-6]\\d COMPLETED");
    }

    @Test
    void whatRanIsNotRefusedUnlessARuleIsNew() throws IOException {
        write(
                "slurm.conf",
                "AccountingStorageEnforce=limits,qos\nEnforcePartLimits=ALL\nPartitionName=own Nodes=n2 AllowAccounts=other AllowQos=none State=DOWN\n");
        write(
                "sacctmgr.script",
                "add qos none\nadd qos long MaxWall=10 Flags=DenyOnLimit\nadd account lab\nadd user ann Account=lab MaxSubmitJobs=1\n");
        history("|Account|Partition|QOS|Constraints", """
                1 | ann  | 0  | 0  | 0  | 100 | COMPLETED | 1 | 20:00:00 | lab  | all  | normal  |
                2 | ann  | 10 | 10 | 10 | 100 | COMPLETED | 1 | 60       | lab  | own  | long    |
                3 | gone | 20 | 20 | 20 | 100 | COMPLETED | 1 | 60       | past | lost | retired | old
                """);

        Cli run = run();

        assertThat(count(run, "started")).isEqualTo(3);
        assertThat(run.err())
                .contains(
                        "gone in past",
                        "lost",
                        "retired",
                        "MaxWall of QOS long to 60",
                        "MaxTime of partition all",
                        "feature 'old'");
        assertThat(count(run("--set", "PartitionName.all.MaxTime=60"), "rejected"))
                .isEqualTo(1);
        assertThat(run("--set", "User.ann.MaxSubmitJobs=1")
                        .json()
                        .get("rejections")
                        .toString())
                .contains("AssocMaxSubmitJobLimit");
    }

    @Test
    void aSubmissionThatMeetsItsLimitOnlyThroughDriftWaits() throws IOException {
        write("slurm.conf", "AccountingStorageEnforce=limits\n");
        write(
                "sacctmgr.script",
                "add account lab\nadd user ann Account=lab MaxSubmitJobs=1\nadd user bob Account=lab\n");
        history("", """
                1 | bob | 0   | 0   | 0   | 1000 | COMPLETED | 2 | 60
                2 | ann | 10  | 10  | 10  | 110  | COMPLETED | 2 | 60
                3 | ann | 200 | 200 | 200 | 300  | COMPLETED | 1 | 60
                """);

        Cli run = run("--set", "NodeName.n2.Remove=yes");

        assertThat(schedule()).containsExactly("1 0 COMPLETED", "2 1000 COMPLETED", "3 1100 COMPLETED");
        assertThat(count(run, "max_wait_s")).isEqualTo(990);
        assertThat(count(run, "mean_wait_s")).isEqualTo(630);
    }

    @Test
    void onlyTheConfigurationsClusterIsReplayed() throws IOException {
        history("|Cluster", """
                1 | ann | 0 | 0 | 0 | 100 | COMPLETED | 4 | 60 | other
                1 | bob | 5 | 5 | 5 | 100 | COMPLETED | 4 | 60 | lab
                """);

        assertThat(run().err()).contains("another cluster than lab");
        assertThat(schedule()).containsExactly("1 5 COMPLETED");
        assertThat(Cli.run("run", site, "--set", "ClusterName=third").err())
                .contains("choose one with --set ClusterName=");
    }

    @Test
    void pastReservationsAreKeptForTheirOwnJobs() throws IOException {
        write(
                "reservations.txt",
                "Name|TimeStart|TimeEnd|NodeName|Flags|TRES\n"
                        + "class|%d|%d|n[1-2]|DAILY,SPEC_NODES|cpu=4\n"
                                .repeat(2)
                                .formatted(ORIGIN + 600, ORIGIN + 1200, ORIGIN + 87_000, ORIGIN + 87_600));
        history("|SubmitLine", """
                1 | bob | 0     | 0     | 0     | 60    | COMPLETED | 1 | 2  | sbatch a.sh
                2 | bob | 100   | 100   | 1200  | 1300  | COMPLETED | 1 | 60 | sbatch a.sh
                3 | ann | 700   | 700   | 700   | 800   | COMPLETED | 4 | 5  | sbatch --reservation=class a.sh
                4 | ann | 87100 | 87100 | 87100 | 87200 | COMPLETED | 4 | 5  | sbatch --reservation class a.sh
                """);

        assertThat(run().err()).doesNotContain("reservation");
        assertThat(schedule())
                .contains("3 700 COMPLETED", "4 87100 COMPLETED")
                .anyMatch(run -> run.matches("2 12[0-6]\\d COMPLETED"));
    }

    @Test
    void aRecurringReservationThatScontrolShowsAlsoHeldBefore() throws IOException {
        write(
                "shown.txt",
                "ReservationName=class StartTime=%d EndTime=%d Nodes=n[1-2] Flags=DAILY Users=ann\n"
                        .formatted(ORIGIN + 3 * 86_400, ORIGIN + 3 * 86_400 + 3600));
        history("", "1 | bob | 100 | 100 | 3600 | 3700 | COMPLETED | 1 | 5");

        assertThat(count(run(), "mean_wait_s")).isBetween(3500, 3560);
    }

    @Test
    void aFloatingReservationKeepsItsDistanceFromTheExport() throws IOException {
        write("export.conf", "ExportedAt=" + (ORIGIN + 86_400) + "\n");
        write(
                "shown.txt",
                "ReservationName=soon StartTime=%d EndTime=%d Nodes=n[1-2] Flags=TIME_FLOAT Users=root\n"
                        .formatted(ORIGIN + 86_400 + 3600, ORIGIN + 86_400 + 7200));
        history("", """
                1 | bob | 0  | 0  | 0 | 100 | COMPLETED | 1 | 50
                2 | bob | 10 | 10 | - | 900 | CANCELLED | 1 | 70
                """);

        Cli run = run();

        assertThat(List.of(count(run, "started"), count(run, "left"))).containsExactly(1, 0);
    }

    @Test
    void anExportThatSacctCutAtBothEndsIsCountedOnlyInBetween() throws IOException {
        // Jobs of 100 s come every 100 s. Of those before 100,000 s, only the long ones are left.
        StringBuilder rows = new StringBuilder();
        for (int job = 1; job <= 320; job++) {
            long submit = job <= 20 ? 4000L * job : 100_000 + 100L * (job - 21);
            long end = job <= 20 ? 100_500 + job : job == 320 ? 200_000 : submit + 100;
            rows.append("%d|ann|%d|%d|%d|%d|COMPLETED|1|2-0\n".formatted(job, submit, submit, submit, end));
        }
        history("", rows.toString());

        Cli run = run("--set", "NodeName.n1.CPUs=30");

        assertThat(List.of(count(run, "from") - ORIGIN, count(run, "until") - ORIGIN))
                .containsExactly(100_100L, 129_901L);
        assertThat(count(run, "jobs")).isEqualTo(299);
        assertThat(count(run("--set", "NodeName.n1.CPUs=30", "--from", ORIGIN, "--until", ORIGIN + 300_000), "jobs"))
                .isEqualTo(299);
    }

    @Test
    void anExportsZoneIsTheSites() throws IOException {
        write("export.conf", "TimeZone=Europe/London\nPrivateData=jobs\n");
        write(
                "workload.sacct",
                HEAD
                        + "\n1|ann|2025-07-01T12:00:00|2025-07-01T12:00:00|2025-07-01T12:00:00|2025-07-01T13:00:00|COMPLETED|1|120\n");

        Cli run = run();

        assertThat(Instant.ofEpochSecond(count(run, "from"))).hasToString("2025-07-01T11:00:00Z");
        assertThat(run.err()).contains("PrivateData hid other users' jobs");
    }

    @Test
    void powerSavingIsNoOutageAndDoesNotFillTheEventTable() throws IOException {
        write(
                "events.txt",
                "NodeName|Start|End|State|Reason\n"
                        + "n1|%d|%d|DOWN|Powered down\n"
                                .formatted(ORIGIN, ORIGIN + 50)
                                .repeat(100_001));

        assertThat(Cli.ok("check", site, "--json").json().get("outages").getAsInt())
                .isZero();
    }

    @Test
    void otherFilesBesideTheConfigurationAreNotTakenForAccounts() throws IOException {
        write("notes.csv", "name,room,phone\nann,12,345\n");
        write("tool.json", "{\"users\": 3}");

        JsonObject check = Cli.ok("check", site, "--json").json();

        assertThat(check.get("qos").getAsInt()).isZero();
        assertThat(check.getAsJsonArray("warnings")).isEmpty();
    }

    @Test
    void aNewerKeyOutweighsOneThatWasLeftBehind() throws IOException {
        write("slurm.conf", "FastSchedule=1\nMaxNodeCount=10\n");

        Cli check = Cli.ok("check", site, "--json");

        assertThat(check.json().get("slurm_version").getAsString()).isEqualTo(Release.NEWEST.toString());
        assertThat(check.err())
                .contains("FastSchedule was retired after Slurm 19.05, but MaxNodeCount came with 22.05");
    }

    @Test
    void aPreemptableJobKeepsItsPlaceWhileNothingThatCouldPreemptItWaits() throws IOException {
        write("slurm.conf", "PreemptType=preempt/qos\nPreemptMode=REQUEUE\n");
        write("sacctmgr.script", "add qos low\nadd qos high Preempt=low\n");
        history("|QOS", """
          1 | ann | 0  | 0  | 0   | 100 | COMPLETED | 4 | 10 | normal
          2 | bob | 10 | 10 | 100 | 200 | COMPLETED | 4 | 10 | low
          3 | ann | 20 | 20 | 200 | 300 | COMPLETED | 4 | 10 | normal
          """);

        run();

        assertThat(schedule()).containsExactly("1 0 COMPLETED", "2 100 COMPLETED", "3 200 COMPLETED");
    }

    @Test
    void aTaskThatTheRowOfItsArrayStillListsCountsOnce() throws IOException {
        history("|JobIDRaw", """
          1_3         | ann | 0 | 0 | 0 | 100 | COMPLETED | 4 | 10 | 2
          1_[3-5,9%1] | ann | 0 | 0 | - | -   | PENDING   | 4 | 10 | 1
          """);

        assertThat(count(run(), "jobs")).isEqualTo(4);
        assertThat(count(Cli.ok("validate", site, "--json"), "jobs")).isEqualTo(4);
    }

    @Test
    void jobsThatCollideBeforeTheWindowDisplaceNobody() throws IOException {
        // Job 1 had one CPU on n1 and two on n2, which its row does not say.
        history("|NodeList", """
          1 | ann | 0    | 0    | 0    | 500  | COMPLETED | 3 | 60 | n[1-2]
          2 | bob | 10   | 10   | 10   | 2000 | COMPLETED | 1 | 60 | n1
          3 | bob | 1500 | 1500 | 1500 | 1600 | COMPLETED | 1 | 60 | n1
          """);

        assertThat(run("--from", ORIGIN + 1000).err()).doesNotContain("warm start");
        assertThat(Cli.ok("sacct", "--run", out, "-XnP", "-j", "1,2", "-o", "NodeList,ElapsedRaw")
                        .out())
                .isEqualTo("n[1-2]|500\nn1|1990\n");
    }

    @Test
    void anOutageKillsOnlyTheJobThatItReallyKilled() throws IOException {
        write(
                "event.txt",
                "NodeName|Start|End|State|Reason\nn1|%d|%d|DOWN|fan\n".formatted(ORIGIN + 600, ORIGIN + 900));
        history("|NodeList", """
                1 | ann | 0    | 0    | 0    | 5000 | COMPLETED | 2 | 2:00:00 | n2
                2 | bob | 0    | 0    | 0    | 600  | NODE_FAIL | 2 | 2:00:00 | n1
                2 | bob | 600  | 720  | 900  | 2000 | COMPLETED | 2 | 2:00:00 | n1
                """);

        run();

        assertThat(schedule()).hasSize(3).contains("1 0 COMPLETED", "2 0 NODE_FAIL");
    }

    @Test
    void anOutageThatWasNeverClosedEndsWithTheNextJob() throws IOException {
        write("event.txt", "NodeName|Start|End|State|Reason\nn2|%d|Unknown|DOWN|fan\n".formatted(ORIGIN - 600));
        history("|NodeList", """
                1 | ann | 0  | 0  | 0  | 5000 | COMPLETED | 2 | 2:00:00 | n1
                2 | bob | 60 | 60 | 60 | 600  | COMPLETED | 2 | 2:00:00 | n2
                """);

        assertThat(run().err()).contains("up again");
        assertThat(schedule()).contains("2 60 COMPLETED");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            -x gone[1-3],n9      ; Licenses=a:1                         ; Priority=1
            -w gone1             ; Licenses=a:1                         ; Priority=1
            -p all,gone          ; Licenses=a:1                         ; Priority=1
            -L a:4               ; Licenses=a:1                         ; Priority=1
            --gres=gpu:v100:1    ; Licenses=a:1                         ; Priority=1
            -n 1                 ; PartitionName=b Nodes=ALL MinNodes=2 ; Priority=1
            -n 1                 ; AccountingStorageEnforce=limits      ; MaxJobs=0
            -n 1                 ; AccountingStorageEnforce=limits      ; GrpTRES=cpu=0
            -n 1                 ; AccountingStorageEnforce=safe        ; GrpTRESMins=cpu=5
            """)
    void whatRanIsNotStoppedByWhatHasChangedSince(String options, String setting, String limit) throws IOException {
        write("slurm.conf", setting + "\n");
        write("sacctmgr.script", "add account lab\nadd user ann account=lab " + limit + "\n");
        String partition = setting.startsWith("PartitionName") ? "b" : "all";
        history(
                "|Partition|SubmitLine",
                "1|ann|0|0|0|600|COMPLETED|1|1:00:00|" + partition + "|sbatch " + options + " a.sh");

        run();

        assertThat(schedule()).containsExactly("1 0 COMPLETED");
    }

    @Test
    void aWaitOnAnEmptyMachineShowsThatTheHistoryBeginsLater() throws IOException {
        history("", """
                1 | ann | 90000  | 90000  | 90000  | 100000 | COMPLETED | 1 | 9:00:00
                2 | bob | 20000  | 20000  | 100300 | 120000 | COMPLETED | 4 | 9:00:00
                3 | cat | 101000 | 101000 | 120000 | 121000 | COMPLETED | 4 | 9:00:00
                """);

        Cli run = run();

        assertThat(count(run, "jobs")).isEqualTo(1);
        assertThat(count(run, "mean_wait_s")).isCloseTo(19_000, within(400));
    }

    @Test
    void aPreemptedJobNeedsAtLeastItsLongestRunAndIsNotAdvisedOn() throws IOException {
        history("|JobName", """
                1 | ann | 0    | 0    | 0    | 5000 | PREEMPTED | 2 | 9:00:00 | long
                1 | ann | 5000 | 5120 | 6000 | 6100 | PREEMPTED | 2 | 9:00:00 | long
                2 | bob | 0    | 0    | 0    | 9000 | COMPLETED | 2 | 9:00:00 | other
                """);

        run();

        assertThat(Cli.ok("sacct", "--run", out, "-X", "-j", 1, "-n", "-P", "-o", "ElapsedRaw")
                        .out())
                .isEqualTo("5060\n");
        assertThat(Cli.ok("advise", "--run", out, "--min-jobs", 1, "--seeds", 0).out())
                .contains("other")
                .doesNotContain("long ");
    }
}
