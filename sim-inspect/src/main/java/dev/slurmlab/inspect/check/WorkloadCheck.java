package dev.slurmlab.inspect.check;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Counts a workload, and finds the jobs that could not run even on the idle machine. */
public final class WorkloadCheck {
    private static final int EXAMPLES = 5;
    private static final int MAX_REASONS = 200;

    private final Obstacles obstacles;
    private final Map<String, Long> countByReason = new LinkedHashMap<>();
    private final Map<String, List<String>> examplesByReason = new HashMap<>();
    private final Set<String> users = new HashSet<>();
    private long jobs;
    private long commands;
    private long longestLimit;
    private long firstTime;
    private long lastTime;

    /** Jobs that share a reason for which they can never run, and where the first few are written. */
    public record Hopeless(String reason, long jobs, List<String> examples) {}

    WorkloadCheck(Workload workload, Simulation simulation) {
        obstacles = new Obstacles(simulation);
        try (Stream<WorkloadEvent> events = workload.events()) {
            events.forEach(event -> {
                if (event instanceof Submission submission) {
                    add(submission);
                } else {
                    commands++;
                }
            });
        }
    }

    private void add(Submission submission) {
        firstTime = jobs++ == 0 ? submission.time() : firstTime;
        lastTime = submission.time();
        JobRequest request = submission.request();
        users.add(request.user());
        if (request.timeLimit() < Durations.UNLIMITED) {
            longestLimit = Math.max(longestLimit, request.timeLimit());
        }
        obstacles.whyNever(submission).ifPresent(reason -> count(reason, submission));
    }

    private void count(String why, Submission submission) {
        String reason = countByReason.size() < MAX_REASONS || countByReason.containsKey(why) ? why : "other reasons";
        countByReason.merge(reason, 1L, Long::sum);
        List<String> examples = examplesByReason.computeIfAbsent(reason, key -> new ArrayList<>());
        if (examples.size() < EXAMPLES) {
            String job = submission.label() > 0
                    ? "job " + submission.label()
                    : "job " + submission.request().name();
            examples.add(submission.location().prefix(job.strip()));
        }
    }

    long jobs() {
        return jobs;
    }

    long commands() {
        return commands;
    }

    int users() {
        return users.size();
    }

    long longestLimit() {
        return longestLimit;
    }

    /** Seconds from the first submission to the last. */
    long span() {
        return lastTime - firstTime;
    }

    /** The commonest reason first. */
    List<Hopeless> hopeless() {
        return countByReason.entrySet().stream()
                .map(entry -> new Hopeless(
                        entry.getKey(), entry.getValue(), examplesByReason.getOrDefault(entry.getKey(), List.of())))
                .sorted(Comparator.comparingLong(Hopeless::jobs).reversed())
                .toList();
    }

    long hopelessJobs() {
        return countByReason.values().stream().mapToLong(Long::longValue).sum();
    }
}
