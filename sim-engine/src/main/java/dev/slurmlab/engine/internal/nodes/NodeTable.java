package dev.slurmlab.engine.internal.nodes;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.jobs.RunningJobs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which jobs hold which nodes, kept in step with the selector. */
public final class NodeTable {
    private static final Comparator<Job> BY_END =
            Comparator.comparingLong(Job::expectedEnd).thenComparingLong(Job::id);

    public final NodeLoad load;
    public final NodeMask completing;

    private final RunningJobs running = new RunningJobs();
    private final List<Job> runningView = Collections.unmodifiableList(running);
    private final int[] completingJobs;
    /** The running jobs that keep other users off their nodes. */
    private final Set<LiveJob> owners = new LinkedHashSet<>();

    private final Intruders intruders = new Intruders();

    private final Map<Integer, NodeMask> foreignNodes = new HashMap<>();
    private NodeSelector selector = demand -> {
        throw new IllegalStateException("no selector yet");
    };
    private final long[] lastEnds;
    private long lastEndsAt = -1;
    private final NodeMask blocked;
    private long blockedAt = -1;
    private long releases;

    /** The jobs on each node, kept only once they have been asked for. */
    private @Nullable List<List<LiveJob>> byNode;

    private long changes;

    public NodeTable(Cluster cluster) {
        load = new NodeLoad(cluster);
        completing = new NodeMask(cluster.size());
        completingJobs = new int[cluster.size()];
        lastEnds = new long[cluster.size()];
        blocked = new NodeMask(cluster.size());
    }

    /** The selector is made after this table, since it may look at it. */
    public void attach(NodeSelector made) {
        selector = made;
    }

    public List<LiveJob> running() {
        return running;
    }

    public List<Job> runningView() {
        return runningView;
    }

    /** Counts the times that resources came free. What did not fit before cannot fit until this moves. */
    public long releases() {
        return releases;
    }

    /** Counts every change to the running jobs. */
    public long changes() {
        return changes;
    }

    public void allocate(LiveJob job) {
        if (!job.run().holdsNodes) {
            return;
        }
        list(job);
        load.addCpus(job.countedCpus(), 1);
        load.addMemoryAndGres(job.allocation(), 1);
        if (ownsNodes(job.entry())) {
            owners.add(job);
        }
        selector.allocated(job);
    }

    public void release(LiveJob job) {
        if (!job.run().holdsNodes) {
            return;
        }
        if (job.run().suspendedByAdmin) {
            takeCpusBack(job);
        }
        unlist(job);
        load.remove(job, true);
        if (!owners.isEmpty()) {
            owners.remove(job);
        }
        selector.released(job);
    }

    /** Moves a job's expected end. Selectors may index jobs by it, so they see the job go and come back. */
    public void setExpectedEnd(LiveJob job, long time) {
        setEnds(job, time, job.run().predictedEnd);
    }

    public void setEnds(LiveJob job, long time, long predicted) {
        boolean suspended = job.run().suspendedByAdmin;
        release(job);
        job.run().expectedEnd = time;
        job.run().predictedEnd = predicted;
        allocate(job);
        if (suspended) {
            giveUpCpus(job);
        }
    }

    public void giveUpCpus(LiveJob job) {
        if (!job.run().holdsNodes) {
            return;
        }
        load.addCpus(job.countedCpus(), -1);
        job.run().suspendedByAdmin = true;
        releases++;
        changes++;
        selector.suspended(job);
    }

    /** An administrator suspends a job, or one that gang scheduling had suspended. */
    public void suspend(LiveJob job) {
        if (!job.run().suspendedByAdmin) {
            giveUpCpus(job);
            intruders.suspended(job, neighbours(job));
            recountAround(job);
        }
    }

    /** An administrator resumes a job. The cons selectors lose track of it if its cores have been given away, unless they have a spare layer. */
    public void resume(LiveJob job, boolean hasSpareLayer, boolean gang) {
        boolean intrudes = !gang
                && !selector.allocatesWholeNodes()
                && job.entry().demand().jobsPerResource() == 1
                && intruders.add(job, neighbours(job), load);
        if (hasSpareLayer || !intrudes) {
            takeCpusBack(job);
        }
        recountAround(job);
    }

    private List<LiveJob> neighbours(LiveJob job) {
        return Arrays.stream(job.run().nodes().toArray())
                .boxed()
                .flatMap(node -> jobsOn(node).stream())
                .distinct()
                .map(LiveJob.class::cast)
                .filter(other -> !other.run().suspendedByAdmin)
                .toList();
    }

    /** A job has gained or lost CPUs, which it may share with a resumed one. */
    public void recountAround(LiveJob job) {
        intruders.around(job).forEach(this::recount);
    }

    private void recount(LiveJob intruder) {
        if (!intruder.run().suspendedByAdmin) {
            giveUpCpus(intruder);
            intruder.run().countedCpus = intruders.ownCpus(intruder);
            takeCpusBack(intruder);
        }
    }

    /** The controller still knows of a job that the selector has lost: its nodes are not idle, nor shared if it is exclusive. */
    public void dropUncounted(NodeMask nodes, boolean mustBeIdle) {
        if (!intruders.isEmpty()) {
            intruders
                    .uncounted()
                    .filter(job -> mustBeIdle || takesWholeNodes(job.entry()))
                    .forEach(job -> nodes.andNot(job.run().nodes()));
        }
    }

