package dev.slurmlab.integration.digests;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.testkit.Scenario;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Crowded workloads, one for each part of Slurm. {@link Random} gives the same numbers on every JDK. */
final class DigestWorkloads {
    private static final int JOBS = 250;
    private static final Pattern CHOICE = Pattern.compile("\\{([^}]*)}");

    private static final String SETTINGS = """
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core_Memory
            SchedulerType=sched/backfill
            PriorityType=priority/multifactor
            PriorityWeightFairshare=10000
            PriorityWeightAge=1000
            PriorityWeightJobSize=500
            PriorityWeightQOS=2000
            PriorityDecayHalfLife=2:00:00
            PriorityMaxAge=4:00:00
            AccountingStorageType=accounting_storage/slurmdbd
            DefMemPerCPU=500
            LaunchLatency=3
            CompletionLatency=2
            """;

    private static final String ACCOUNTS = """
            add qos low Priority=1
            add qos high Priority=10
            add account physics Fairshare=3
            add account biology Fairshare=1
            add user ann,bob Account=physics QOS=normal,low,high DefaultQOS=normal
            add user cat,dan Account=biology QOS=normal,low,high DefaultQOS=normal
            """;

    private static final String NODES = "NodeName=n[1-16] Sockets=2 CoresPerSocket=4 RealMemory=16000\n";
    private static final String BATCH = "PartitionName=batch Nodes=ALL Default=YES\n";
    private static final String TIERS = """
            PartitionName=batch Nodes=ALL Default=YES PriorityTier=1
            PartitionName=urgent Nodes=n[1-10] PriorityTier=2
            """;
    private static final String SIZES = "{-n1|-n4|-c6|-n20|-N2 --exclusive|-N3 --ntasks-per-node=4|-N2-6 -n24|-n64}";

    private DigestWorkloads() {}

    static Map<String, Scenario> all() {
        Map<String, Scenario> all = new LinkedHashMap<>();
        all.put("deep-queue", deepQueue());
        all.put("preemption", preemption());
        all.put("gang", gang());
        all.put("arrays", jobs(site(NODES + BATCH), 100, "{-n2|-n9|-N1} {|--array=0-9|--array=1-20:2%3}"));
        all.put("heterogeneous", jobs(site(NODES + BATCH), JOBS, SIZES + " {|: -n2|: -N2 : -c4}"));
        all.put("dependencies", dependencies());
        all.put("reservations", reservations());
        all.put("limits", limits());
        all.put("gres", gres());
        all.put("topology", topology());
        all.put("power-saving", powerSaving());
        all.put("placement", placement());
        all.put(
                "linear",
                jobs(site(NODES + TIERS), JOBS, SIZES + " {|--contiguous|-p urgent|-p batch,urgent}")
                        .set("SelectType=select/linear", "SelectTypeParameters=CR_Memory"));
        return all;
    }

    private static Scenario deepQueue() {
        Scenario site = site("NodeName=n[1-140] CPUs=4 RealMemory=8000\n" + BATCH)
                .set("SchedulerParameters=bf_max_job_test=100,bf_continue,default_queue_depth=50");
        return jobs(site, 600, 2, "{-n1|-n7|-n60|-N9|-N70|-n300|-c3 --mem=7000}");
    }

    private static Scenario preemption() {
        Scenario site = site(NODES + BATCH, """
                        modify qos high set Preempt=low,normal
                        modify qos normal set PreemptMode=requeue GraceTime=30
                        modify qos low set PreemptMode=cancel
                        """).set("PreemptType=preempt/qos", "PreemptMode=REQUEUE");
        return jobs(site, JOBS, SIZES + " --qos={low|normal|normal|high}");
    }

    private static Scenario gang() {
        Scenario site = site(NODES + TIERS)
                .set("PreemptType=preempt/partition_prio", "PreemptMode=SUSPEND,GANG", "SchedulerTimeSlice=120")
                .set("PartitionName.batch.OverSubscribe=FORCE:2");
        return jobs(site, JOBS, SIZES + " {|||-p urgent}");
    }

    private static Scenario dependencies() {
        String options = " {|-t 2|-d afterok:@|-d afternotok:@|-d after:@+2|-d afterany:@|-d singleton -J one"
                + "|--begin=now+900|--deadline=now+5400}";
        return jobs(site(NODES + BATCH), JOBS, SIZES + options)
                .command("20:00", "scontrol hold 55")
                .command("50:00", "scontrol release 55")
                .command("60:00", "scancel --user=dan");
    }

