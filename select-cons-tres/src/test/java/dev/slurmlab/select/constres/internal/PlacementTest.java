package dev.slurmlab.select.constres.internal;

import static dev.slurmlab.select.constres.internal.Bench.cluster;
import static dev.slurmlab.select.constres.internal.Bench.node;
import static dev.slurmlab.select.constres.internal.Bench.nodes;
import static dev.slurmlab.select.constres.internal.Bench.tasks;
import static dev.slurmlab.select.constres.internal.Bench.withCores;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Switch;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementTest {
    private static final String CONS_RES = "SelectType=select/cons_res";

    @Test
    void sharesAreFrontLoaded() {
        Bench bench = new Bench(withCores(4, 16, 16));
        assertThat(bench.shares(tasks(3))).isEqualTo("n1:3");
        assertThat(bench.shares(tasks(6))).isEqualTo("n2:6");
        assertThat(bench.shares(tasks(20))).isEqualTo("n1:4 n2:16");
        assertThat(bench.shares(nodes(2, 10))).isEqualTo("n1:4 n2:6");
        assertThat(bench.shares(nodes(2, 10).tasksPerNode(5).minCpusPerNode(5))).isEqualTo("n2:5 n3:5");
        assertThat(bench.describe(bench.fitter(nodes(2, 10)).place(NodeMask.of(3, 1, 2), List.of())))
                .isEqualTo("n2:9 n3:1");
    }

    @Test
    void aRangeOfNodesTakesAllThatAreThere() {
        assertThat(new Bench(withCores(8, 8, 8)).shares(tasks(6).wantedNodes(4).maxNodes(4)))
                .isEqualTo("n1:4 n2:1 n3:1");
    }

    @Test
    void smallOffersAreDroppedWhenTheyUseUpTheNodeMaximum() {
        assertThat(new Bench(withCores(2, 3, 8, 8)).shares(nodes(2, 16))).isEqualTo("n3:8 n4:8");
    }

    @ParameterizedTest
    @CsvSource({"22.05, n1:4 n2:3 n3:3", "21.08, n1:3 n2:3 n3:3 n4:3", "26.05, n1:3 n2:3 n3:3 n4:3"})
    void onlyOneReleaseIgnoresWholeTasks(String release, String shares) {
        assertThat(new Bench(withCores(4, 4, 4, 4), "SlurmVersion=" + release).shares(tasks(4, 3)))
                .isEqualTo(shares);
    }

    @ParameterizedTest
    @CsvSource({"22.05, n2:2", "26.05, n1:2"})
    void oneNodeJobsTakeTheBestFitOrTheFirst(String release, String shares) {
        assertThat(new Bench(withCores(8, 2), "SlurmVersion=" + release).shares(nodes(1, 2)))
                .isEqualTo(shares);
    }

    @Test
    void lightNodesGoFirst() {
        Bench bench = new Bench(cluster(3, number -> node(number, 1, 4, 1).weight(10 - number)));
        assertThat(bench.shares(tasks(6))).isEqualTo("n2:2 n3:4");
    }

    @Test
    void nodesAreAddedAboveRequiredOnesAndThenBelow() {
        Bench bench = new Bench(withCores(1, 1, 1, 1, 1));
        assertThat(bench.shares(nodes(3, 3).requiredNodes(List.of(3)))).isEqualTo("n3:1 n4:1 n5:1");
    }

    @Test
    void aContiguousJobWaitsForOneRun() {
        Bench bench = new Bench(withCores(1, 1, 1, 1, 1, 1));
        bench.occupy(3, 1, 500);
        assertThat(bench.shares(nodes(3, 3).contiguous(true))).isEqualTo("n4:1 n5:1 n6:1");
        assertThat(bench.shares(nodes(4, 4).contiguous(true))).isEqualTo("waits");
        assertThat(bench.shares(nodes(4, 4).spread(true))).isEqualTo("n1:1 n2:1 n4:1 n5:1");
    }

    @Test
    void runsCrossTheWordsOfAMask() {
        Bench bench = new Bench(cluster(200, number -> node(number, 1, 1, 1)));
        bench.occupy(61, 1, 500);
        bench.occupy(69, 1, 500);
        assertThat(bench.cluster.hostList(bench.place(tasks(7)).nodes())).isEqualTo("n[62-68]");
        assertThat(bench.cluster.hostList(bench.place(tasks(135)).nodes())).isEqualTo("n[62-65,70-200]");
    }

    @Test
    void leastLoadedMeansAFractionOrACount() {
        for (String type : List.of("select/cons_tres", "select/cons_res")) {
            Bench bench = new Bench(withCores(16, 4), "SelectType=" + type, "SelectTypeParameters=CR_Core,CR_LLN");
            bench.occupy(1, 4, 500);
            assertThat(bench.shares(tasks(1))).isEqualTo(type.endsWith("tres") ? "n2:1" : "n1:1");
        }
    }

    @Test
    void serialJobsCanBePackedAtTheEnd() {
        Bench bench = new Bench(withCores(4, 4), "SchedulerParameters=pack_serial_at_end");
        assertThat(bench.shares(tasks(1))).isEqualTo("n2:1");
        assertThat(bench.shares(tasks(2))).isEqualTo("n1:2");
    }

    @Test
    void consTresComparesLeavesByNodesAndHonoursSwitches() {
        Bench bench = new Bench(tree());
        bench.occupy(4, 8, 500);
        assertThat(bench.shares(nodes(2, 2))).isEqualTo("n5:1 n6:1");
        assertThat(bench.shares(nodes(4, 4))).isEqualTo("n1:1 n2:1 n3:1 n5:1");
        assertThat(bench.shares(nodes(4, 4).switches(1))).isEqualTo("waits");
        assertThat(bench.estimate(nodes(4, 4).switches(1))).isEqualTo(500);
    }

    @Test
    void anOptionalTreeGuidesOnlyJobsThatAskForSwitches() {
        Bench bench = new Bench(tree(), "TopologyParam=TopoOptional");
        assertThat(bench.shares(nodes(2, 2))).isEqualTo("n1:1 n2:1");
        assertThat(bench.shares(nodes(2, 2).switches(1))).isEqualTo("n5:1 n6:1");
    }

    @Test
    void consResTakesTheLeafWithFewestUsableNodes() {
        Bench bench = new Bench(tree(), CONS_RES);
        bench.occupy(3, 5, 500);
        bench.occupy(5, 4, 500);
        assertThat(bench.shares(tasks(3))).isEqualTo("n5:3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SelectType=select/cons_tres", CONS_RES})
    void disconnectedTreesAreNeverCombined(String type) {
        Switch left = new Switch("left", List.of("n1", "n2"), List.of());
        Switch right = new Switch("right", List.of("n3"), List.of());
        Bench bench = new Bench(cluster(3, number -> node(number, 1, 1, 1), left, right), type);
        assertThat(bench.fitter(nodes(2, 2)).canEverRun(bench.all())).isTrue();
        assertThat(bench.fitter(nodes(3, 3)).canEverRun(bench.all())).isFalse();
    }

    private static Cluster tree() {
        return cluster(
                6,
                number -> node(number, 2, 4, 1),
                new Switch("left", List.of("n1", "n2", "n3", "n4"), List.of()),
                new Switch("right", List.of("n5", "n6"), List.of()),
                new Switch("spine", List.of(), List.of("left", "right")));
    }
}
