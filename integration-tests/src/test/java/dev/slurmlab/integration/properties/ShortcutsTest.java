package dev.slurmlab.integration.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.cli.Checkout;
import dev.slurmlab.cli.Schedules;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.testkit.Scenario;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real logs reach what small generated cases miss: the window's edge, long queues and masks of many words. */
class ShortcutsTest {
    @ParameterizedTest
    @CsvSource({
        "benchmarks/curie, data/swf/CEA-Curie-2011-2.1-cln.swf.gz, 15000, 22.05",
        "benchmarks/curie, data/swf/CEA-Curie-2011-2.1-cln.swf.gz, 15000, 26.05",
        "benchmarks/kth, data/swf/KTH-SP2-1996-2.1-cln.swf.gz, 1500, 22.05",
        "data/ub-hpc, data/ub-hpc/job_traces/workload_5k.events, 1500, 22.05",
        "data/ub-hpc, data/ub-hpc/job_traces/workload_5k.events, 1500, 26.05"
    })
    void theFastPathGivesTheExhaustiveSchedule(String config, String log, int jobs, String release) {
        SlurmFiles files = SlurmFiles.of(Checkout.shared(config))
                .workload(Checkout.shared(log))
                .set(List.of("SlurmVersion=" + release))
                .warnings(Warnings.IGNORE);
        Workload first;
        try (Stream<WorkloadEvent> events = files.findWorkload().orElseThrow().events()) {
            first = Workload.of(events.limit(jobs).toList());
        }

        assertSameSchedule(files.site(), first, jobs);
    }

    @ParameterizedTest
    @CsvSource({"22.05, bf_continue", "26.05, bf_continue", "22.05, bf_busy_nodes"})
    void soItDoesWhereJobsShareNodesAndGpus(String release, String option) {
        Scenario scenario = Scenario.of("""
                        SelectType=select/cons_tres
                        SelectTypeParameters=CR_Core_Memory
                        SchedulerType=sched/backfill
                        DefMemPerCPU=1000
                        GresTypes=gpu
                        NodeName=c[1-150] CPUs=8 RealMemory=12000
                        NodeName=g[1-40] CPUs=16 RealMemory=32000 Gres=gpu:a:2,gpu:b:2
                        PartitionName=all Nodes=ALL Default=YES
                        """).set("SlurmVersion=" + release, "SchedulerParameters=" + option);
        List<String> kinds = List.of(
                "-n 1",
                "-c 3",
                "-c 6 --mem=9000",
                "-n 70",
                "-n 400",
                "-N 12 --exclusive",
                "-N 5 --ntasks-per-node=4",
                "-c 2 --gres=gpu:1",
                "-c 4 --gres=gpu:b:2",
                "-N 3 --gres=gpu:3",
                "--gpus=9");
        Random dice = new Random(1);
        int jobs = 500;
        for (int job = 0; job < jobs; job++) {
            int minutes = 1 + dice.nextInt(20);
            scenario = scenario.job(
                    "0:" + 4 * job,
                    minutes + ":00",
                    kinds.get(dice.nextInt(kinds.size())) + " -t " + (minutes + dice.nextInt(30)));
        }

        assertSameSchedule(scenario.site(), scenario.workload(), jobs);
    }

    /** A long queue of wide jobs makes many trials for each plan, and overlapping partitions hold each other's nodes. */
    @ParameterizedTest
    @CsvSource({"22.05, cons_tres, 1", "26.05, cons_tres, 2", "26.05, cons_tres, 3", "22.05, linear, 4"})
    void soItDoesWherePlansLieFarAhead(String release, String selector, long seed) {
        Scenario scenario = Scenario.of("""
                NodeName=n[1-90] CPUs=4
                PartitionName=all Nodes=ALL Default=YES
                PartitionName=half Nodes=n[41-90]
                """, "add account empty,lab\nadd user alice Account=lab\n")
                .set(
                        "SlurmVersion=" + release,
                        "SelectType=select/" + selector,
                        "SelectTypeParameters=" + (selector.equals("linear") ? "CR_Memory" : "CR_Core"),
                        "SchedulerType=sched/backfill");
        Random dice = new Random(seed);
        int jobs = 150;
        for (int job = 0; job < jobs; job++) {
            int minutes = 1 + dice.nextInt(20);
            String size = job % 3 == 0 ? "-n " + (1 + dice.nextInt(12)) : "--exclusive -N " + (1 + dice.nextInt(30));
            scenario = scenario.job(
                    "0:" + 15 * job,
                    minutes + ":00",
                    size + (job % 4 == 0 ? " -p half" : "") + " -t " + (minutes + dice.nextInt(40)));
        }
        assertSameSchedule(scenario.site(), scenario.workload(), jobs);
    }

