package dev.slurmlab.engine;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Live jobs by user and name, for {@code --dependency=singleton}. Nothing is indexed until a job asks for that. */
final class Singletons {
    private final JobTable jobs;
    private final Map<List<String>, Set<LiveJob>> namesakes = new HashMap<>();
    private boolean indexed;

    Singletons(JobTable jobs) {
        this.jobs = jobs;
    }

    /** Whether no namesake has started, or waits with a lower id. */
    boolean isFirst(LiveJob job) {
        if (!indexed) {
            indexed = true;
            jobs.all().forEach(this::add);
        }
        return of(job).stream()
                .noneMatch(other -> !other.family.equals(job.family) && (other.run != null || other.id < job.id));
    }

    void add(LiveJob job) {
        if (indexed) {
            namesakes.computeIfAbsent(key(job), key -> new LinkedHashSet<>()).add(job);
        }
    }

    void remove(LiveJob job) {
        if (indexed) {
            namesakes.computeIfPresent(key(job), (key, group) -> group.remove(job) && group.isEmpty() ? null : group);
        }
    }

    Set<LiveJob> of(LiveJob job) {
        return indexed ? namesakes.getOrDefault(key(job), Set.of()) : Set.of();
    }

    private static List<String> key(LiveJob job) {
        return List.of(job.request.user(), job.request.name());
    }
}
