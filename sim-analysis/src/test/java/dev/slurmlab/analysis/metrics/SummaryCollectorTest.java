package dev.slurmlab.analysis.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.store.RunStore;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SummaryCollectorTest {
    private final SummaryCollector collector = collector(Optional.empty());

    private static SummaryCollector collector(Optional<Accounts> tree) {
        SummaryCollector collector = new SummaryCollector();
        collector.machine(
                Tres.parse("cpu=4,mem=1000,gres/gpu=2"), Map.of("a", Tres.parse("cpu=2")), tree, ZoneOffset.UTC);
        return collector;
    }

    private static List<Double> values(Measures figures, Metric... metrics) {
        return Stream.of(metrics).map(figures::get).toList();
    }

    @Test
    void addsUpWaitsUseAndQueue() {
        Summary summary = summarise(
                400,
                job(1, 0, 0, 100).allocated(Tres.parse("cpu=4,mem=500,gres/gpu=1")),
                job(2, 0, 100, 200).user("bob").startedBy(JobRecord.StartedBy.BACKFILL));

        Measures total = summary.total();
        assertThat(values(
                        total, Metric.MEAN_WAIT, Metric.MEDIAN_WAIT, Metric.P90_WAIT, Metric.MAX_WAIT, Metric.MAKESPAN))
                .containsExactly(50.0, 0.0, 100.0, 100.0, 200.0);
        assertThat(values(
                        total,
                        Metric.UTILIZATION,
                        Metric.MEMORY_UTILIZATION,
                        Metric.GPU_UTILIZATION,
                        Metric.CPU_SECONDS,
                        Metric.GPU_SECONDS))
                .containsExactly(0.75, 0.25, 0.25, 600.0, 100.0);
        assertThat(values(total, Metric.QUEUE_LENGTH, Metric.SLOWDOWN, Metric.BACKFILLED))
                .containsExactly(0.5, 1.5, 0.5);
        assertThat(summary.by(Dimension.USER).keySet()).containsExactly("alice", "bob");
        assertThat(summary.by(Dimension.SIZE)).containsOnlyKeys("2-4 CPUs");
        assertThat(summary.by(Dimension.WEEK)).containsOnlyKeys("1969-12-29");
    }

    @Test
    void aRequeuedJobCountsOnceWithAllItsWaits() {
        Summary summary = summarise(
                300,
                job(1, 0, 10, 60).state(JobState.PREEMPTED).requeued(true),
                job(1, 60, 100, 300).restarts(1));

        assertThat(summary.total().get(Metric.JOBS)).isEqualTo(1);
        assertThat(summary.states()).containsExactly(entry(JobState.COMPLETED, 1L));
        assertThat(summary.total().get(Metric.MEAN_WAIT)).isEqualTo(50);
        assertThat(values(summary.total(), Metric.PREEMPTIONS, Metric.PREEMPTED_CPU))
                .containsExactly(1.0, 100.0);
    }

    @Test
    void pendingArrayTasksAndRejectionsAreCountedWithTheirCauses() {
        collector.rejected(new RunStore.Rejected(0, 1, "", "bob", "Invalid partition", ""));
        collector.rejected(new RunStore.Rejected(5, 2, "", "bob", "Invalid partition", ""));
        Summary summary = summarise(
                10,
                job(7, 0, Times.UNKNOWN, Times.UNKNOWN)
                        .displayId("7_[1-9:2,12%2]")
                        .state(JobState.PENDING)
                        .reason("PartitionDown"));

        assertThat(summary.total().get(Metric.JOBS)).isEqualTo(8);
        assertThat(summary.rejections()).containsExactly(new Summary.Cause("Invalid partition", 2, "job 1 of bob"));
        assertThat(summary.neverStartedReasons())
                .containsExactly(new Summary.Cause("PartitionDown", 6, "job 7_[1-9:2,12%2]"));
        assertThat(summary.total().get(Metric.MEAN_WAIT)).isNaN();
    }

    @Test
    void aJobStillRunningCountsToTheEndWithoutItsSuspensions() {
        Summary summary = summarise(
                100, job(1, 0, 0, Times.UNKNOWN).state(JobState.RUNNING).suspensions(List.of(new TimeSpan(20, 70))));

        assertThat(summary.total().get(Metric.MAKESPAN)).isEqualTo(100);
        assertThat(summary.total().get(Metric.UTILIZATION)).isEqualTo(0.25);
    }

    @Test
    void aWindowCountsItsOwnJobsButAllUse() {
        collector.window(new TimeSpan(100, 200));
        Summary summary = summarise(900, job(1, 0, 0, 150), job(2, 100, 150, 800), job(3, 200, 800, 900));

        assertThat(summary.total().get(Metric.JOBS)).isEqualTo(1);
        assertThat(summary.total().get(Metric.MEAN_WAIT)).isEqualTo(50);
        assertThat(summary.total().get(Metric.UTILIZATION)).isEqualTo(0.5);
        assertThat(summary.total().get(Metric.QUEUE_LENGTH)).isEqualTo(0.5);
    }

    @Test
    void useIsAveragedWhileJobsArriveAndByThePartitionThatHadIt() {
        collector.submitted(999);
        Summary summary = summarise(
                5000,
                job(1, 0, 0, 500).partition("a"),
                job(2, 400, 500, 600).partition("b"),
                job(3, 999, 4000, 4100).partition("a"));

        assertThat(summary.scope().window()).isEqualTo(new TimeSpan(0, 1000));
        assertThat(values(summary.total(), Metric.UTILIZATION, Metric.QUEUE_LENGTH, Metric.CPU_SECONDS))
                .containsExactly(0.3, 0.101, 1400.0);
        assertThat(summary.of(Group.of(Dimension.PARTITION, "a")).get(Metric.UTILIZATION))
                .isEqualTo(0.5);
    }

    @Property(seed = "1", tries = 200)
    void aRunThatStreamsFindsTheSameWindowAsOneThatKnowsItsLastSubmission(@ForAll long seed) {
        Random random = new Random(seed);
        List<JobRecord> jobs = IntStream.range(0, 20)
                .mapToObj(id -> {
                    long submit = random.nextInt(1000);
                    long start = submit + random.nextInt(300);
                    return job(id, submit, start, start + random.nextInt(100))
                            .user("u" + id % 3)
                            .build();
                })
                .sorted(Comparator.comparingLong(JobRecord::end))
                .toList();
        SummaryCollector streaming = collector(Optional.empty());
        SummaryCollector knowing = collector(Optional.empty());
        jobs.forEach(job -> knowing.submitted(job.submit()));
        for (JobRecord job : jobs) {
            jobs.stream()
                    .filter(other -> other.submit() < job.end())
                    .forEach(other -> streaming.submitted(other.submit()));
            streaming.recorded(job);
            knowing.recorded(job);
        }
        streaming.ended(2000);
        knowing.ended(2000);

        assertThat(SummaryJson.addGroups(streaming.summary(), Json.object()))
                .hasToString(
                        SummaryJson.addGroups(knowing.summary(), Json.object()).toString());
    }

    @Test
    void theTreeIsDividedAmongThoseWhoSubmitted() {
        Accounts tree = new Accounts(
                Stream.of(
                                Association.ofAccount("root", ""),
                                Association.ofAccount("idle", "root").shares(50),
                                Association.ofAccount("science", "root").shares(Association.PARENT_SHARES),
                                Association.ofAccount("physics", "science").shares(3),
                                Association.ofAccount("art", "root"),
                                Association.ofUser("dora", "idle"),
                                Association.ofUser("alice", "physics").shares(2),
                                Association.ofUser("bob", "physics"),
                                Association.ofUser("bob", "art"))
                        .map(Association.Builder::build)
                        .toList(),
                List.of(),
                List.of());

        Map<String, Measures> accounts = shares(Optional.of(tree)).by(Dimension.ACCOUNT);
        assertThat(values(accounts.get("physics"), Metric.DELIVERED, Metric.ENTITLED))
                .containsExactly(0.875, 0.75);
        assertThat(values(accounts.get("art"), Metric.DELIVERED, Metric.ENTITLED, Metric.DELIVERED_TO_ENTITLED))
                .containsExactly(0.125, 0.25, 0.5);
        assertThat(entitledUsers(Optional.of(tree))).containsExactly(0.5, 0.5);
        assertThat(entitledUsers(Optional.empty())).containsExactly(0.25, 0.75);
        assertThat(entitledUsers(Optional.of(Accounts.NONE))).containsOnly(Double.NaN);
    }

    private static List<Double> entitledUsers(Optional<Accounts> tree) {
        return shares(tree).by(Dimension.USER).values().stream()
                .map(user -> user.get(Metric.ENTITLED))
                .toList();
    }

    private static Summary shares(Optional<Accounts> tree) {
        SummaryCollector collector = collector(tree);
        collector.recorded(job(1, 0, 0, 10)
                .account("physics")
                .allocated(Tres.parse("cpu=1,billing=6"))
                .build());
        collector.recorded(job(2, 0, 0, 10)
                .user("bob")
                .account("physics")
                .allocated(Tres.parse("cpu=1"))
                .build());
        collector.recorded(job(3, 0, 0, 10)
                .user("bob")
                .account("art")
                .allocated(Tres.parse("cpu=1"))
                .build());
        collector.ended(10);
        return collector.summary();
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
