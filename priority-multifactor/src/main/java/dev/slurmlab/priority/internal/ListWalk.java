package dev.slurmlab.priority.internal;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.JobState;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Under the classic methods, a tick walks Slurm's list of jobs once, charging the running and rating the pending. So a
 * user's usage is read at their first pending job, and lacks what the jobs behind that one have yet to be charged.
 */
final class ListWalk {

    /** What a tick has charged a running job, in billing-seconds. */
    record Billed(Job job, double seconds) {}

    private record Listed(long position, Job job) {}

    private static final Comparator<Listed> IN_ORDER = Comparator.comparingLong(Listed::position);

    private final Usage usage;

    /** By association, the jobs that may be pending. */
    private final Map<Integer, PriorityQueue<Listed>> waiting = new HashMap<>();

    private final Map<Integer, Double> normUsage = new HashMap<>();

    ListWalk(Usage usage) {
        this.usage = usage;
    }

    void mayWait(Job job) {
        if (job.association() >= 0) {
            waiting.computeIfAbsent(job.association(), unseen -> new PriorityQueue<>(IN_ORDER))
                    .add(new Listed(job.listPosition(), job));
        }
    }

    /** Follows a tick that has charged all jobs. */
    void walk(Supplier<Stream<Billed>> charged) {
        normUsage.clear();
        waiting.values().forEach(ListWalk::findFirstPending);
        waiting.values().removeIf(PriorityQueue::isEmpty);
        if (waiting.isEmpty()) {
            return;
        }
        List<Billed> running = charged.get()
                .sorted(Comparator.comparingLong(one -> one.job.listPosition()))
                .toList();
        Map<Integer, Double> own = new HashMap<>();
        double all = usage.amountBeforeCharge(ShareTree.ROOT);
        int next = 0;
        for (Listed first : waiting.values().stream()
                .map(PriorityQueue::element)
                .sorted(IN_ORDER)
                .toList()) {
            for (; next < running.size() && running.get(next).job.listPosition() < first.position; next++) {
                double amount = usage.amountOf(running.get(next).seconds);
                own.merge(running.get(next).job.association(), amount, Double::sum);
                all += amount;
            }
            int user = first.job.association();
            normUsage.put(user, Ratio.of(usage.amountBeforeCharge(user) + own.getOrDefault(user, 0.0), all));
        }
    }

    private static void findFirstPending(PriorityQueue<Listed> jobs) {
        while (!jobs.isEmpty()) {
            Job job = jobs.element().job;
            boolean pending = job.state() == JobState.PENDING;
            if (pending && job.listPosition() == jobs.element().position) {
                return;
            }
            jobs.remove();
            if (pending) {
                jobs.add(new Listed(job.listPosition(), job));
            }
        }
    }

    /** A user's part of all usage, as the latest tick read it; null if they had no pending job. */
    @Nullable
    Double normUsage(int association) {
        return normUsage.get(association);
    }
}
