package dev.slurmlab.engine;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.User;
import java.util.Map;
import java.util.stream.Collectors;

/** Describes jobs as sacct would, and hands the finished ones to whoever listens. */
final class Records {
    private final Controller controller;

    Records(Controller controller) {
        this.controller = controller;
    }

    void emit(LiveJob job) {
        JobRecord record = of(job);
        controller.counters.ended(job.state, job.count());
        controller.listener.recorded(record, job.submission);
        for (SubmitFilter filter : controller.filters) {
            filter.recorded(record);
        }
    }

    JobRecord of(LiveJob job) {
        long now = controller.clock.now();
        Entry entry = job.entry();
        User user = job.identity.user();
        AdvanceReservation reservation = entry.reservation();
        JobRecord.Builder record = JobRecord.builder(job.id)
                .displayId(job.displayId())
                .label(job.submission.label())
                .name(job.request.name())
                .user(user.name())
                .uid(user.uid())
                .group(user.group())
                .gid(user.gid())
                .account(job.identity.account())
                .qos(job.qos().name())
                .submit(job.submitTime)
                .eligible(job.eligibleTime > now ? Times.UNKNOWN : job.eligibleTime)
                .timeLimit(entry.timeLimit())
                .state(job.state)
                .reason(job.state == JobState.PENDING ? shortened(controller.mainPass.reason(job)) : job.lastBlocker)
                .priority(job.run == null ? entry.priority() : entry.priority)
                .requested(entry.requestedTres())
                .constraints(job.request.constraint())
                .restarts(job.restarts);
        if (job.state == JobState.CANCELLED && job.cancelledBy >= 0) {
            record.columns(Map.of("State", "CANCELLED by " + job.cancelledBy));
        }
        Run run = job.run;
        if (run == null) {
            return record.partition(job.entries.stream()
                            .map(one -> one.partition().name())
                            .distinct()
                            .collect(Collectors.joining(",")))
                    .reservation(job.request.reservation())
                    // Slurm stamps a start on a job whose deadline was impossible from the outset.
                    .start(job.state == JobState.DEADLINE && job.submitTime == now ? now : Times.UNKNOWN)
                    .end(job.state.isEnded() ? now : Times.UNKNOWN)
                    .build();
        }
        return record.partition(entry.partition().name())
                .reservation(reservation == null ? "" : reservation.name)
                .start(run.start)
                .end(run.end)
                .suspensions(run.suspensionsSoFar())
                .exitCode(exitCode(job))
                .allocated(run.tres)
                .nodeList(controller.site.cluster().hostList(run.nodes()))
                .startedBy(run.startedBy)
                .requeued(run.requeues)
                .build();
    }

    private int exitCode(LiveJob job) {
        if (job.state == job.submission.endState()) {
            return job.submission.exitCode();
        }
        return job.state == JobState.NODE_FAIL && controller.release.has(Release.Behaviour.NODE_FAIL_EXIT_CODE) ? 1 : 0;
    }

    /** The database holds a reason's name, where squeue may show a sentence. */
    private static String shortened(String reason) {
        if (reason.startsWith(Reasons.NODE_NOT_AVAILABLE)) {
            return Reasons.NODE_NOT_AVAILABLE;
        }
        if (reason.startsWith("Job's ")) {
            return reason.startsWith("Job's QOS") ? "QOSNotAllowed" : "AccountNotAllowed";
        }
        return reason.equals(Reasons.NODES_WITHHELD) ? Reasons.RESOURCES : reason;
    }
}
