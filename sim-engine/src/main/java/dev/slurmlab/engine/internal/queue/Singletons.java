package dev.slurmlab.engine.internal.queue;

import dev.slurmlab.engine.internal.jobs.Family;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Live jobs by user and name, for {@code --dependency=singleton}. Nothing is indexed until a job asks for that. */
public final class Singletons {
    private final JobTable jobs;
    private final Map<List<String>, Namesakes> groups = new HashMap<>();
    private boolean indexed;

    private static final class Namesakes {
        final Set<LiveJob> started = new LinkedHashSet<>();
        final Set<LiveJob> waiting = new TreeSet<>(Comparator.comparingLong(LiveJob::id));
    }

    public Singletons(JobTable jobs) {
        this.jobs = jobs;
    }

    /** Whether no namesake has started, or waits with a lower id. */
    boolean isFirst(LiveJob job) {
        if (!indexed) {
            indexed = true;
            jobs.all().forEach(this::put);
        }
        Namesakes group = groups.get(key(job));
        return group == null
                || (group.started.stream().allMatch(other -> other.family.equals(job.family))
                        && group.waiting.stream()
                                .takeWhile(other -> other.id < job.id)
                                .allMatch(other -> other.family.equals(job.family)));
    }

    /** Adds a job, or notes that it has started or is pending again. */
    public void put(LiveJob job) {
        if (indexed) {
            Namesakes group = groups.computeIfAbsent(key(job), key -> new Namesakes());
            (job.run == null ? group.started : group.waiting).remove(job);
            (job.run == null ? group.waiting : group.started).add(job);
        }
    }

    public void remove(LiveJob job) {
        if (indexed) {
            groups.computeIfPresent(key(job), (key, group) -> {
                group.started.remove(job);
                group.waiting.remove(job);
                return group.started.isEmpty() && group.waiting.isEmpty() ? null : group;
            });
        }
    }

    /** The only namesakes of a job that can be first: those of one family at the head of the line. */
    List<LiveJob> nextInLine(LiveJob job) {
        Namesakes group = indexed ? groups.get(key(job)) : null;
        if (group == null || group.waiting.isEmpty()) {
            return List.of();
        }
        Family head = group.waiting.iterator().next().family;
        return group.waiting.stream()
                .takeWhile(other -> other.family.equals(head))
                .toList();
    }

    private static List<String> key(LiveJob job) {
        return List.of(job.request.user(), job.request.name());
    }
}
