package dev.slurmlab.inspect.predict;

import com.google.common.primitives.Ints;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.formats.history.ListedJob;
import dev.slurmlab.formats.output.Percentiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the controller's listing says of its pending jobs that the files do not, by JobID.
 *
 * @param nice what to add to a job's nice value so that it stands where Slurm has it
 * @param unexplained the limit for which Slurm holds a job, where the files show none in its way
 */
record SlurmsWord(Map<String, Integer> nice, Map<String, String> unexplained) {
    static final SlurmsWord NONE = new SlurmsWord(Map.of(), Map.of());

    private record Pair(JobRecord listed, long excess) {}

    static SlurmsWord of(List<JobRecord> records, ClusterState state) {
        Map<String, Job> pending = new HashMap<>();
        for (Job job : state.jobs()) {
            if (job.state() == JobState.PENDING) {
                pending.putIfAbsent(Long.toString(job.id()), job);
                pending.put(job.displayId(), job);
            }
        }
        List<Pair> ranked = new ArrayList<>();
        Map<String, String> unexplained = new HashMap<>();
        for (JobRecord record : records) {
            Job job = pending.getOrDefault(record.displayId(), pending.get(Long.toString(record.id())));
            if (job == null || ListedJob.word(record).isEmpty()) {
                continue;
            }
            if (PendingReasons.isLimit(record.reason())
                    && state.limitInTheWay(job).isEmpty()) {
                unexplained.put(record.displayId(), record.reason());
            }
            if (record.priority() > 0 && job.entry().priority() > 0) {
                ranked.add(new Pair(record, record.priority() - job.entry().priority()));
            }
        }
        return new SlurmsWord(nice(ranked), unexplained);
    }

    /** The usual difference is left out, so that the jobs yet to come, which have only our priorities, rank as they would. */
    private static Map<String, Integer> nice(List<Pair> ranked) {
        if (ranked.isEmpty()) {
            return Map.of();
        }
        long usual = Percentiles.of(ranked.stream().map(Pair::excess).sorted().toList(), 50);
        long lowest =
                ranked.stream().mapToLong(pair -> pair.listed.priority()).min().orElseThrow();
        long shift = Math.min(usual, lowest - 1);
        Map<String, Integer> nice = new HashMap<>();
        ranked.forEach(pair -> nice.put(pair.listed.displayId(), Ints.saturatedCast(shift - pair.excess)));
        return nice;
    }

    Submission ranked(Submission job, JobRecord record) {
        int more = nice.getOrDefault(record.displayId(), 0);
        return more == 0
                ? job
                : job.toBuilder()
                        .request(job.request().toBuilder()
                                .nice(Ints.saturatedCast((long) job.request().nice() + more))
                                .build())
                        .build();
    }
}
