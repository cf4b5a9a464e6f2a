package dev.slurmlab.select.linear.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.Switch;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.testkit.Run;
import dev.slurmlab.testkit.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinearSelectorTest {
    private static final String ELEVEN_NODES = "NodeName=n[1-11] CPUs=8 RealMemory=32000\n";

    private static Scenario site(String lines) {
        return site(lines, "");
    }

    private static Scenario site(String lines, String partitionOptions) {
        return Scenario.of("SlurmVersion=22.05\n" + lines + "PartitionName=batch Nodes=ALL Default=YES "
                        + partitionOptions)
                .use(new LinearPlugin());
    }

    @ParameterizedTest
    @CsvSource({"-N2, 'n[5-6]'", "-N5, 'n[5,8-11]'", "-n 17, 'n[1-3]'", "-n 4 --ntasks-per-node=1, 'n[8-11]'"})
    void takesTheTightestRunOrElseTheLargest(String options, String nodes) {
        Run run = site(ELEVEN_NODES)
                .job("0", "60", "-N2 -w n4,n7")
                .job("1", "5", options)
                .run();
        assertThat(run.job(2).nodeList()).isEqualTo(nodes);
    }

    @Test
    void aContiguousJobWaitsForOneRun() {
        site(ELEVEN_NODES)
                .job("0", "60", "-N2 -w n4,n7")
                .job("1", "5", "-N5 --contiguous")
                .run()
                .assertTimeline("1 0 60 n[4,7] COMPLETED\n2 60 65 n[1-5] COMPLETED", 6);
    }

    @Test
    void chargesWholeNodesAndMemoryForEveryCpu() {
        Run run = site("SelectTypeParameters=CR_Memory\n" + ELEVEN_NODES)
                .job("0", "5", "-n1 --mem-per-cpu=1000")
                .run();
        assertThat(run.job(1).allocated().get(Tres.CPU)).isEqualTo(8);
        assertThat(run.job(1).allocated().get(Tres.MEM)).isEqualTo(8000);
    }

    @Test
    void takesTheLargestNodesFromTheEndWhenSmallOnesWouldNotDo() {
        Run run = site("NodeName=n[1-2] CPUs=4\nNodeName=n[3-5] CPUs=16\n")
                .job("0", "5", "-N2 -n20")
                .run();
        assertThat(run.job(1).nodeList()).isEqualTo("n[4-5]");
    }

    @Test
    void aJobThatMustShareJoinsOneOfItsSize() {
        site("NodeName=n[1-3] CPUs=8\n", "OverSubscribe=FORCE:2")
                .job("0", "60", "-N1 -w n1")
                .job("1", "60", "-N2")
                .job("2", "60", "-N2")
                .job("3", "5", "-N2")
                .run()
                .assertTimeline("1 0 60 n1 *\n2 1 61 n[2-3] *\n3 2 62 n[2-3] *\n4 61 66 n[2-3] *", 6);
    }

    @ParameterizedTest
    @CsvSource({"22.05, 'n[5-6]'", "24.05, 'n[1-2]'"})
    void followsTheTreeInReleasesThatDo(String release, String nodes) {
        Scenario flat = site("NodeName=n[1-6] CPUs=8\n").set("SlurmVersion=" + release);
        Cluster cluster = flat.site().cluster();
        List<Switch> tree = List.of(
                new Switch("left", List.of("n1", "n2", "n3", "n4"), List.of()),
                new Switch("right", List.of("n5", "n6"), List.of()),
                new Switch("spine", List.of(), List.of("left", "right")));
        Site site = flat.site().toBuilder()
                .cluster(new Cluster(cluster.nodes(), cluster.partitions(), tree))
                .build();
        Run run = Scenario.of(site, List.of())
                .use(new LinearPlugin())
                .job("0", "5", "-N2")
                .run();
        assertThat(run.job(1).nodeList()).isEqualTo(nodes);
    }

    @ParameterizedTest
    @CsvSource({"1, 1000", "3, 1100", "5, 1500"})
    void willRunAnswersWithTheEndOfTheDecisiveJob(int nodes, long start) {
        Spy spy = new Spy();
        Scenario scenario = site("NodeName=n[1-5] CPUs=8\n").use(spy);
        for (long end : new long[] {1000, 1040, 1100, 1130, 1500}) {
            scenario = scenario.job("0", Long.toString(end), "-N1 -t " + end);
        }
        try (Simulation simulation = scenario.simulation().build()) {
            simulation.runUntil(simulation.origin() + 60);
            long now = simulation.state().now();
            Demand demand = Demand.builder(0)
                    .minNodes(nodes)
                    .wantedNodes(nodes)
                    .maxNodes(nodes)
                    .tasks(nodes)
                    .cpus(nodes)
                    .build();
            long answer =
                    spy.selector.prepare(demand).willRun(NodeMask.all(5), List.of(), now, Times.NEVER, new Estimate(5));
            assertThat(answer - simulation.state().jobs().get(0).startTime()).isEqualTo(60 * start);
        }
    }

    /** Is select/linear, but keeps the selector that it makes. */
    private static final class Spy implements Plugin.Select {
        NodeSelector selector;

        @Override
        public String name() {
            return "select/spy";
        }

        @Override
        public NodeSelector create(SelectContext context) {
            selector = new LinearPlugin().create(context);
            return selector;
        }
    }
}
