package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.SlurmFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The public configuration and account files of ../shared, against the totals that its README gives. */
class SiteFilesTest {
    private static final String SITES = "data/site-configs/";

    static JsonObject check(Object... args) {
        Object[] words =
                Stream.concat(Stream.of("check", "--json"), Stream.of(args)).toArray();
        return JsonParser.parseString(Cli.ok(words).out()).getAsJsonObject();
    }

    static List<Long> figures(JsonObject json, String... keys) {
        return Stream.of(keys).map(key -> json.get(key).getAsLong()).toList();
    }

    @ParameterizedTest
    @CsvSource({
        "ub-micro-v1, 10, 120, 2, 2",
        "ub-micro-v1/real_slurm_run, 10, 120, 2, 2",
        "ub-micro-v3, 10, 120, 2, 2",
        "ub-hpc, 217, 7968, 20, 2",
        "site-configs/ub-ccr, 974, 18736, 68, 4",
        "site-configs/epcc-cirrus, 407, 14880, 152, 11",
        "site-configs/dgx-circe, 98, 9408, 0, 8",
        "site-configs/ucr-biocluster, 118, 6984, 26, 13",
        "site-configs/diku, 26, 1184, 79, 8",
        "site-configs/genomedk, 63, 1032, 0, 4",
        "site-configs/slac, 36, 1632, 322, 6",
        "site-configs/pal-gpu-lab, 4, 212, 13, 5",
        "site-configs/huji-phoenix, 51, 976, 48, 4",
        "site-configs/ksu-beocat, 362, 10980, 0, 1",
        "site-configs/swansea-sunbird, 126, 5040, 8, 4",
        "site-configs/unnamed-priority-tiers, 1003, 20232, 4, 8",
        "site-configs/nig-ddbj, 35, 4850, 0, 11"
    })
    void aCompleteSiteIsReadAndRunsAJob(
            String name, long nodes, long cpus, long gpus, long partitions, @TempDir Path scratch) throws IOException {
        Path config = Checkout.shared("data/" + name);
        Site site = SlurmFiles.of(config).warnings(Warnings.IGNORE).site();
        Path jobs = Files.writeString(scratch.resolve("jobs.events"), jobForEachPartition(site));

        assertThat(figures(check(config, "--workload", jobs), "nodes", "cpus", "gpus", "partitions"))
                .containsExactly(nodes, cpus, gpus, partitions);
        assertThat(SlurmFiles.read(SlurmFiles.write(site), List.of(), site.zone(), Warnings.IGNORE))
                .isEqualTo(site);
        JsonObject run = JsonParser.parseString(
                        Cli.ok("run", config, "--workload", jobs, "--json").out())
                .getAsJsonObject();
        assertThat(run.get("started").getAsLong()).isPositive();
    }