    @ParameterizedTest
    @CsvSource({"22.05, 1", "26.05, 2", "26.05, 3"})
    void soItDoesAmongManyReservations(String release, long seed) {
        Scenario scenario = Scenario.of("""
            SelectType=select/cons_tres
            NodeName=n[1-4] CPUs=4
            PartitionName=all Nodes=ALL Default=YES
            """)
                .set("SlurmVersion=" + release, "SchedulerType=sched/backfill", "SchedulerParameters=bf_window=120");
        Random dice = new Random(seed);
        for (int i = 0; i < 80; i++) {
            scenario = scenario.command(
                    "0",
                    "scontrol create reservation ReservationName=r%d Users=root Flags=OVERLAP Nodes=n%d StartTime=now+%d Duration=%d"
                            .formatted(i, 1 + i % 4, dice.nextInt(14_400), 1 + dice.nextInt(10)));
            if (i % 4 == 0) {
                scenario = scenario.command(
                        "0:" + dice.nextInt(3600),
                        "scontrol " + (i % 8 == 0 ? "delete" : "update Duration=1") + " ReservationName=r" + i);
            }
        }
        int jobs = 60;
        for (int job = 0; job < jobs; job++) {
            String size = job % 5 == 0 ? "-w n2" : "-n " + (1 + dice.nextInt(8));
            scenario = scenario.job("0:" + 40 * job, "1:00", size + " -t " + (1 + dice.nextInt(60)));
        }
        assertSameSchedule(scenario.site(), scenario.workload(), jobs);
    }

    /** Short jobs keep purges coming, while a wide one leaves the plan little to stamp. */
    @ParameterizedTest
    @CsvSource({"22.05, 30, 0", "22.05, 60, 0", "22.05, 60, 40", "26.05, 45, 25", "20.11, 120, 50"})
    void soItDoesWherePurgesWakeBackfill(String release, int interval, int completeWait) {
        for (int seed = 1; seed <= 12; seed++) {
            Scenario scenario = Scenario.of("""
        SelectType=select/cons_tres
        SelectTypeParameters=CR_Core
        NodeName=n[1-4] CPUs=2
        PartitionName=all Nodes=ALL Default=YES
        """)
                    .set(
                            "SlurmVersion=" + release,
                            "SchedulerType=sched/backfill",
                            "SchedulerParameters=bf_interval=" + interval,
                            "CompleteWait=" + completeWait,
                            "CompletionLatency=" + completeWait);
            Random dice = new Random(seed);
            int jobs = 60;
            for (int job = 0, time = 0; job < jobs; job++, time += dice.nextInt(300)) {
                int minutes = 1 + dice.nextInt(job % 6 == 0 ? 25 : 3);
                scenario = scenario.job(
                        "0:" + time,
                        "0:" + (60 * minutes - dice.nextInt(60)),
                        "-n " + (job % 4 == 1 ? 8 : 1) + " -t " + minutes);
            }
            assertSameSchedule(scenario.site(), scenario.workload(), jobs, seed);
        }
    }

    /** Most of this queue lies in cohorts, while jobs join it late, leave it, are held and are changed. */
    @ParameterizedTest
    @CsvSource({"22.05, 1, FAIR_TREE", "26.05, 2, NO_FAIR_TREE", "26.05, 3, ACCRUE_ALWAYS"})
    void soItDoesInADeepQueue(String release, long seed, String flags) {
        Scenario scenario = Scenario.of("""
                NodeName=n[1-6] CPUs=4
                PartitionName=all Nodes=ALL Default=YES
                PartitionName=half Nodes=n[1-3] PriorityJobFactor=2
                """, "add account lab\nadd user alice,bob,carol Account=lab\n")
                .set(
                        "SlurmVersion=" + release,
                        "SelectType=select/cons_tres",
                        "SelectTypeParameters=CR_Core",
                        "AccountingStorageType=accounting_storage/slurmdbd",
                        "PriorityType=priority/multifactor",
                        "PriorityFlags=" + flags,
                        "PriorityCalcPeriod=1",
                        "PriorityMaxAge=3:00:00",
                        "PriorityWeightAge=5000",
                        "PriorityWeightFairshare=3000",
                        "PriorityWeightJobSize=1000",
                        "PriorityWeightPartition=300",
                        "SchedulerType=sched/backfill",
                        "SchedulerParameters=bf_max_job_test=10,default_queue_depth=10");
        List<String> kinds = List.of(
                "-n 4",
                "-n 4",
                "-n 4",
                "-n 8",
                "-n 4 --exclusive",
                "-n 4 -p all,half",
                "-n 4 --begin=now+900",
                "-n 4 -d singleton -J chain");
        Random dice = new Random(seed);
        int jobs = 700;
        for (int job = 0; job < jobs; job++) {
            String user = List.of("alice", "bob", "carol").get(dice.nextInt(3));
            scenario = scenario.job(
                    "0:" + job,
                    "0:" + (30 + dice.nextInt(200)),
                    "--uid=" + user + " -t 5 " + kinds.get(dice.nextInt(kinds.size())));
        }
        for (int turn = 0; turn < 12; turn++) {
            int job = jobs - 20 * turn - dice.nextInt(20);
            int time = 1000 + 900 * turn;
            scenario = switch (turn % 4) {
                case 0 -> scenario.command("0:" + time, "scancel " + job);
                case 1 ->
                    scenario.command("0:" + time, "scontrol hold " + job)
                            .command("0:" + (time + 400), "scontrol release " + job);
                case 2 -> scenario.command("0:" + time, "scontrol update JobId=" + job + " Nice=200");
                default ->
                    scenario.command("0:" + time, "scontrol update PartitionName=half PriorityJobFactor=" + turn);
            };
        }
        assertSameSchedule(scenario.site(), scenario.workload(), jobs);
    }

