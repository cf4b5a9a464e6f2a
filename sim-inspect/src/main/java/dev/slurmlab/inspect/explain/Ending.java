package dev.slurmlab.inspect.explain;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.store.RunStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Says what ended a wait, from what the store shows just before. */
final class Ending {
    private static final int MOST_NAMED = 8;

    private final RunStore store;
    private final JobRecord job;
    private final long since;
    private final Set<String> nodes;

    /** Whatever happened in the last {@code window} seconds of the wait may have ended it. */
    Ending(RunStore store, JobRecord job, long window) {
        this.store = store;
        this.job = job;
        since = Math.max(job.start() - window, Math.max(job.submit(), job.eligible()));
        nodes = new HashSet<>(HostList.expandOrEmpty(job.nodeList()));
    }

    /** {@code holders} are the jobs that last filled a limit or held a licence, and {@code reason} the last cause. */
    Explanation.Outcome describe(List<String> holders, String reason) {
        if (!job.started()) {
            String text = job.state() == JobState.PENDING
                    ? "It was still pending when the run ended"
                            + (job.reason().isEmpty() ? "" : ", for " + job.reason())
                    : "It never started, and ended as " + job.state();
            return new Explanation.Outcome(text + ".", List.of());
        }
        List<JobRecord> ended;
        try (Stream<JobRecord> present =
                store.jobsDuring(new TimeSpan(Math.min(since - 1, job.start()), job.start() + 1))) {
            ended = present.filter(other -> other.started() && other.id() != job.id() && isRecent(other.end()))
                    .filter(other -> holders.contains(other.displayId()) || sharesNodes(other.nodeList()))
                    .sorted(Comparator.comparingLong(JobRecord::end).reversed())
                    .toList();
        }
        List<String> events = new ArrayList<>();
        name(ended, other -> holders.contains(other.displayId()))
                .ifPresent(ids -> events.add(ids + " ended and made room under " + reason));
        name(ended, other -> !holders.contains(other.displayId()) && other.state() == JobState.PREEMPTED)
                .ifPresent(ids -> events.add(ids + " had been preempted on its nodes"));
        name(ended, other -> !holders.contains(other.displayId()) && other.state() != JobState.PREEMPTED)
                .ifPresent(ids -> events.add(ids + " ended on its nodes"));
        events.addAll(otherEvents());
        return new Explanation.Outcome(
                starter() + " " + (events.isEmpty() ? withoutEvent() : "after " + String.join(", and ", events)) + ".",
                ended.stream().map(JobRecord::displayId).toList());
    }

    private List<String> otherEvents() {
        List<String> events = new ArrayList<>();
        store.outages().stream()
                .filter(outage -> isRecent(outage.span().end()) && nodes.contains(outage.node()))
                .limit(MOST_NAMED)
                .forEach(outage -> events.add("node " + outage.node() + " came back"));
        store.reservations().stream()
                .filter(reservation -> isRecent(reservation.span().end()) && sharesNodes(reservation.nodeList()))
                .forEach(reservation -> events.add("reservation " + reservation.name() + " ended"));
        if (job.eligible() > job.submit() && job.eligible() == since) {
            events.add("it became eligible");
        }
        return events;
    }

    private String withoutEvent() {
        return since <= Math.max(job.submit(), job.eligible())
                ? "at the first chance, as there was room"
                : nodes.isEmpty()
                        ? "on nodes that the records do not name"
                        : "when its turn came: no job had just ended on its nodes, so the queue or the plan had changed";
    }

    private String starter() {
        return switch (job.startedBy()) {
            case SUBMIT -> "It started on submission,";
            case MAIN -> "The main scheduler started it";
            case BACKFILL -> "Backfill started it";
            case UNKNOWN -> "It started";
        };
    }

    private static Optional<String> name(List<JobRecord> jobs, Predicate<JobRecord> wanted) {
        List<String> ids =
                jobs.stream().filter(wanted).map(JobRecord::displayId).toList();
        String first = String.join(", ", ids.subList(0, Math.min(MOST_NAMED, ids.size())));
        String more = ids.size() > MOST_NAMED ? " and " + (ids.size() - MOST_NAMED) + " more" : "";
        return ids.isEmpty() ? Optional.empty() : Optional.of((ids.size() == 1 ? "job " : "jobs ") + first + more);
    }

    private boolean isRecent(long time) {
        return time >= since && time <= job.start();
    }

    private boolean sharesNodes(String nodeList) {
        return HostList.expandOrEmpty(nodeList).stream().anyMatch(nodes::contains);
    }
}
