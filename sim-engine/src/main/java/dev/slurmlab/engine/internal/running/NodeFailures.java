package dev.slurmlab.engine.internal.running;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.JobRun;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.jobs.Recorder;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.function.Predicate;

/** What becomes of the jobs on nodes that go down, after Slurm's {@code kill_running_job_by_node_name}. */
public record NodeFailures(
        Site site,
        Clock clock,
        Timers timers,
        Changes changes,
        Recorder recorder,
        NodeTable nodeTable,
        LimitKeeper limits,
        Priorities priorities,
        Charges charges,
        Lifecycle lifecycle) {
    /** How long a job outlasts the script that was killed with its node. */
    private static final long SCRIPT_KILL_SECONDS = 2;

    public void wentDown(NodeMask failed, Predicate<LiveJob> spared) {
        for (LiveJob job : nodeTable.running().stream()
                .filter(job -> job.run().nodes().intersects(failed) && !spared.test(job))
                .toList()) {
            if (!job.isActive()) {
                continue;
            }
            if (job.request.has(JobRequest.Flag.NO_KILL)
                    && !job.run().configuring
                    && !failed.containsAll(job.run().nodes())) {
                survive(job, failed);
            } else {
                fail(job);
            }
        }
    }

    /** Slurm's {@code _het_job_on_node}: one failed node ends every component. */
    private void fail(LiveJob job) {
        for (LiveJob member : job.family.withComponents(job)) {
            if (member.isActive()) {
                lifecycle.end(member, JobState.NODE_FAIL, true);
            }
        }
    }

    /** A node that comes back kills any script that it no longer has a job for, and tells no one: that job runs to its limit. */
    public void cameBack(NodeMask nodes) {
        for (LiveJob job : nodeTable.running()) {
            JobRun run = job.run();
            if (run.lostHost >= 0 && nodes.contains(run.lostHost)) {
                recorder.scriptKilled(job);
                run.workLeft = Durations.UNLIMITED;
                lifecycle.setEndTimer(job);
            }
        }
    }

    private void survive(LiveJob job, NodeMask failed) {
        JobRun run = job.run();
        int host = run.allocation.node(0);
        boolean losesHost = failed.contains(host) && run.lostHost < 0;
        boolean scriptSurvives = site.release().has(Release.Behaviour.SCRIPT_SURVIVES_DOWN_NODE);
        recorder.resizing(job, losesHost && scriptSurvives);
        shrink(job, failed);
        if (!losesHost) {
            return;
        }
        run.lostHost = host;
        if (!scriptSurvives) {
            timers.at(clock.now() + SCRIPT_KILL_SECONDS, () -> {
                if (job.isActive() && run.equals(job.run)) {
                    lifecycle.end(job, JobState.FAILED, false);
                }
            });
        }
    }

    /** Slurm's {@code excise_node_from_job}. The end stays. */
    private void shrink(LiveJob job, NodeMask failed) {
        JobRun run = job.run();
        long now = clock.now();
        boolean suspended = run.suspendedByAdmin;

        priorities.policy().ended(job);
        limits.ended(run, true);
        nodeTable.release(job);

        run.allocation = without(run.allocation, failed);
        run.countedCpus = run.allocation;
        run.tres = charges.of(run.entry, run.allocation);
        run.billing = run.entry.policy().billing.of(run.tres);
        run.reopen(now);
        job.submitTime = now;
        job.eligibleTime = now;

        nodeTable.allocate(job);
        if (suspended) {
            nodeTable.giveUpCpus(job);
        }
        nodeTable.recountAround(job);
        limits.started(run);
        limits.changeTimeLimit(run, Math.min(run.timeLimit, Math.max(0, run.expectedEnd - now)));
        priorities.policy().started(job);
        changes.activity(StateChange.UPDATED, job);
    }

    private Allocation without(Allocation whole, NodeMask failed) {
        NodeMask kept = whole.nodes().copy();
        kept.andNot(failed);
        Allocation.Builder rest = Allocation.on(kept);
        int position = 0;
        for (int i = 0; i < whole.size(); i++) {
            if (kept.contains(whole.node(i))) {
                rest.cpus(position, whole.cpus(i)).memory(position, whole.memory(i));
                for (int kind = 0; whole.hasGres() && kind < nodeTable.load.kinds(whole.node(i)); kind++) {
                    rest.gres(position, kind, whole.gres(i, kind));
                }
                position++;
            }
        }
        return rest.build();
    }
}
