package dev.slurmlab.engine.internal.running;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobRun;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/** Gang scheduling: of the jobs that share CPUs, decides which run and which are suspended. */
public final class Gang {
    private final Site site;
    private final Timers timers;
    private final NodeTable nodeTable;
    private final Lifecycle lifecycle;
    private final Clock clock;
    private final boolean on;
    private final boolean wholeNodes;
    private final boolean peersOverlap;
    private final long slice;
    private final NodeMask overloaded;
    private final int[] runningCpus;
    private long turns;
    private boolean anySuspended;
    private boolean sliceTimerSet;

    public Gang(Site site, Clock clock, Timers timers, NodeTable nodeTable, Lifecycle lifecycle, boolean wholeNodes) {
        this.wholeNodes = wholeNodes;
        this.site = site;
        this.timers = timers;
        this.nodeTable = nodeTable;
        this.lifecycle = lifecycle;
        this.clock = clock;
        on = site.settings().options("PreemptMode").has("GANG");
        slice = site.settings().number("SchedulerTimeSlice", 30, 1, 65_533);
        overloaded = new NodeMask(site.cluster().size());
        runningCpus = new int[site.cluster().size()];
        lifecycle.ended.connect(run -> changed(run.nodes()));
        peersOverlap =
                !wholeNodes && site.settings().text("PreemptType", "").equalsIgnoreCase("preempt/partition_prio");
    }

    /** Partitions of one tier are sliced apart and cast no shadow on each other, so their jobs run on the same cores at once. */
    private boolean arePeers(Entry one, Entry other) {
        return peersOverlap
                && one.partitionIndex != other.partitionIndex
                && one.partition().priorityTier() == other.partition().priorityTier();
    }

    public boolean isOn() {
        return on;
    }

    /** A job has started, on top of any victims that it suspends. */
    void started(LiveJob job, List<Victim> victims) {
        JobRun run = job.run();
        for (Victim victim : victims) {
            JobRun below = ((LiveJob) victim.job()).run();
            if (arePeers(below.entry, run.entry)) {
                continue;
            }
            below.gangTurn = ++turns;
            // The cons selectors only lay the job over the others' cores, and never name them as preempted.
            below.preempted |= wholeNodes;
            // Within one partition a victim takes turns with its preemptor.
            if (below.entry.partitionIndex != run.entry.partitionIndex) {
                run.gangLevel = Math.max(run.gangLevel, below.gangLevel + 1);
            }
        }
        run.gangTurn = ++turns;
        changed(run.nodes());
    }

    /** Jobs have come or gone on these nodes. */
    public void changed(NodeMask nodes) {
        if (on) {
            for (int node = nodes.next(0); node >= 0; node = nodes.next(node + 1)) {
                overloaded.set(node, nodeTable.load.isOverloaded(node));
            }
            if (anySuspended || !overloaded.isEmpty()) {
                share(false);
            }
        }
    }

    private void share(boolean newSlice) {
        if (newSlice) {
            nodeTable.running().stream()
                    .map(LiveJob::run)
                    .filter(run -> run.hasSlice)
                    .sorted(Comparator.comparingLong(run -> run.gangTurn))
                    .forEachOrdered(run -> {
                        run.gangTurn = ++turns;
                        run.hasSlice = false;
                    });
        }
        List<LiveJob> jobs = nodeTable.running().stream()
                .filter(job -> !job.run().suspendedByAdmin && !job.run().configuring)
                .filter(job ->
                        job.state == JobState.SUSPENDED || job.run().nodes().intersects(overloaded))
                .sorted(order(newSlice))
                .toList();
        Arrays.fill(runningCpus, 0);
        anySuspended = false;
        List<LiveJob> running = new ArrayList<>();
        for (LiveJob job : jobs) {
            boolean runs = claim(job, running);
            if (runs) {
                running.add(job);
            }
            anySuspended |= !runs;
            job.run().hasSlice = runs && (newSlice || job.run().hasSlice);
            if (runs && job.state == JobState.SUSPENDED) {
                lifecycle.resume(job);
            } else if (!runs && job.state == JobState.RUNNING) {

                noteSuspender(job, running);
                lifecycle.suspend(job);
            }
        }
        if (anySuspended && !sliceTimerSet) {
            sliceTimerSet = true;
            timers.inBackground(clock.tickFrom(clock.now() + 1, slice), () -> {
                sliceTimerSet = false;
                share(true);
            });
        }
    }

    /** Higher tiers always win. Within one, running jobs keep their CPUs until the slice ends. */
    private static Comparator<LiveJob> order(boolean newSlice) {
        return Comparator.<LiveJob>comparingInt(job -> -job.run().gangLevel)
                .thenComparingInt(job -> -job.entry().partition().priorityTier())
                .thenComparing(job -> !newSlice && job.state != JobState.RUNNING)
                .thenComparingLong(job -> job.run().gangTurn);
    }

    /** Of the jobs that keep the CPUs of its nodes, the one that got them last has taken its place. */
    private void noteSuspender(LiveJob job, List<LiveJob> running) {
        JobRun run = job.run();
        running.stream()
                .filter(other -> other.run().nodes().intersects(run.nodes()))
                .max(Comparator.comparingLong(other -> other.run().resumedAt))
                .ifPresent(other -> {
                    run.suspendedBy = run.suspendedBy.isEmpty() ? new LinkedHashMap<>() : run.suspendedBy;
                    run.suspendedBy.merge(
                            other.displayId() + " " + other.request().user(), 1, Integer::sum);
                });
    }

    private boolean claim(LiveJob job, List<LiveJob> running) {
        Allocation allocation = job.allocation();
        for (int i = 0; i < allocation.size(); i++) {
            int node = allocation.node(i);
            int taken = runningCpus[node] - cpusOfPeers(job, node, running);
            if (taken > 0
                    && taken + allocation.cpus(i) > site.cluster().node(node).usableCpus()) {
                return false;
            }
        }
        for (int i = 0; i < allocation.size(); i++) {
            runningCpus[allocation.node(i)] += allocation.cpus(i);
        }
        return true;
    }

    private int cpusOfPeers(LiveJob job, int node, List<LiveJob> running) {
        int cpus = 0;
        for (LiveJob other : peersOverlap && runningCpus[node] > 0 ? running : List.<LiveJob>of()) {
            Allocation held = other.allocation();
            for (int i = 0; arePeers(job.entry(), other.entry()) && i < held.size(); i++) {
                cpus += held.node(i) == node ? held.cpus(i) : 0;
            }
        }
        return cpus;
    }
}
