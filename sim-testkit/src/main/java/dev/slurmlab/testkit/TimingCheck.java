package dev.slurmlab.testkit;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.workload.AdminCommand.Verb;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Behind {@link Invariants#assertNoEarlyStart}. */
final class TimingCheck {
    private static final Pattern CONDITION =
            Pattern.compile("(after|afterany|afterok|afternotok):(\\d+)(?:\\+(\\d+))?");

    private final Run run;

    TimingCheck(Run run) {
        this.run = run;
    }

    void verify() {
        for (Start start : run.starts()) {
            verifyNodes(start);
            verifyReservations(start);
            submission(start).ifPresent(submission -> {
                verifyTimes(start, submission);
                verifyDependencies(start, submission);
                verifyComponents(start, submission);
            });
        }
    }

    private Optional<Submission> submission(Start start) {
        return run.records().stream()
                .filter(record -> record.id() == start.job().id() && record.label() > 0)
                .flatMap(record -> run.scenario().submissions().stream().filter(job -> job.label() == record.label()))
                .findFirst();
    }

    private void verifyTimes(Start start, Submission submission) {
        JobRequest request = start.job().request();
        long submitted = run.origin() + submission.time();
        ZoneId zone = run.site().zone();
        start.require(start.time() >= submitted, "it had not been submitted");
        // Releasing, updating or requeueing a job may replace its begin time.
        if (!request.begin().isEmpty() && !run.has(Verb.UPDATE_JOB, Verb.REQUEUE, Verb.REQUEUE_HOLD, Verb.RELEASE)) {
            start.require(start.time() >= Times.parseFuture(request.begin(), submitted, zone), "--begin had not come");
        }
        if (!request.deadline().isEmpty()) {
            long shortest = request.timeMin() > 0
                    ? Math.min(request.timeMin(), start.job().minutes() * 60)
                    : start.job().minutes() * 60;
            start.require(
                    start.allocated() + shortest <= Times.parseFuture(request.deadline(), submitted, zone),
                    "it could not end by its deadline");
        }
        if (submission.request().has(JobRequest.Flag.HOLD)) {
            boolean released = run.scenario().commands().stream()
                    .filter(command -> command.verb() == Verb.RELEASE || command.verb() == Verb.UPDATE_JOB)
                    .anyMatch(command ->
                            command.time() >= submission.time() && run.origin() + command.time() <= start.time());
            start.require(released, "it was held");
        }
    }

    private void verifyDependencies(Start start, Submission submission) {
        String dependency = start.job().request().dependency();
        List<Boolean> met = CONDITION
                .matcher(dependency)
                .results()
                .map(condition -> Long.parseLong(condition.group(2)) == submission.label()
                        || isMet(
                                condition.group(1),
                                Long.parseLong(condition.group(2)),
                                run.origin() + submission.time(),
                                start.time()
                                        - (condition.group(3) == null ? 0 : 60 * Long.parseLong(condition.group(3)))))
                .toList();
        boolean satisfied = dependency.contains("?") ? met.contains(true) : !met.contains(false);
        start.require(met.isEmpty() || satisfied, "--dependency=%s was not met", dependency);
    }

    private boolean isMet(String type, long label, long submitted, long time) {
        List<JobRecord> runs = run.recordsOf(label);
        boolean unknown = runs.stream().allMatch(record -> record.submit() > submitted);
        boolean forgotten = runs.stream().allMatch(record -> ended(record, submitted - minJobAge()));
        if (unknown || forgotten) {
            return true;
        }
        return runs.stream().anyMatch(record -> switch (type) {
            case "after" -> (record.started() && record.start() - run.longestBoot() <= time) || ended(record, time);
            case "afterok" -> ended(record, time) && record.state() == JobState.COMPLETED;
            case "afternotok" -> ended(record, time) && record.state() != JobState.COMPLETED;
            default -> ended(record, time);
        });
    }

    private long minJobAge() {
        return run.site().settings().count("MinJobAge", SlurmDefaults.MIN_JOB_AGE);
    }

    private static boolean ended(JobRecord record, long time) {
        return record.end() != Times.UNKNOWN && record.end() <= time;
    }

    private void verifyComponents(Start start, Submission submission) {
        String id = start.job().displayId();
        if (id.contains("+")) {
            String prefix = id.substring(0, id.indexOf('+') + 1);
            long together = run.records().stream()
                    .filter(other -> other.started()
                            && Math.abs(other.start() - start.time()) <= run.longestBoot()
                            && other.displayId().startsWith(prefix))
                    .count();
            start.require(together >= 1 + submission.components().size(), "another component did not");
        }
    }

    private void verifyNodes(Start start) {
        for (NodeOutage outage : run.outages()) {
            boolean during = outage.span().start() < start.allocated()
                    && start.time() < outage.span().end();
            boolean used = start.job()
                    .allocation()
                    .nodes()
                    .contains(run.site().cluster().indexOf(outage.node()));
            start.require(!during || !used, "%s was %s", outage.node(), outage.state());
        }
    }

    /** Only a reservation that had begun is certain to have been known to the scheduler. */
    private void verifyReservations(Start start) {
        JobRequest request = start.job().request();
        for (Reservation reservation : run.reservations()) {
            boolean during = reservation.span().start() < start.allocated()
                    && start.time() < reservation.span().end();
            if (during
                    && !reservation.options().has("CoreCnt")
                    && request.reservation().isEmpty()
                    && !run.has(Verb.UPDATE_RESERVATION)
                    && !anyIsMagnetic()) {
                NodeMask reserved = run.site().cluster().mask(HostList.expand(reservation.nodeList()));
                start.require(
                        !reserved.intersects(start.job().allocation().nodes()), "%s had its nodes", reservation.name());
            }
        }
    }

    private boolean anyIsMagnetic() {
        return run.reservations().stream()
                .anyMatch(other -> other.options().options("Flags").has("MAGNETIC"));
    }
}
