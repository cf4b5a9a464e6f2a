package dev.slurmlab.inspect.explain;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.formats.history.ListedJob;
import dev.slurmlab.inspect.predict.Forecast;
import dev.slurmlab.inspect.predict.Prediction;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Why a job is waiting at one moment.
 *
 * @param reason the one that was worked out; unknown where that cannot be done
 * @param particulars the limit, licences or dependency in question, or empty
 * @param listed what the controller itself said, in a snapshot
 * @param prediction with what the user could change
 */
public record Waiting(
        JobRecord job,
        long at,
        String reason,
        String particulars,
        Optional<Explanation.Standing> standing,
        List<Blocker> blockers,
        Optional<Listed> listed,
        Optional<Prediction> prediction,
        boolean triedAlternatives) {

    /** A job in the way. A running one is gone by {@code endsBy}, which is otherwise {@link Times#UNKNOWN}. */
    public record Blocker(Explanation.Role role, JobRecord job, long endsBy) {}

    /** The controller's word, and the job's rank by the priorities that it listed; 0 if it is not in the queue. */
    public record Listed(ListedJob.Word word, int rank, int queued) {}

    /** The reason to lead with. A limit that squeue hides behind Priority is the truer one; otherwise the controller knows best. */
    String leadingReason() {
        return listed.map(one -> one.word().reason())
                .filter(slurms -> !PendingReasons.isContention(slurms) || isVague())
                .filter(slurms -> !slurms.equals(PendingReasons.NONE) || !PendingReasons.isContention(reason))
                .orElse(reason);
    }

    private boolean isVague() {
        return PendingReasons.isContention(reason)
                || reason.equals(ReasonTexts.UNKNOWN)
                || reason.equals(ReasonTexts.NOT_ELIGIBLE);
    }

    String meaning() {
        String dependency = listed.map(one -> one.word().dependency()).orElse("");
        String leading = leadingReason();
        return ReasonTexts.now(
                leading,
                leading.startsWith(PendingReasons.DEPENDENCY) && !dependency.isEmpty()
                        ? dependency
                        : leading.equals(reason) ? particulars : "");
    }

    /** The changes that would bring the likely start forward by a tenth of the wait and a minute, the best first. */
    List<Forecast> remedies() {
        return prediction.stream()
                .flatMap(one -> one.alternatives().stream()
                        .filter(other -> other.median() != Times.NEVER
                                && one.asked().median() - other.median() > Math.max(60, (other.median() - at) / 9)))
                .sorted(Comparator.comparingLong(Forecast::median))
                .toList();
    }
}
