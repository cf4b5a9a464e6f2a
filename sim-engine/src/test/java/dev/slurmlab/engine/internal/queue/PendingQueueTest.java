package dev.slurmlab.engine.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Latencies;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PendingQueueTest {
    private static final int JOBS = 200;

    @Property(seed = "1", tries = 30)
    void theQueueIsAlwaysItsWaitingEntriesInOrder(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Site site = Site.builder(new Cluster(List.of(Node.builder("n1").build()), List.of(), List.of()))
                .build();
        JobTable table = new JobTable(Settings.NONE, new Clock(site, OptionalLong.empty(), 0, new Latencies(1)));
        PendingQueue queue = new PendingQueue(1, null, new PendingJobs(table));
        List<Entry> entries = entries(table, random);

        for (int round = 0; round < 40; round++) {
            // Few changes are made one by one, and many by sorting afresh.
            for (int changes = random.nextInt(random.nextBoolean() ? 8 : JOBS); changes > 0; changes--) {
                queue.setWaiting(entries.get(random.nextInt(JOBS)), random.nextBoolean());
            }
            if (random.nextInt(4) == 0) {
                Entry entry = entries.get(random.nextInt(JOBS));
                queue.rekey(entry.job);
                entry.setPriority(random.nextInt(5));
            }
            queue.update();

            List<Entry> expected = entries.stream()
                    .filter(entry -> entry.waiting)
                    .sorted(Comparator.<Entry>comparingLong(entry -> -entry.rank)
                            .thenComparingLong(entry -> -entry.rawPriority())
                            .thenComparingLong(entry -> entry.job.submitTime)
                            .thenComparingLong(entry -> entry.job.id))
                    .toList();
            assertThat(List.copyOf(queue)).isEqualTo(expected);
            assertThat(queue.entriesIn(0)).isEqualTo(expected.size());
        }
    }

    /** Copies of a real job's entry, with keys so few that ties are common. */
    private static List<Entry> entries(JobTable table, SplittableRandom random) {
        LiveJob sample = sampleJob();
        List<Entry> entries = new ArrayList<>();
        for (int id = 0; id < JOBS; id++) {
            LiveJob job = table.newJob(
                    table.familyFor(sample.submission, 1, false),
                    sample.submission,
                    sample.identity,
                    sample.request,
                    0);
            table.setEntries(job, List.of(sample.entry().terms));
            Entry entry = job.entry();
            job.submitTime = random.nextInt(5);
            entry.rank = random.nextInt(2);
            entry.setPriority(random.nextInt(5));
            entries.add(entry);
        }
        return entries;
    }

    private static LiveJob sampleJob() {
        Partition batch =
                Partition.builder("batch").nodes(List.of("n1")).isDefault(true).build();
        Site site = Site.builder(new Cluster(List.of(Node.builder("n1").build()), List.of(batch), List.of()))
                .settings(Settings.of(
                        "SelectType=select/any", "SchedulerType=sched/builtin", "PriorityType=priority/basic"))
                .build();
        JobRequest held =
                JobRequest.builder("alice").flags(Set.of(JobRequest.Flag.HOLD)).build();
        try (Simulation simulation = Simulation.of(
                        site, Workload.of(List.of(Submission.builder(0, held, 1).build())))
                .plugins(List.of(new AnyNode()))
                .warnings(Warnings.IGNORE)
                .build()) {
            simulation.runUntil(simulation.origin());
            return (LiveJob) simulation.state().jobs().get(0);
        }
    }

    /** The engine has no selector of its own. */
    private static final class AnyNode implements Plugin.Select {
        @Override
        public String name() {
            return "select/any";
        }

        @Override
        public String description() {
            return "Gives every job one CPU of the first node";
        }

        @Override
        public NodeSelector create(SelectContext context) {
            return demand -> context.fitter(
                    demand,
                    (asked, candidates, free) ->
                            Allocation.on(candidates.copy()).cpus(0, 1).build());
        }
    }
}