    private void takeCpusBack(LiveJob job) {
        if (!job.run().holdsNodes) {
            return;
        }
        load.addCpus(job.countedCpus(), 1);
        job.run().suspendedByAdmin = false;
        changes++;
        selector.resumed(job);
    }

    private void list(LiveJob job) {
        running.join(job);
        if (byNode != null) {
            index(job, byNode);
        }
        changes++;
        foreignNodes.clear();
    }

    private void unlist(LiveJob job) {
        running.leave(job);
        for (int i = 0; byNode != null && i < job.allocation().size(); i++) {
            byNode.get(job.allocation().node(i)).remove(job);
        }
        releases++;
        changes++;
        foreignNodes.clear();
    }

    /** The jobs that hold any of a node, in the order of {@link #running}. */
    public List<Job> jobsOn(int node) {
        if (byNode == null) {
            byNode = Stream.<List<LiveJob>>generate(ArrayList::new)
                    .limit(completing.size())
                    .toList();
            for (LiveJob job : running) {
                index(job, byNode);
            }
        }
        return Collections.unmodifiableList(byNode.get(node));
    }

    private static void index(LiveJob job, List<List<LiveJob>> byNode) {
        for (int i = 0; i < job.allocation().size(); i++) {
            List<LiveJob> jobs = byNode.get(job.allocation().node(i));
            // The stand-ins for reserved cores may tie.
            int place = Collections.binarySearch(jobs, job, BY_END);
            jobs.add(place < 0 ? -1 - place : place, job);
        }
    }

    public void beginCompleting(LiveJob job) {
        if (!intruders.isEmpty()) {
            List<LiveJob> around = intruders.around(job);
            intruders.ended(job);
            around.stream().filter(other -> !other.equals(job)).forEach(this::recount);
        }
        if (!job.run().holdsNodes) {
            return;
        }
        Allocation allocation = job.allocation();
        for (int i = 0; i < allocation.size(); i++) {
            completingJobs[allocation.node(i)]++;
            completing.add(allocation.node(i));
        }
    }

    public void endCompleting(LiveJob job) {
        if (!job.run().holdsNodes) {
            return;
        }
        Allocation allocation = job.allocation();
        for (int i = 0; i < allocation.size(); i++) {
            completing.set(allocation.node(i), --completingJobs[allocation.node(i)] > 0);
        }
    }

    /** The nodes that {@code --exclusive=user} or ExclusiveUser closes to an entry now, or null if there can be none. */
    public @Nullable NodeMask foreignNodes(Entry entry) {
        boolean wantsOwn = ownsNodes(entry);
        if (!wantsOwn && owners.isEmpty()) {
            return null;
        }
        int user = entry.userIndex();
        return foreignNodes.computeIfAbsent(wantsOwn ? -1 - user : user, key -> {
            NodeMask foreign = new NodeMask(completing.size());
            for (LiveJob job : wantsOwn ? running : owners) {
                if (job.identity.userIndex() != user) {
                    foreign.or(job.run().nodes());
                }
            }
            return foreign;
        });
    }

    /** Under select/linear, Slurm turns a job's --exclusive=user into plain --exclusive. */
    private boolean ownsNodes(Entry entry) {
        return entry.ownsNodes()
                && (entry.partition().exclusiveUser() || !selector.allocatesWholeNodes() || !takesWholeNodes(entry));
    }

    /** The nodes of the blocks that jobs have to themselves. Do not change the answer. */
    public NodeMask blockedNodes() {
        if (blockedAt != changes) {
            blockedAt = changes;
            blocked.clear();
            for (LiveJob job : running) {
                if (job.entry().demand().wholeBlocks()) {
                    blocked.or(job.entry().footprint(job.run().nodes()));
                }
            }
        }
        return blocked;
    }

    /** The latest expected end of any job on a node that has one. */
    public long lastEnd(int node) {
        if (lastEndsAt != changes) {
            lastEndsAt = changes;
            for (LiveJob job : running) {
                for (int i = 0; i < job.allocation().size(); i++) {
                    lastEnds[job.allocation().node(i)] = job.expectedEnd();
                }
            }
        }
        return lastEnds[node];
    }

    public boolean takesWholeNodes(Entry entry) {
        return entry.demand().jobsPerResource() == 1 && (entry.demand().exclusive() || selector.allocatesWholeNodes());
    }

    /** Whether some of these nodes are completing or, at a site that never {@code preempts}, held in a way that shuts the entry out. */
    public boolean anyBusyFor(Entry entry, NodeMask nodes, boolean preempts) {
        if (preempts || completing.intersects(nodes)) {
            return completing.intersects(nodes);
        }
        boolean needsIdle = takesWholeNodes(entry);
        NodeMask foreign = needsIdle ? null : foreignNodes(entry);
        return (foreign != null && foreign.intersects(nodes))
                || running.stream()
                        .anyMatch(job -> job.state == JobState.RUNNING
                                && (needsIdle || takesWholeNodes(job.entry()))
                                && job.run().nodes().intersects(nodes));
    }
}