    @ParameterizedTest
    @CsvSource({"24.05, 1", "26.05, 2", "26.05, 3"})
    void soItDoesOnBlocks(String release, long seed) {
        StringBuilder blocks = new StringBuilder("BlockSizes=8,16,64\n");
        for (int block = 0; block < 9; block++) {
            blocks.append("BlockName=b%d Nodes=n[%d-%d]\n".formatted(block, 8 * block + 1, 8 * block + 8));
        }
        Map<String, String> files = Map.of("topology.conf", blocks.toString(), "slurm.conf", """
                TopologyPlugin=topology/block
                NodeName=n[1-60] CPUs=4
                NodeName=n[61-75] CPUs=4 Weight=5
                """);
        assertSameSchedule(
                files,
                release,
                seed,
                List.of(
                        "-n 1",
                        "-n 7",
                        "-N 3 --exclusive",
                        "-N 8 --exclusive",
                        "-N 11",
                        "-N 20 --exclusive",
                        "-N 12 --segment=3 --exclusive",
                        "-N 8 --segment=2 --spread-segments",
                        "-N 12 --segment=4 --consolidate-segments --exclusive",
                        "-N 2 --exclusive=topo",
                        "-N 9 --exclusive=topo"));
    }

    @ParameterizedTest
    @CsvSource({"22.05, 1", "26.05, 2", "26.05, 3"})
    void soItDoesWhereSocketsAndShardsMatter(String release, long seed) {
        Map<String, String> files = Map.of("slurm.conf", """
                GresTypes=gpu,shard
                NodeName=g[1-4] Sockets=2 CoresPerSocket=6 Gres=gpu:2(S:0),gpu:2(S:1),shard:16
                NodeName=h[1-3] Sockets=2 CoresPerSocket=8 Gres=gpu:3(S:0),gpu:1(S:1) RestrictedCoresPerGPU=1
                PartitionName=capped Nodes=ALL MaxCPUsPerSocket=3
                """);
        assertSameSchedule(
                files,
                release,
                seed,
                List.of(
                        "-n 3",
                        "-n 5 -p capped",
                        "-c 4 --gres=gpu:1 --gres-flags=enforce-binding",
                        "-c 7 --gres=gpu:2",
                        "--gres=gpu:3 --gres-flags=enforce-binding",
                        "--gpus=6",
                        "-n 4 -c 2 --gpus-per-task=1 --gres-flags=enforce-binding",
                        "--gres=shard:3",
                        "--gres=shard:1",
                        "-N 1 --exclusive"));
    }

    private static void assertSameSchedule(Map<String, String> files, String release, long seed, List<String> kinds) {
        Site site = SlurmFiles.read(
                files.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                file -> file.getValue()
                                        + (file.getKey().equals("slurm.conf")
                                                ? "PartitionName=all Nodes=ALL Default=YES\n"
                                                : ""))),
                List.of(
                        "SlurmVersion=" + release,
                        "SelectType=select/cons_tres",
                        "SelectTypeParameters=CR_Core",
                        "PriorityType=priority/basic"),
                ZoneOffset.UTC,
                Warnings.IGNORE);
        Scenario scenario = Scenario.of(site, List.of());
        Random dice = new Random(seed);
        int jobs = 200;
        for (int job = 0; job < jobs; job++) {
            int minutes = 1 + dice.nextInt(20);
            scenario = scenario.job(
                    "0:" + 20 * job,
                    minutes + ":00",
                    kinds.get(dice.nextInt(kinds.size())) + " -t " + (minutes + dice.nextInt(30)));
        }
        assertSameSchedule(scenario.site(), scenario.workload(), jobs);
    }

    private static void assertSameSchedule(Site site, Workload workload, int jobs) {
        assertSameSchedule(site, workload, jobs, 1);
    }

    private static void assertSameSchedule(Site site, Workload workload, int jobs, long seed) {
        List<JobRecord> fast = schedule(site, workload, seed, false);
        List<JobRecord> exhaustive = schedule(site, workload, seed, true);

        assertThat(List.of(fast.size(), exhaustive.size())).containsOnly(jobs);
        assertThat(fast.stream().mapToLong(JobRecord::waitSeconds).max().orElse(0))
                .as("longest wait")
                .isGreaterThan(600);
        for (int i = 0; i < jobs; i++) {
            assertThat(fast.get(i)).isEqualTo(exhaustive.get(i));
        }
    }

    private static List<JobRecord> schedule(Site site, Workload workload, long seed, boolean exhaustive) {
        return Schedules.of(
                Simulation.of(site, workload).seed(seed).exhaustive(exhaustive).warnings(Warnings.IGNORE));
    }
}
