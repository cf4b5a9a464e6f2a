package dev.slurmlab.inspect.run;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads and edits the events of a workload. */
public final class JobEvents {
    private JobEvents() {}

    public static List<WorkloadEvent> all(Workload workload) {
        try (Stream<WorkloadEvent> events = workload.events()) {
            return events.toList();
        }
    }

    /** The caller closes the stream. */
    public static Stream<Submission> submissions(Workload workload) {
        return workload.events().filter(Submission.class::isInstance).map(Submission.class::cast);
    }

    public static Submission withRequests(Submission job, UnaryOperator<JobRequest> edit) {
        return job.toBuilder()
                .request(edit.apply(job.request()))
                .components(job.components().stream().map(edit).toList())
                .build();
    }

    /** A request without its name, and without what depends on the moment of submission or on events before it. */
    public static JobRequest.Builder timeless(JobRequest request) {
        return request.toBuilder()
                .name("")
                .comment("")
                .dependency("")
                .begin("")
                .deadline("")
                .reservation("");
    }

    /** The same event so many seconds later. */
    public static WorkloadEvent moved(WorkloadEvent event, long seconds) {
        if (seconds != 0 && event instanceof AdminCommand command) {
            return new AdminCommand(
                    command.time() + seconds, command.verb(), command.targets(), command.options(), command.location());
        }
        return seconds == 0 ? event : ((Submission) event).shifted(seconds);
    }

    /** A job as if it were submitted anew so many seconds later, without what tied it to its moment or to other jobs. */
    public static Submission again(Submission job, long lag) {
        JobRequest request = job.request();
        boolean singleTask =
                job.arrayJob() > 0 && !job.neverRan() && request.array().matches("\\d+(?:%\\d+)?");
        return job.toBuilder()
                .time(job.time() + lag)
                .label(0)
                .recorded(Optional.empty())
                .earlierRuns(List.of())
                .arrayJob(0)
                .request(request.toBuilder()
                        .array(singleTask ? "" : request.array())
                        .dependency("")
                        .deadline("")
                        .begin(request.begin().startsWith("now") ? request.begin() : "")
                        .build())
                .build();
    }

    /** An {@code scontrol update} of some nodes. */
    public static AdminCommand nodeUpdate(long time, String nodeList, Settings options) {
        return new AdminCommand(time, AdminCommand.Verb.UPDATE_NODE, List.of(nodeList), options, Location.NONE);
    }
}
