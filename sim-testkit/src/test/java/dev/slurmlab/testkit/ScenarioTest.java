package dev.slurmlab.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.SlurmFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScenarioTest {
    private static final Scenario TWO_JOBS =
            Scenario.of("""
                    NodeName=n[1-2] CPUs=4
                    PartitionName=batch Nodes=ALL Default=YES
                    """).job("0:00", "10:00", "-N2 -t 10").job("0:10", "5:00", "-N1 -t 5 --exclusive --uid=bob");

    @Test
    void readsAsClusterJobsAndTimeline() {
        TWO_JOBS.job("0:20", "1:00", "-N1 --hold")
                .job("0:30", "1:00", "-C absent")
                .command("2:00", "scancel 3")
                .run()
                .assertTimeline("""
                        1   0:00  10:00  n[1-2]  COMPLETED
                        2  10:00  15:00  *       COMPLETED
                        3      -   2:00  -       CANCELLED
                        4      -      -  -       REJECTED
                        """, 5);
    }

    @Test
    void aWrongTimelineShowsBothAndTheFiles() {
        assertThatThrownBy(() -> TWO_JOBS.run().assertTimeline("1 0:00 10:00 * *\n2 9:00 14:00 * *", 5))
                .hasMessageContainingAll(
                        "differs in line 2", "==> slurm.conf <==", "==> workload.events <==", "--seed 1");
    }

    @Test
    void printedFilesReproduceTheRun(@TempDir Path root) {
        Check.forAll(Scenarios.any(), 1, 40, scenario -> {
            Scenario again = reread(scenario, root)
                    .seed(Long.parseLong(scenario.toString().split("--seed |\n", 3)[1]));

            assertThat(again.run().records()).isEqualTo(scenario.run().records());
        });
    }

    @Test
    void failuresShrinkToSmallCases() {
        Search.Found<Scenario> found = Search.counterExample(
                        Scenarios.any(),
                        1,
                        200,
                        scenario -> assertThat(scenario.submissions())
                                .allMatch(job -> job.request().array().isEmpty()))
                .orElseThrow();

        assertThat(found.value().submissions()).hasSize(1);
        assertThat(found.value().commands()).isEmpty();
        assertThat(found.value().site().cluster().size()).isEqualTo(1);
    }

    @Test
    void generatorsReachEveryLimitAndFlag() {
        Set<Limit> limits = EnumSet.noneOf(Limit.class);
        Set<Qos.Flag> flags = EnumSet.noneOf(Qos.Flag.class);
        Check.forAll(
                Scenarios.accountTrees(),
                1,
                400,
                accounts -> accounts.qos().forEach(qos -> {
                    limits.addAll(qos.limits().counts().keySet());
                    limits.addAll(qos.limits().amounts().keySet());
                    flags.addAll(qos.flags());
                }));

        assertThat(limits).containsExactly(Limit.values());
        assertThat(flags).containsExactly(Qos.Flag.values());
    }

    @Property(seed = "1", tries = 20)
    void generatorsServeJqwikItself(
            @ForAll("clusters") Cluster cluster, @ForAll("workloads") List<WorkloadEvent> events) {
        assertThat(cluster.size()).isBetween(1, 9);
        assertThat(Scenario.of(TWO_JOBS.site(), events).run().records()).hasSameSizeAs(events);
    }

    @Provide
    Arbitrary<Cluster> clusters() {
        return Scenarios.clusters();
    }

    @Provide
    Arbitrary<List<WorkloadEvent>> workloads() {
        return Scenarios.workloads(TWO_JOBS.site());
    }

    private static Scenario reread(Scenario scenario, Path root) {
        try {
            Path folder = Files.createTempDirectory(root, "case");
            for (Map.Entry<String, String> file : scenario.files().entrySet()) {
                Files.writeString(folder.resolve(file.getKey()), file.getValue());
            }
            var loader = SlurmFiles.of(folder).zone(ZoneOffset.UTC).warnings(Warnings.IGNORE);
            try (Stream<WorkloadEvent> events =
                    loader.findWorkload().orElseThrow().events()) {
                return Scenario.of(loader.site(), events.toList());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
