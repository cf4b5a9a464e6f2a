package dev.slurmlab.inspect.client;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.TaskRange;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.inspect.moment.JobView;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** A list of job ids as the client commands take it: {@code 12}, {@code 12_3}, {@code 12_[1-4]} or {@code 12+1}. */
final class JobSelection {
    private static final Pattern ID =
            Pattern.compile("(\\d{1,18})(?:([_+])(?:(\\d{1,7})|\\[(\\d[\\d,:-]*)]|\\*))?(?:,|$)");

    /** No {@code parts} means all tasks or components. */
    private record Id(long number, List<TaskRange> parts) {}

    private final List<Id> ids = new ArrayList<>();

    JobSelection(String command, String list) {
        Matcher id = ID.matcher(list);
        for (int at = 0; at < list.length(); at = id.end()) {
            if (!id.region(at, list.length()).lookingAt()) {
                throw new InputException(
                        command + ": error: Invalid job id: " + list.substring(at), "write ids such as 12,13_4,14+1");
            }
            String parts = Objects.requireNonNullElse(id.group(3), Objects.requireNonNullElse(id.group(4), ""));
            ids.add(new Id(Long.parseLong(id.group(1)), TaskRange.findAll(parts).toList()));
        }
    }

    /** The job if it is named, cut down to the tasks that are. An empty list names every job. */
    Optional<JobView> select(JobView job) {
        if (namesWhole(job.record())) {
            return Optional.of(job);
        }
        JobId name = job.name();
        LongStream parts = name.isComponent() ? LongStream.of(name.component()) : job.tasks();
        List<Long> named = ids.stream().anyMatch(id -> id.number == name.number())
                ? parts.filter(part -> ids.stream()
                                .anyMatch(id -> id.number == name.number()
                                        && id.parts.stream().anyMatch(range -> range.contains(part))))
                        .boxed()
                        .toList()
                : List.of();
        return named.isEmpty() ? Optional.empty() : Optional.of(name.isComponent() ? job : job.narrowed(named));
    }

    boolean namesWhole(JobRecord job) {
        return ids.isEmpty()
                || ids.stream()
                        .anyMatch(id -> id.parts.isEmpty()
                                && (id.number == job.id()
                                        || id.number == job.jobId().number()));
    }

    /** Slurm objects when the only job that is asked for is one that it does not know. */
    void requireKnown(List<JobView> jobs) {
        if (ids.size() == 1 && jobs.stream().noneMatch(job -> select(job).isPresent())) {
            throw new InputException(
                    "slurm_load_jobs error: Invalid job id specified",
                    "the job was not submitted yet, or ended more than MinJobAge ago: choose --at, or ask sacct -j");
        }
    }
}
