package dev.slurmlab.priority.internal;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.JobState;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Under the classic methods, a tick walks Slurm's list of jobs once, charging the running and rating the pending. So a
 * user's usage is read at their first pending job, and lacks what the jobs behind that one have yet to be charged.
 */
final class ListWalk {
    private record Listed(long position, Job job) {}

    /** A user who may have pending jobs. */
    private static final class Waiter {
        final int association;
        final PriorityQueue<Listed> jobs = new PriorityQueue<>((a, b) -> Long.compare(a.position, b.position));
        long firstPosition;

        /** What the walk has charged them so far. */
        double charged;

        double normUsage = Double.NaN;

        Waiter(int association) {
            this.association = association;
        }
    }

    private final Usage usage;
    private final @Nullable Waiter[] byAssociation;

    // Both keep their order from tick to tick, so that sorting has little to do.
    private final List<Waiter> waiters = new ArrayList<>();
    private final List<Meter.Charge> running = new ArrayList<>();

    ListWalk(Usage usage, int associations) {
        this.usage = usage;
        byAssociation = new Waiter[associations];
    }

    void mayWait(Job job) {
        if (job.association() < 0) {
            return;
        }
        Waiter waiter = byAssociation[job.association()];
        if (waiter == null) {
            waiter = new Waiter(job.association());
            byAssociation[waiter.association] = waiter;
            waiters.add(waiter);
        }
        waiter.jobs.add(new Listed(job.listPosition(), job));
    }

    /** Follows a tick that has charged all jobs, as {@link FairShare#charged} describes it. */
    void walk(List<Meter.Charge> joined, ToDoubleFunction<Meter.Charge> billed) {
        running.removeIf(charge -> charge.stopped);
        if (running.addAll(joined)) {
            running.sort((a, b) -> Long.compare(a.listPosition, b.listPosition));
        }
        waiters.removeIf(waiter -> !findFirstPending(waiter));
        waiters.sort((a, b) -> Long.compare(a.firstPosition, b.firstPosition));
        double all = usage.amountBeforeCharge(ShareTree.ROOT);
        int next = 0;
        for (Waiter waiter : waiters) {
            for (; next < running.size() && running.get(next).listPosition < waiter.firstPosition; next++) {
                double amount = usage.amountOf(billed.applyAsDouble(running.get(next)));
                Waiter owner = byAssociation[running.get(next).association];
                if (owner != null) {
                    owner.charged += amount;
                }
                all += amount;
            }
            waiter.normUsage = Ratio.of(usage.amountBeforeCharge(waiter.association) + waiter.charged, all);
        }
    }

    /** Readies a user for the walk, or forgets them and returns false if none of their jobs is pending. */
    private boolean findFirstPending(Waiter waiter) {
        for (Listed first = waiter.jobs.peek(); first != null; first = waiter.jobs.peek()) {
            // An update may have moved it to another account.
            boolean pending = first.job.state() == JobState.PENDING && first.job.association() == waiter.association;
            if (pending && first.job.listPosition() == first.position) {
                waiter.firstPosition = first.position;
                waiter.charged = 0;
                return true;
            }
            waiter.jobs.remove();
            if (pending) {
                waiter.jobs.add(new Listed(first.job.listPosition(), first.job));
            }
        }
        byAssociation[waiter.association] = null;
        return false;
    }

    /** A user's part of all usage, as the latest tick read it; NaN if they had no pending job. */
    double normUsage(int association) {
        Waiter waiter = byAssociation[association];
        return waiter == null ? Double.NaN : waiter.normUsage;
    }
}