    private static Scenario reservations() {
        String create = "scontrol create reservation ReservationName=";
        Scenario site = site(NODES + BATCH)
                .command("0", create + "course Accounts=root Nodes=n[1-4] StartTime=now+1800 Duration=180")
                .command("0", create + "service Users=root Nodes=ALL Flags=MAINT StartTime=now+14400 Duration=30")
                .command("0", create + "daily Users=ann Nodes=n[9-12] Flags=DAILY StartTime=now+600 Duration=45")
                .command("40:00", "scontrol update NodeName=n[15-16] State=DOWN Reason=test")
                .command("90:00", "scontrol update NodeName=n[15-16] State=RESUME");
        return jobs(site, JOBS, SIZES + " {||||--reservation=course|--time-min=2}");
    }

    private static Scenario limits() {
        Scenario site = site(NODES + BATCH, """
                        modify qos high set MaxJobsPerUser=1 MaxTRESPerJob=cpu=32
                        modify qos low set GrpTRES=cpu=64 MaxJobsAccruePerUser=3
                        modify account biology set GrpTRESRunMins=cpu=2500
                        modify user bob set MaxSubmitJobs=25 GrpTRES=node=8
                        """).set("AccountingStorageEnforce=limits,qos,safe", "Licenses=solver:3");
        return jobs(site, JOBS, SIZES + " --qos={low|normal|high} {|||-L solver:2}");
    }

    private static Scenario gres() {
        Scenario site = site("""
                GresTypes=gpu
                NodeName=c[1-4] CPUs=8 RealMemory=16000
                NodeName=g[1-8] Sockets=2 CoresPerSocket=8 RealMemory=32000 Gres=gpu:a:2,gpu:b:2
                """ + BATCH);
        return jobs(
                site,
                JOBS,
                "{-n9|-c2 --gres=gpu:1|--gres=gpu:b:2 --mem-per-gpu=9000|-N3 --gres=gpu:3|--gpus=9"
                        + "|-n5 --gpus-per-task=1|--gpus=a:3 --cpus-per-gpu=4}");
    }

    private static Scenario topology() {
        Map<String, String> files =
                new LinkedHashMap<>(SlurmFiles.write(site(NODES + BATCH).site()));
        files.put("topology.conf", """
                SwitchName=s1 Nodes=n[1-4]
                SwitchName=s2 Nodes=n[5-10]
                SwitchName=s3 Nodes=n[11-16]
                SwitchName=top Switches=s[1-3]
                """);
        Site tree = SlurmFiles.read(files, List.of("TopologyPlugin=topology/tree"), ZoneOffset.UTC, Warnings.IGNORE);
        return jobs(Scenario.of(tree, List.of()), JOBS, SIZES + " {||--switches=1@10}");
    }

    private static Scenario powerSaving() {
        Scenario site = site(NODES + BATCH)
                .set("SuspendProgram=/bin/true", "ResumeProgram=/bin/true", "SuspendTime=120")
                .set("NodeBootTime=90", "ResumeTimeout=300", "SuspendExcNodes=n1");
        return jobs(site, JOBS, 200, SIZES);
    }

    private static Scenario placement() {
        Scenario site = site("""
                NodeName=a[1-6] Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=16000 Features=a
                NodeName=b[1-6] Sockets=2 CoresPerSocket=6 RealMemory=24000 Features=b Weight=5
                PartitionName=batch Nodes=ALL Default=YES OverSubscribe=YES:2
                PartitionName=spread Nodes=ALL LLN=YES
                """);
        return jobs(
                site,
                JOBS,
                SIZES + " {|-C a|--prefer=b|--spread-job|--contiguous|-p spread|--oversubscribe"
                        + "|--threads-per-core=1|--exclusive=user|--mem=9000}");
    }

    private static Scenario site(String machine) {
        return site(machine, "");
    }

    private static Scenario site(String machine, String script) {
        return Scenario.of(SETTINGS + machine, ACCOUNTS + script);
    }

    private static Scenario jobs(Scenario site, int count, String options) {
        return jobs(site, count, 20, options);
    }

    /** In the options, {a|b} is a choice and :@ names an earlier job. */
    private static Scenario jobs(Scenario site, int count, int secondsApart, String options) {
        Random dice = new Random(1);
        Scenario scenario = site;
        for (int job = 1; job <= count; job++) {
            int minutes = 1 + dice.nextInt(20);
            String chosen = CHOICE.matcher("-t " + (minutes + dice.nextInt(30)) + " --uid={ann|bob|cat|dan} " + options)
                    .replaceAll(choice -> {
                        String[] items = choice.group(1).split("\\|", -1);
                        return Matcher.quoteReplacement(items[dice.nextInt(items.length)]);
                    })
                    .replace(":@", ":" + Math.max(1, job - 1 - dice.nextInt(10)));
            scenario = scenario.job("0:" + job * secondsApart, minutes + ":" + dice.nextInt(60), chosen);
        }
        return scenario;
    }
}
