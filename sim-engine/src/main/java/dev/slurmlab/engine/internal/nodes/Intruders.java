package dev.slurmlab.engine.internal.nodes;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.engine.internal.jobs.JobRun;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The jobs that were resumed on cores which had been given away. Cores have no identity here, but a job takes the lowest
 * free ones. So a newcomer gets those that the suspended job's elders have left, and then that job's own.
 */
final class Intruders {

    /** So many of a newcomer's CPUs on a node are the intruder's too. */
    private record Overlap(LiveJob newcomer, int node, int cpus) {}

    /** For each job that has been suspended, the runs that had come to its nodes before it. */
    private final Map<LiveJob, List<JobRun>> elders = new HashMap<>();

    private final Map<LiveJob, List<Overlap>> overlaps = new LinkedHashMap<>();

    boolean isEmpty() {
        return elders.isEmpty();
    }

    /** The {@code neighbours} are the jobs that hold CPUs on any of its nodes. */
    void suspended(LiveJob job, List<LiveJob> neighbours) {
        elders.put(
                job,
                neighbours.stream()
                        .map(LiveJob::run)
                        .filter(other -> other.start <= job.run().start)
                        .toList());
    }

    /** Notes a job that is about to be resumed, if it intrudes, and says whether it does. */
    boolean add(LiveJob job, List<LiveJob> neighbours, NodeLoad load) {
        Allocation held = job.allocation();
        List<LiveJob> newcomers = neighbours.stream()
                .filter(other -> other.run().start >= job.run().suspendedAt)
                .sorted(Comparator.comparingLong(LiveJob::startTime).thenComparingLong(LiveJob::id))
                .toList();
        List<Overlap> found = new ArrayList<>(overlaps.getOrDefault(job, List.of()));
        boolean overloads = false;
        for (int position = 0; position < held.size(); position++) {
            int node = held.node(position);
            overloads |= job.countedCpus().cpus(position) > load.freeCpus(node);
            int below = 0;
            int own = held.cpus(position);
            for (LiveJob newcomer : newcomers) {
                if (!newcomer.run().nodes().contains(node)) {
                    continue;
                }
                int cpus = cpusOn(newcomer.countedCpus(), node) - alreadyShared(newcomer, node);
                int left = Math.min(cpus, leftByElders(job, node, newcomer.startTime()) - below);
                int shared = Math.min(own, cpus - left);
                below += left;
                own -= shared;
                if (shared > 0) {
                    found.add(new Overlap(newcomer, node, shared));
                }
            }
        }
        if (overloads || !found.isEmpty()) {
            overlaps.put(job, found);
            return true;
        }
        return false;
    }

    private int alreadyShared(LiveJob newcomer, int node) {
        return overlaps.values().stream()
                .flatMap(List::stream)
                .filter(overlap -> overlap.node == node && overlap.newcomer.equals(newcomer))
                .mapToInt(Overlap::cpus)
                .sum();
    }

    private int leftByElders(LiveJob job, int node, long time) {
        return elders.getOrDefault(job, List.of()).stream()
                .filter(elder -> elder.end != Times.UNKNOWN
                        && elder.end <= time
                        && elder.nodes().contains(node))
                .mapToInt(elder -> cpusOn(elder.allocation, node))
                .sum();
    }

    private static int cpusOn(Allocation held, int node) {
        return IntStream.range(0, held.size())
                .filter(i -> held.node(i) == node)
                .map(held::cpus)
                .sum();
    }

    /** The intruders that share CPUs with a job, and that job if it is one. */
    List<LiveJob> around(LiveJob job) {
        return overlaps.entrySet().stream()
                .filter(one -> one.getKey().equals(job)
                        || one.getValue().stream().anyMatch(overlap -> overlap.newcomer.equals(job)))
                .map(Map.Entry::getKey)
                .toList();
    }

    void ended(LiveJob job) {
        elders.remove(job);
        overlaps.remove(job);
        overlaps.values().forEach(list -> list.removeIf(overlap -> overlap.newcomer.equals(job)));
    }

    /** Those that run although the selector does not know it. */
    Stream<LiveJob> uncounted() {
        return overlaps.keySet().stream().filter(job -> job.state == JobState.RUNNING && job.run().suspendedByAdmin);
    }

    /** An intruder's CPUs that no newcomer has. */
    Allocation ownCpus(LiveJob job) {
        Map<Integer, Integer> shared = overlaps.getOrDefault(job, List.of()).stream()
                .filter(overlap -> !overlap.newcomer.run().suspendedByAdmin)
                .collect(Collectors.toMap(Overlap::node, Overlap::cpus, Integer::sum));
        Allocation all = job.allocation();
        Allocation.Builder own = all.onSameNodes();
        for (int position = 0; position < all.size(); position++) {
            own.cpus(position, Math.max(0, all.cpus(position) - shared.getOrDefault(all.node(position), 0)));
        }
        return own.build();
    }
}
