package dev.slurmlab.select.constres.internal;

import static dev.slurmlab.select.constres.internal.Bench.nodes;
import static dev.slurmlab.select.constres.internal.Bench.tasks;
import static dev.slurmlab.select.constres.internal.Bench.withCores;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.Victim;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WillRunTest {
    private static Bench fiveBusyNodes(String... settings) {
        Bench bench = new Bench(withCores(4, 4, 4, 4, 4), settings);
        long[] ends = {1000, 1040, 1100, 1130, 1500};
        for (int i = 0; i < ends.length; i++) {
            bench.occupy(i + 1, 4, ends[i]);
        }
        return bench;
    }

    @ParameterizedTest
    @CsvSource({
        "22.05, 1, 1040",
        "22.05, 3, 1130",
        "22.05, 5, 1500",
        "19.05, 1, 1000",
        "19.05, 2, 1100",
        "26.05, 1, 1000",
        "26.05, 3, 1100"
    })
    void theAnswerIsTheEndOfABatch(String release, int nodes, long start) {
        assertThat(fiveBusyNodes("SlurmVersion=" + release).estimate(nodes(nodes, nodes)))
                .isEqualTo(start);
    }

    @Test
    void batchesCanWidenLinearly() {
        assertThat(fiveBusyNodes("SchedulerParameters=bf_window_linear=10").estimate(nodes(3, 3)))
                .isEqualTo(1100);
    }

    @Test
    void aJobOnOtherNodesDrawsTheNextOneIntoTheBatch() {
        Bench bench = fiveBusyNodes();
        assertThat(bench.fitter(tasks(1))
                        .willRun(NodeMask.of(5, 0, 4), List.of(), bench.now, Times.NEVER, new Estimate(5)))
                .isEqualTo(1500);
    }

    @Test
    void newerReleasesBeginAtTheTrialTime() {
        Bench bench = fiveBusyNodes("SlurmVersion=26.05");
        Estimate answer = new Estimate(5);
        assertThat(bench.fitter(tasks(8).wantedNodes(5)).willRun(bench.all(), List.of(), 1200, Times.NEVER, answer))
                .isEqualTo(1130);
        assertThat(answer.nodes().count()).isEqualTo(4);
    }

    @Test
    void anOverdueJobIsAboutToEnd() {
        Bench bench = fiveBusyNodes();
        bench.now = 1045;
        assertThat(bench.estimate(tasks(1))).isEqualTo(1046);
    }

    @Test
    void victimsCountAsGone() {
        Bench bench = fiveBusyNodes();
        List<Victim> victims = List.of(new Victim(bench.running().get(4), PreemptMode.REQUEUE));
        Estimate answer = new Estimate(5);
        assertThat(bench.fitter(tasks(4)).willRun(bench.all(), victims, bench.now, Times.NEVER, answer))
                .isEqualTo(bench.now);
        assertThat(bench.fitter(tasks(20)).willRun(bench.all(), victims, bench.now, Times.NEVER, answer))
                .isEqualTo(1130);
    }

    @Test
    void busyNodesCanBePlannedFirst() {
        Bench bench = new Bench(withCores(4, 4, 4, 4), "SchedulerParameters=bf_busy_nodes");
        bench.occupy(3, 4, 500);
        bench.occupy(4, 4, 500);
        Estimate answer = new Estimate(4);
        bench.fitter(nodes(3, 3)).willRun(bench.all(), List.of(), bench.now, Times.NEVER, answer);
        assertThat(bench.cluster.hostList(answer.nodes())).isEqualTo("n[1,3-4]");
    }

    @Test
    void whatCannotFitNeverRuns() {
        assertThat(fiveBusyNodes().estimate(tasks(21))).isEqualTo(Times.NEVER);
    }
}
