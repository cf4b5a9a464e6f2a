package dev.slurmlab.analysis.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.inspect.internal.output.Json;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class SummaryCollectorTest {
    private final SummaryCollector collector =
            new SummaryCollector().machine(Tres.parse("cpu=4,mem=1000,gres/gpu=2"), ZoneOffset.UTC);

    @Test
    void addsUpWaitsUseAndQueue() {
        Summary summary = summarise(
                400,
                job(1, 0, 0, 100).allocated(Tres.parse("cpu=4,mem=500,gres/gpu=1")),
                job(2, 0, 100, 200).user("bob").startedBy(JobRecord.StartedBy.BACKFILL));

        assertThat(summary.waits()).isEqualTo(new Summary.Waits(50, 0, 100, 100, 100, 100));
        assertThat(summary.makespan()).isEqualTo(200);
        assertThat(summary.utilization()).isEqualTo(new Summary.Utilization(0.75, 0.25, 0.25, 600, 100));
        assertThat(summary.meanQueueLength()).isEqualTo(0.5);
        assertThat(summary.meanBoundedSlowdown()).isEqualTo(1.5);
        assertThat(summary.backfilledShare()).isEqualTo(0.5);
        assertThat(summary.by(Dimension.USER)).extracting(Summary.Group::name).containsExactly("alice", "bob");
        assertThat(summary.by(Dimension.SIZE)).extracting(Summary.Group::name).containsExactly("2-4 CPUs");
        assertThat(summary.by(Dimension.WEEK)).extracting(Summary.Group::name).containsExactly("1969-12-29");
    }

    @Test
    void aRequeuedJobCountsOnceWithAllItsWaits() {
        Summary summary = summarise(
                300,
                job(1, 0, 10, 60).state(JobState.PREEMPTED).requeued(true),
                job(1, 60, 100, 300).restarts(1));

        assertThat(summary.jobs()).isEqualTo(1);
        assertThat(summary.states()).containsExactly(entry(JobState.COMPLETED, 1L));
        assertThat(summary.waits().mean()).isEqualTo(50);
        assertThat(summary.preemption()).isEqualTo(new Summary.Loss(1, 100, 0));
    }

    @Test
    void pendingArrayTasksAndRejectionsAreCountedWithTheirCauses() {
        collector.rejected(0, "Invalid partition", "", "w:1");
        collector.rejected(5, "Invalid partition", "", "w:2");
        Summary summary = summarise(
                10,
                job(7, 0, Times.UNKNOWN, Times.UNKNOWN)
                        .displayId("7_[1-9:2,12%2]")
                        .state(JobState.PENDING)
                        .reason("PartitionDown"));

        assertThat(summary.jobs()).isEqualTo(8);
        assertThat(summary.rejections()).containsExactly(new Summary.Cause("Invalid partition", 2, "w:1"));
        assertThat(summary.neverStartedReasons())
                .containsExactly(new Summary.Cause("PartitionDown", 6, "job 7_[1-9:2,12%2]"));
        assertThat(summary.waits().mean()).isNaN();
    }

    @Test
    void aJobStillRunningCountsToTheEndWithoutItsSuspensions() {
        Summary summary = summarise(
                100, job(1, 0, 0, Times.UNKNOWN).state(JobState.RUNNING).suspensions(List.of(new TimeSpan(20, 70))));

        assertThat(summary.makespan()).isEqualTo(100);
        assertThat(summary.utilization().cpu()).isEqualTo(0.25);
    }

    @Test
    void aWindowCountsItsOwnJobsButAllUse() {
        collector.window(new TimeSpan(100, 200));
        Summary summary = summarise(900, job(1, 0, 0, 150), job(2, 100, 150, 800), job(3, 200, 800, 900));

        assertThat(summary.jobs()).isEqualTo(1);
        assertThat(summary.waits().mean()).isEqualTo(50);
        assertThat(summary.utilization().cpu()).isEqualTo(0.5);
        assertThat(summary.meanQueueLength()).isEqualTo(0.5);
    }

    @Test
    void anEmptyRunHasASummary() {
        assertThat(SummaryJson.addTotals(summarise(0), Json.object()).toString())
                .contains("\"jobs\":0", "\"mean_wait_s\":null", "\"makespan_s\":0", "\"utilization\":0");
    }

    private Summary summarise(long end, JobRecord.Builder... jobs) {
        for (JobRecord.Builder job : jobs) {
            collector.recorded(job.build());
        }
        collector.ended(end);
        return collector.summary();
    }

    private static JobRecord.Builder job(long id, long submit, long start, long end) {
        return JobRecord.builder(id)
                .user("alice")
                .submit(submit)
                .eligible(submit)
                .start(start)
                .end(end)
                .allocated(Tres.parse("cpu=2"))
                .startedBy(JobRecord.StartedBy.MAIN)
                .state(JobState.COMPLETED);
    }
}