    private static String jobForEachPartition(Site site) {
        Optional<Association> member = site.accounts().associations().stream()
                .filter(one -> one.isUser() && !one.user().equals("root"))
                .reduce((first, last) -> last);
        StringBuilder events = new StringBuilder();
        for (Partition partition : site.cluster().partitions()) {
            events.append("-dt 0 -e submit_batch_job | -sim-walltime 30 -t 1 -n 1 --uid="
                    + member.map(Association::user).orElse("ann") + " -p " + partition.name());
            partition
                    .options()
                    .get("AllowQos")
                    .ifPresent(list -> events.append(" -q " + list.asList().get(0)));
            partition
                    .options()
                    .get("AllowAccounts")
                    .ifPresent(list -> events.append(" -A " + list.asList().get(0)));
            events.append(" pseudo.job\n");
        }
        return events.toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aws-parallelcluster                         | slurm.conf:68: the included file slurm_hf.conf is missing
            hotep-draft                                 | slurm.conf:125: partition standard names undefined nodes or node sets: Compute
            iastate-pronto                              | no nodes are defined for its 13 partitions
            meta-gcm                                    | no nodes are defined for its 8 partitions
            huji-phoenix/scontrol-show-config-17.11.txt | choose one with --set ClusterName=debug
            """)
    void aBrokenSiteIsRefusedWithItsCause(String name, String cause) {
        Cli call = Cli.run("check", Checkout.shared(SITES + name));

        assertThat(call.exit()).isEqualTo(2);
        assertThat(call.err()).contains(cause);
    }

    @Test
    void theCloudSiteIsReadOnceItsIncludeIsRenamed(@TempDir Path copy) throws IOException {
        try (Stream<Path> files = Files.list(Checkout.shared(SITES + "aws-parallelcluster"))) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(file.getFileName().toString().replace("hfcluster.conf", "hf.conf")));
            }
        }

        assertThat(figures(check(copy), "nodes", "gpus", "partitions")).containsExactly(1L, 8L, 1L);
    }

    @ParameterizedTest
    @CsvSource({
        "huji-phoenix/scontrol-show-config-17.11.txt, 17.11",
        "huji-phoenix/scontrol-show-config-19.05.txt, 19.05",
        "meta-gcm/scontrol-show-config.txt, 23.02"
    })
    void showConfigIsReadOnceItHasNodes(String name, String release, @TempDir Path copy) throws IOException {
        Files.copy(Checkout.shared(SITES + name), copy.resolve("config.txt"));
        Files.copy(Checkout.shared(SITES + "nig-ddbj/scontrol-show-node.txt"), copy.resolve("nodes.txt"));
        Files.copy(Checkout.shared(SITES + "nig-ddbj/scontrol-show-partition.txt"), copy.resolve("partitions.txt"));

        JsonObject result = check(copy);

        assertThat(result.get("slurm_version").getAsString()).isEqualTo(release);
        assertThat(result.get("settings").toString()).contains("PriorityWeightFairshare");
        // One site has patched in an option of its own.
        assertThat(result.getAsJsonArray("mistakes").asList())
                .map(Object::toString)
                .noneMatch(text -> text.contains("is unknown") && !text.contains("8847_node_trace"));
    }

    @ParameterizedTest
    @CsvSource({
        "ub-hpc/etc/sacctmgr.script, 62, 96, 5",
        "ub-hpc/etc/sacctmgr_nopriority.script, 62, 96, 5",
        "ub-hpc/etc/sacctmgr_priority100.script, 62, 96, 5",
        "ub-hpc/etc/sacctmgr_priority200.script, 62, 96, 5",
        "ub-micro-v1/etc/sacctmgr.script, 2, 5, 2",
        "site-configs/coldfront-sample/sacctmgr-dump.cfg, 1, 3, 3",
        "site-configs/huji-phoenix/sacctmgr-show-assoc.txt, 5, 3, 5",
        "site-configs/huji-phoenix/sacctmgr-show-qos.txt, 0, 0, 3",
        "site-configs/meta-gcm/sacctmgr-show-qos.txt, 0, 0, 7",
        "site-configs/nig-ddbj/sshare.txt, 1, 5, 1",
        "site-configs/slurmweb-25.11/associations.json, 6, 10, 2",
        "site-configs/slurmweb-25.11/qos.json, 0, 0, 2"
    })
    void anAccountFileIsRead(String name, long accounts, long users, long qos) {
        JsonObject result = check(
                Checkout.shared("benchmarks/kth"),
                "--set",
                "ClusterName=debug",
                "--accounts",
                Checkout.shared("data/" + name));

        assertThat(figures(result, "accounts", "user_associations", "qos")).containsExactly(accounts, users, qos);
    }

    @Test
    void theGresConfOfOneNodeGivesItsTypes(@TempDir Path copy) throws IOException {
        Files.writeString(copy.resolve("slurm.conf"), "NodeName=g Gres=gpu:4\nPartitionName=p Nodes=g");
        Files.copy(Checkout.shared(SITES + "diku/gpu01-gres.conf"), copy.resolve("gres.conf"));

        assertThat(SlurmFiles.of(copy).site().cluster().node(0).gres()).hasToString("[gpu:titanx:3, gpu:gtx1080:1]");
    }
}
