package dev.slurmlab.analysis.episode;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.SchedulerContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** What an agent sees and may do at one decision: the head of the queue, the entries that could start, and then the next ones. */
public final class Choices {
    /** Each lies between 0 and 1. Seconds and counts are on a logarithmic scale. */
    public static final List<String> FEATURES = List.of(
            "waiting",
            "can_start",
            "wait",
            "time_limit",
            "cpus",
            "gpus",
            "priority",
            "ends_before_head",
            "free_cpus",
            "queue_length");

    private static final double LONGEST = Math.log1p(Durations.YEAR);
    private static final double LONGEST_QUEUE = Math.log1p(100_000);

    private final SchedulerContext context;
    private final int slots;
    private final Tres machine;
    private final NodeMask nodes;
    private final Estimate placement;
    private final float[] observation;
    private final List<QueueEntry> shown = new ArrayList<>();
    private final Set<QueueEntry> open = new HashSet<>();

    /** Those that were tried at this decision and did not start, as one does not that has begun to preempt. */
    private final Set<QueueEntry> tried = new HashSet<>();

    private long waitingJobs;

    Choices(SchedulerContext context, int slots) {
        if (slots < 2) {
            throw new InputException(slots + " slots are too few", "give 2 or more");
        }
        this.context = context;
        this.slots = slots;
        machine = context.site().cluster().total();
        nodes = new NodeMask(context.site().cluster().size());
        placement = new Estimate(nodes.size());
        observation = new float[slots * FEATURES.size() + slots + 1];
    }

    void newDecision() {
        tried.clear();
    }

    /** Fills the slots, in the order of the queue, and says whether any entry could start. */
    boolean look() {
        List<QueueEntry> queue = context.queue();
        open.clear();
        shown.clear();
        waitingJobs = 0;
        for (QueueEntry entry : queue) {
            waitingJobs += entry.job().entries().get(0).slot() == entry.slot() ? context.waitingTasks(entry) : 0;
            if (open.size() < slots - 1
                    && !tried.contains(entry)
                    && context.components(entry).stream().allMatch(this::couldStart)) {
                open.add(entry);
            }
        }
        int spare = slots - open.size();
        for (int i = 0; i < queue.size() && shown.size() < slots; i++) {
            if (open.contains(queue.get(i)) || spare-- > 0) {
                shown.add(queue.get(i));
            }
        }
        return !open.isEmpty();
    }

    long waitingJobs() {
        return waitingJobs;
    }

    private boolean couldStart(QueueEntry entry) {
        if (!context.mayFitNow(entry, entry.possibleNodes())
                || !context.passesLimits(entry)
                || !context.hasLicenses(entry)) {
            return false;
        }
        long now = context.now();
        context.candidates(entry, now, entry.timeLimit(), nodes);
        nodes.andNot(context.completingNodes());
        return entry.demand().hasRequiredNodes(nodes)
                && context.willRun(entry, nodes, now, now, placement) <= now
                && context.passesLimits(entry, placement);
    }

    private boolean isOpen(int action) {
        // With nothing running there may be no next event.
        return action == slots
                ? !context.running().isEmpty()
                : action >= 0 && action < shown.size() && open.contains(shown.get(action));
    }

    /** Says whether the action was a start. */
    boolean take(int action) {
        if (action == slots || !isOpen(action)) {
            return !isOpen(slots)
                    && take(IntStream.range(0, slots)
                            .filter(this::isOpen)
                            .findFirst()
                            .orElseThrow());
        }
        QueueEntry entry = shown.get(action);
        List<QueueEntry> components = context.components(entry);
        if (context.startTogether(components, Collections.nCopies(components.size(), context.upNodes()))
                != SchedulerContext.Outcome.STARTED) {
            tried.add(entry);
        }
        return true;
    }

    float[] observe(boolean over) {
        Arrays.fill(observation, 0);
        int mask = slots * FEATURES.size();
        if (over) {
            observation[mask + slots] = 1;
            return observation;
        }
        long now = context.now();
        QueueEntry head = shown.get(0);
        context.candidates(head, now, head.timeLimit(), nodes);
        long headStart = context.willRun(head, nodes, now, Times.NEVER, placement);
        double busy = 0;
        for (Job job : context.running()) {
            busy += (double) job.allocation().totalCpus();
        }
        int at = 0;
        for (QueueEntry entry : shown) {
            double[] row = {
                1,
                open.contains(entry) ? 1 : 0,
                Math.log1p((double) (now - entry.job().eligibleTime())) / LONGEST,
                Math.log1p((double) entry.plannedTime()) / LONGEST,
                share(entry, Tres.CPU),
                share(entry, Tres.GPU),
                (double) entry.priority() / (double) head.priority(),
                now + entry.plannedTime() <= headStart ? 1 : 0,
                1 - busy / (double) machine.get(Tres.CPU),
                Math.log1p((double) waitingJobs) / LONGEST_QUEUE
            };
            for (double value : row) {
                observation[at++] = (float) Math.max(0, Math.min(1, value));
            }
        }
        for (int action = 0; action <= slots; action++) {
            observation[mask + action] = isOpen(action) ? 1 : 0;
        }
        return observation;
    }

    private double share(QueueEntry entry, String tres) {
        return (double) entry.requestedTres().get(tres) / (double) Math.max(1, machine.get(tres));
    }
}
