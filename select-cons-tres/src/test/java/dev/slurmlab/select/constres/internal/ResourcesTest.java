package dev.slurmlab.select.constres.internal;

import static dev.slurmlab.select.constres.internal.Bench.cluster;
import static dev.slurmlab.select.constres.internal.Bench.node;
import static dev.slurmlab.select.constres.internal.Bench.tasks;
import static dev.slurmlab.select.constres.internal.Bench.withCores;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Partition;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourcesTest {
    private static final String MEMORY = "SelectTypeParameters=CR_Core_Memory";
    private static final Cluster THREADED = cluster(1, number -> node(number, 2, 4, 2));

    @ParameterizedTest
    @CsvSource({
        "CR_CPU_Memory, 3, 3000",
        "CR_Core_Memory, 4, 4000",
        "CR_Socket_Memory, 8, 8000",
        "CR_Core, 4, 0",
        "'CR_Core_Memory,CR_ONE_TASK_PER_CORE', 6, 6000"
    })
    void chargesFollowTheUnit(String parameters, int cpus, long memory) {
        Allocation placed =
                new Bench(THREADED, "SelectTypeParameters=" + parameters).place(tasks(3).memoryPerCpu(1000));
        assertThat(placed.totalCpus()).isEqualTo(cpus);
        assertThat(placed.totalMemory()).isEqualTo(memory);
    }

    @Test
    void unusedThreadsAreChargedButNeedNoMemory() {
        Allocation placed =
                new Bench(THREADED, MEMORY).place(tasks(2).threadsPerCore(1).memoryPerCpu(1000));
        assertThat(placed.totalCpus()).isEqualTo(4);
        assertThat(placed.totalMemory()).isEqualTo(2000);
    }

    @Test
    void spareThreadsAreStranded() {
        Bench bench = new Bench(THREADED, "SelectTypeParameters=CR_CPU");
        bench.start(tasks(13), 500);
        assertThat(bench.shares(tasks(2))).isEqualTo("n1:2");
        assertThat(bench.shares(tasks(3))).isEqualTo("waits");
    }

    @Test
    void memoryPerCpuShrinksAnOffer() {
        assertThat(new Bench(withCores(8, 8), MEMORY).shares(tasks(7).memoryPerCpu(6000)))
                .isEqualTo("n1:5 n2:2");
    }

    @Test
    void specialisedCoresAndMemoryAreWithheld() {
        Bench bench = new Bench(
                cluster(1, number -> node(number, 2, 4, 1).specializedCores(2).specializedMemory(8000)), MEMORY);
        Allocation whole = bench.place(tasks(1).exclusive(true).memoryPerNode(Demand.ALL_MEMORY));
        assertThat(whole.totalCpus()).isEqualTo(6);
        assertThat(whole.totalMemory()).isEqualTo(24_000);
        assertThat(bench.fitter(tasks(7)).canEverRun(bench.all())).isFalse();
    }

    @Test
    void maxCpusPerNodeCapsAllOfAPartitionsJobsTogether() {
        List<Partition> partitions = List.of(
                Partition.builder("capped").maxCpusPerNode(5).build(),
                Partition.builder("other").build());
        Bench bench = new Bench(new Cluster(withCores(8).nodes(), partitions, List.of()));
        bench.start(tasks(3), 500);
        assertThat(bench.shares(tasks(2))).isEqualTo("n1:2");
        assertThat(bench.shares(tasks(3))).isEqualTo("waits");
        assertThat(bench.shares(tasks(5).partitionIndex(1))).isEqualTo("n1:5");
    }

    @Test
    void gpusOfAJobSpanNodesAndBringTheirCpusAndMemory() {
        Allocation placed = gpuBench()
                .place(tasks(1).tasks(0)
                        .maxNodes(6)
                        .gresPerJob(gpus("", 6))
                        .cpusPerGpu(2)
                        .memoryPerGpu(6000));
        assertThat(List.of(placed.gres(0, 0), placed.gres(1, 0))).containsExactly(4L, 2L);
        assertThat(placed.totalCpus()).isEqualTo(12);
        assertThat(placed.totalMemory()).isEqualTo(36_000);
    }

    @Test
    void aTotalOfGpusGoesToTheNodesWithMostFree() {
        Bench bench = new Bench(cluster(3, number -> node(number, 2, 4, 1).gres(gpus("", 4))));
        bench.start(tasks(1).gresPerNode(gpus("", 3)), 500);
        assertThat(bench.shares(tasks(1).tasks(0).maxNodes(6).gresPerJob(gpus("", 6))))
                .isEqualTo("n2:1 n3:1");
        assertThat(bench.shares(tasks(1).gresPerJob(gpus("", 1)))).isEqualTo("n1:1");
    }

    @Test
    void gpusPerTaskLimitANodesTasks() {
        Bench bench = gpuBench();
        assertThat(bench.shares(tasks(3).gresPerTask(gpus("", 2)))).isEqualTo("n1:2 n2:1");
        assertThat(bench.shares(tasks(1).gresPerNode(gpus("v100", 1)))).isEqualTo("n2:1");
        assertThat(bench.shares(tasks(1).gresPerSocket(gpus("v100", 2)).socketsPerNode(2)))
                .isEqualTo("waits");
    }

    @Test
    void anExclusiveJobGetsEveryGpu() {
        Allocation placed = gpuBench()
                .place(tasks(1).exclusive(true).gresPerNode(gpus("a100", 1)).memoryPerGpu(6000));
        assertThat(placed.gres(0, 0)).isEqualTo(4);
        assertThat(placed.totalMemory()).isEqualTo(24_000);
    }

    @Test
    void unconsumedGresIsNeverUsedUp() {
        List<Gres> scratch = List.of(new Gres("scratch", "", 1));
        Bench bench = new Bench(
                cluster(2, number -> node(number, 1, 4, 1).unconsumedGres(number == 2 ? scratch : List.of())));
        bench.start(tasks(1).gresPerNode(scratch), 500);
        assertThat(bench.shares(tasks(1).gresPerNode(scratch))).isEqualTo("n2:1");
    }

    @Test
    void oversubscriptionUsesIdleCoresAndThenLayers() {
        Bench bench = new Bench(withCores(8, 8));
        List<String> placed = new ArrayList<>();
        for (int cpus : new int[] {8, 8, 8, 4}) {
            placed.add(bench.describe(
                    bench.start(tasks(cpus).jobsPerResource(2), 500).allocation()));
        }
        assertThat(placed).containsExactly("n1:8", "n2:8", "n1:8", "n2:4");
        assertThat(bench.shares(tasks(8).jobsPerResource(2))).isEqualTo("waits");
    }

    @Test
    void jobsThatShareCoresKeepApartFromThoseThatDoNot() {
        Bench bench = new Bench(withCores(8));
        bench.start(tasks(2).jobsPerResource(2), 500);
        assertThat(bench.shares(tasks(2))).isEqualTo("waits");
    }

    @Test
    void aSuspendedJobKeepsItsMemory() {
        Bench bench = new Bench(withCores(8), MEMORY);
        Job low = bench.start(tasks(8).memoryPerNode(20_000), 500);
        assertThat(bench.shares(tasks(8).memoryPerNode(14_000), new Victim(low, PreemptMode.CANCEL)))
                .isEqualTo("n1:8");
        assertThat(bench.shares(tasks(8).memoryPerNode(14_000), new Victim(low, PreemptMode.SUSPEND)))
                .isEqualTo("waits");
        bench.selector.suspended(low);
        assertThat(bench.shares(tasks(1).exclusive(true).memoryPerNode(12_000))).isEqualTo("n1:8");
        assertThat(bench.shares(tasks(1).memoryPerNode(14_000))).isEqualTo("waits");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SelectTypeParameters=CR_Cores | unknown SelectTypeParameters value 'CR_Cores'",
                "SelectTypeParameters=CR_Core,CR_CPU | names consumable resources twice",
                "SelectTypeParameters=CR_Memory | needs SelectTypeParameters to name CPUs, cores or sockets",
                "SlurmVersion=18.08 | Slurm 18.08 has no select/cons_tres",
                "SlurmVersion=23.11 SelectType=select/cons_res | Slurm 23.11 has no select/cons_res"
            })
    void badSettingsAreRefused(String settings, String problem) {
        assertThatThrownBy(() -> new Bench(THREADED, settings.split(" ")))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(problem);
    }

    private static Bench gpuBench() {
        return new Bench(
                cluster(2, number -> node(number, 2, 4, 1).gres(number == 1 ? gpus("a100", 4) : gpus("v100", 2))),
                MEMORY);
    }

    private static List<Gres> gpus(String type, long count) {
        return List.of(new Gres("gpu", type, count));
    }
}
