package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.SlurmFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PatchCommandTest {
    private static final Path MICRO = Checkout.ROOT.resolve("examples/micro");

    @TempDir
    Path temp;

    private Path copy(Path from) throws IOException {
        Path to = temp.resolve("site");
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path target = to.resolve(from.relativize(file).toString());
                Files.createDirectories(target.getParent());
                Files.write(target, Files.readAllBytes(file));
            }
        }
        return to;
    }

    private JsonObject patch(Path config, String... changes) {
        return Cli.ok(Stream.concat(
                                Stream.of("patch", config, "--out", temp.resolve("change"), "--json"), sets(changes))
                        .toArray())
                .json();
    }

    private static Stream<String> sets(String... changes) {
        return Stream.of(changes).map(change -> "--set=" + change);
    }

    private void applyDiff(Path site, String... options) throws Exception {
        Process patch = new ProcessBuilder(Stream.concat(Stream.of("patch", "-p1", "--fuzz=0"), Stream.of(options))
                        .toList())
                .directory(site.toFile())
                .redirectInput(temp.resolve("change/change.diff").toFile())
                .redirectErrorStream(true)
                .start();
        String said = new String(patch.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(patch.waitFor()).as(said).isZero();
    }

    private Path commands(String script) throws IOException {
        return Files.write(
                temp.resolve(script + ".script"),
                Files.readAllLines(temp.resolve("change/" + script)).stream()
                        .filter(line -> line.startsWith("sacctmgr"))
                        .toList());
    }

    private String schedule(Path config, Path workload, Stream<String> options) {
        Path run = temp.resolve("run");
        Cli.ok(Stream.concat(Stream.of("run", config, "--workload", workload, "--out", run, "--force"), options)
                .toArray());
        return Cli.ok(
                        "sacct",
                        "--run",
                        run,
                        "-X",
                        "-a",
                        "-P",
                        "-S",
                        "2020-01-01",
                        "-o",
                        "JobID,Start,End,NodeList%500,State")
                .out();
    }

    static Stream<Path> configurations() throws IOException {
        Path data = Checkout.shared("data");
        try (Stream<Path> files =
                Files.find(data, 4, (file, any) -> file.getFileName().toString().equals("slurm.conf"))) {
            return files.map(Path::getParent).sorted().toList().stream();
        }
    }

    @ParameterizedTest
    @MethodSource("configurations")
    void thePatchedFilesGiveTheVariantsSchedule(Path original) throws Exception {
        Path site = copy(original);
        Cli check = Cli.run("check", site);
        if (check.exit() != 0) {
            assertThat(Cli.run("patch", site, "--set", "PriorityWeightAge=1", "--out", temp.resolve("change"))
                            .exit())
                    .as("what run refuses, patch does")
                    .isEqualTo(2);
            return;
        }
        Site before = SlurmFiles.of(site).warnings(Warnings.IGNORE).site();
        Partition partition = before.cluster().partitions().stream()
                .filter(one -> one.nodes().size() > 0)
                .findFirst()
                .orElseThrow();
        String[] changes = {
            "PriorityType=priority/multifactor",
            "PriorityWeightJobSize=77000",
            "SchedulerParameters.bf_max_job_user=7",
            "SchedulerParameters.bf_continue=no",
            "PartitionName." + partition.name() + ".PriorityTier=9",
            "PartitionName=added Nodes=" + partition.nodes().get(0) + " MaxTime=30"
        };
        Path jobs = Files.write(
                temp.resolve("jobs.events"),
                IntStream.range(0, 40)
                        .mapToObj(job -> "-dt " + 20 * job + " -e submit_batch_job | --uid=root -t 20 -N 1 -n "
                                + (1 + job % 3) + " --exclusive -p " + (job % 2 == 0 ? "added" : partition.name())
                                + " -sim-walltime " + (300 + 7 * job) + " job.sh")
                        .toList());
        String variant = schedule(site, jobs, sets(changes));

        JsonObject patch = patch(site, changes);
        applyDiff(site);

        assertThat(patch.getAsJsonArray("by_hand")).isEmpty();
        assertThat(schedule(site, jobs, Stream.empty())).isEqualTo(variant);
        Site wanted = SlurmFiles.override(before, List.of(changes), Warnings.IGNORE);
        assertThat(SlurmFiles.of(site)
                        .warnings(Warnings.IGNORE)
                        .site()
                        .cluster()
                        .partition(partition.name())
                        .orElseThrow()
                        .priorityTier())
                .isEqualTo(wanted.cluster()
                        .partition(partition.name())
                        .orElseThrow()
                        .priorityTier());
    }

    @Test
    void nodesPartitionsAndAccountsTogetherGiveTheVariantsScheduleAndAreUndone() throws Exception {
        Path site = copy(MICRO);
        Path jobs = site.resolve("workload.events");
        String[] changes = {
            "AddNodes.g1=2",
            "RemoveNodes=m4",
            "NodeName.n2.Weight=5",
            "QOS.normal.MaxTRESPerUser=cpu=96",
            "QOS.supporters.Priority=0",
            "QOS=short MaxWall=60 Preempt=normal",
            "User.user1.MaxJobs=4",
            "Account.account2.Fairshare=7",
            "Account=new Parent=account1",
            "User=ann Account=new"
        };
        String today = schedule(site, jobs, Stream.empty());
        String variant = schedule(site, jobs, sets(changes));

        JsonObject patch = patch(
                site,
                Stream.concat(Stream.of(changes), Stream.of("Load=1.2", "LaunchLatency=5"))
                        .toArray(String[]::new));
        applyDiff(site);

        assertThat(patch.getAsJsonArray("not_expressed").toString()).isEqualTo("[\"Load=1.2\",\"LaunchLatency=5\"]");
        String apply = "--accounts=" + commands("apply.sh");
        assertThat(schedule(site, jobs, Stream.of(apply))).isEqualTo(variant).isNotEqualTo(today);
        applyDiff(site, "-R");
        assertThat(SlurmFiles.of(site)
                        .accounts(List.of(commands("apply.sh"), commands("undo.sh")))
                        .site()
                        .accounts()
                        .associations())
                .isEqualTo(SlurmFiles.of(MICRO).site().accounts().associations());
        assertThat(schedule(site, jobs, Stream.of(apply, "--accounts=" + commands("undo.sh"))))
                .isEqualTo(today);
    }

    @Test
    void keepsIncludesCommentsSpacingAndLineEnds() throws Exception {
        Path site = Files.createDirectories(temp.resolve("site/conf d")).getParent();
        Files.writeString(
                site.resolve("slurm.conf"),
                "ClusterName=c\r\nInclude \"conf d/policy.conf\"\r\nNodeName=n[1-4] CPUs=4\r\n"
                        + "PartitionName=DEFAULT MaxTime=60\r\nPartitionName=a Nodes=ALL Priority=5 Default=YES # main",
                StandardCharsets.ISO_8859_1);
        Files.writeString(
                site.resolve("conf d/policy.conf"),
                "#PriorityWeightAge=1\n  priorityweightage = 100   # café\nSchedulerParameters=bf_continue,\\\nbf_window=60,defer\n",
                StandardCharsets.ISO_8859_1);

        patch(
                site,
                "PriorityWeightAge=7",
                "SchedulerParameters.bf_window=90",
                "SchedulerParameters.defer=no",
                "PartitionName.a.PriorityTier=2",
                "PartitionName=b Nodes=n1");
        applyDiff(site, "--binary");

        assertThat(Files.readString(site.resolve("conf d/policy.conf"), StandardCharsets.ISO_8859_1))
                .isEqualTo(
                        "#PriorityWeightAge=1\n  priorityweightage = 7   # café\nSchedulerParameters=bf_continue,\\\nbf_window=90\n");
        assertThat(Files.readString(site.resolve("slurm.conf")))
                .startsWith("ClusterName=c\r\nInclude")
                .contains(
                        "PartitionName=a Nodes=ALL Default=YES PriorityTier=2 PriorityJobFactor=5 # main",
                        "PartitionName=b Nodes=n1 MaxTime=UNLIMITED");
    }

    @Test
    void saysWhatTheControllerNeeds() {
        Path site = MICRO;
        assertThat(patch(site, "QOS.normal.MaxJobsPerUser=3").get("needs").getAsString())
                .isEqualTo("none");
        assertThat(Cli.ok(
                                "patch",
                                Checkout.ROOT.resolve("examples/site"),
                                "--set",
                                "SchedulerType=sched/builtin",
                                "--out",
                                temp.resolve("exported"))
                        .out())
                .contains(
                        "by hand, in slurm.conf: set SchedulerType=sched/builtin",
                        "restart slurmctld",
                        "nothing to diff");
    }

    @Test
    void takesAVariantOfASweep() {
        Path study = temp.resolve("study");
        Cli.ok("sweep", MICRO, "--vary", "PriorityWeightAge=current,1,2", "--replicas", 1, "--out", study);

        assertThat(Cli.run("patch", MICRO, "--from", study, "--out", temp.resolve("change"))
                        .err())
                .contains("give --variant");
        assertThat(Cli.ok(
                                "patch",
                                MICRO,
                                "--from",
                                study,
                                "--variant",
                                "PriorityWeightAge=2",
                                "--out",
                                temp.resolve("change"))
                        .out())
                .contains("\n+PriorityWeightAge=2\n");
    }

    @Test
    void realSlurmTakesThePatchedFile() throws Exception {
        String script = """
                cd /run/cluster && "$@" patch slurm.conf --out change --set SchedulerParameters.bf_window=90 --set PriorityMaxAge=3-0 \\
                    --set PartitionName.sweeps.MaxTime=30 --set 'PartitionName=added Nodes=node' >/dev/null &&
                patch -s -p1 <change/change.diff && scontrol reconfigure && scontrol show config && sinfo -h -o '%P %l'
                """;

        assertThat(RealSlurm.beside(
                                temp,
                                Stream.concat(Stream.of("sh", "-c", script, "sh"), RealSlurm.slurmlab().stream())
                                        .toList())
                        .out())
                .contains("batch_sched_delay=0,bf_window=90", "sweeps 30:00", "added infinite");
    }
}
