package dev.slurmlab.analysis.advise;

import com.google.common.collect.Lists;
import dev.slurmlab.analysis.rules.Rule;
import dev.slurmlab.analysis.variant.WorkloadChanges;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.inspect.run.JobEvents;
import dev.slurmlab.inspect.run.Replicas;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Function;

/** Simulates a workload as it was and as advised, on the same seeds, and compares the waits. */
final class Savings {

    private final Map<Habit.Key, Habit> habits;

    /** For each seed, the run as it was and then as advised. */
    private List<Waits> runs = List.of();

    /** The waits of one run, summed for each habit and for all of them. */
    private final class Waits implements RunListener {
        final Map<Habit.Key, LongSummaryStatistics> byHabit = new HashMap<>();
        final LongSummaryStatistics all = new LongSummaryStatistics();

        private TimeSpan counted = new TimeSpan(Times.UNKNOWN, Times.NEVER);

        @Override
        public void window(TimeSpan window) {
            counted = window;
        }

        @Override
        public void recorded(JobRecord job) {
            Habit.Key key = new Habit.Key(job.user(), job.name());
            if (job.started() && habits.containsKey(key) && counted.contains(job.submit())) {
                byHabit.computeIfAbsent(key, absent -> new LongSummaryStatistics())
                        .accept(job.waitSeconds());
                all.accept(job.waitSeconds());
            }
        }
    }

    Savings(Map<Habit.Key, Habit> habits) {
        this.habits = habits;
    }

    void simulate(RunInputs inputs, int seeds, Warnings warnings) {
        List<RunInputs> versions = List.of(inputs, inputs.withWorkload(advised(inputs.workload())));
        runs = Replicas.run(2 * seeds, inputs.site(), run -> {
            Waits waits = new Waits();
            Replicas.of(versions.get(run % 2), run / 2)
                    .simulation()
                    .warnings(run == 0 ? warnings : Warnings.IGNORE)
                    .listener(waits)
                    .run();
            return waits;
        });
    }

    Saving of(Habit.Key key) {
        return saving(waits -> waits.byHabit.getOrDefault(key, new LongSummaryStatistics()));
    }

    Saving overall() {
        return saving(waits -> waits.all);
    }

    private Saving saving(Function<Waits, LongSummaryStatistics> part) {
        return Saving.of(means(0, part), means(1, part));
    }

    private double[] means(int version, Function<Waits, LongSummaryStatistics> part) {
        return Lists.partition(runs, 2).stream()
                .map(pair -> part.apply(pair.get(version)))
                .mapToDouble(waits -> waits.getCount() == 0 ? Double.NaN : waits.getAverage())
                .toArray();
    }

    private Workload advised(Workload original) {
        return original.withEvents(() ->
                original.events().map(event -> event instanceof Submission job ? advised(job) : event));
    }

    /** Limits only shrink, and never so as to kill a job: less work would pass for a saving. */
    private Submission advised(Submission job) {
        JobRequest request = job.request();
        Habit habit = habits.get(new Habit.Key(request.user(), request.name()));
        if (habit == null
                || job.runTime() == Submission.UNTIL_KILLED
                || job.runTime() + WorkloadChanges.LAUNCH_SLACK > habit.suggested()) {
            return job;
        }
        long limit = habit.suggested();
        if (limit >= (request.timeLimit() == 0 ? habit.asked() : request.timeLimit())) {
            return job;
        }
        return JobEvents.withRequests(job, part -> Rule.withLimit(part, limit));
    }
}
