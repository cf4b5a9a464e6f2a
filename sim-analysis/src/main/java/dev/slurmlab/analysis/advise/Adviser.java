package dev.slurmlab.analysis.advise;

import dev.slurmlab.analysis.metrics.RequestSize;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.inspect.run.ImportedInputs;
import dev.slurmlab.inspect.run.JobEvents;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sets the time limits that users ask for against the time that they use. */
public final class Adviser {
    private Adviser() {}

    /**
     * Advises some users, or all if none is named, on the job names that they used at least {@code minJobs} times. The
     * saving is simulated on {@code seeds} seeds, with all of those users following the advice.
     */
    public static Advice advise(
            RunStore store, List<String> users, int minJobs, int seeds, List<Plugin> plugins, Warnings warnings) {
        Optional<Site> site = RunInputs.storedSite(store);
        Map<Habit.Key, Habit> habits = habits(store, site, users, minJobs);
        boolean simulates = seeds > 0 && !habits.isEmpty() && site.isPresent();
        if (seeds > 0 && site.isEmpty()) {
            warnings.warn(
                    Location.NONE, "the wait saved is not simulated: that needs a history imported with --config");
        }
        Savings savings = new Savings(habits);
        if (simulates && store.isImported()) {
            savings.simulate(ImportedInputs.load(store, plugins, warnings), seeds, warnings);
        } else if (simulates) {
            savings.simulate(RunInputs.load(store, plugins, Warnings.IGNORE), seeds, Warnings.IGNORE);
        }
        List<Advice.Row> rows = habits.values().stream()
                .sorted(Comparator.comparingLong(Habit::unused)
                        .reversed()
                        .thenComparing(habit -> habit.key().user())
                        .thenComparing(habit -> habit.key().name()))
                .map(habit -> new Advice.Row(habit, savings.of(habit.key())))
                .toList();
        return new Advice(rows, simulates ? seeds : 0, savings.overall());
    }

    private static Map<Habit.Key, Habit> habits(RunStore store, Optional<Site> site, List<String> users, int minJobs) {
        Map<Habit.Key, List<Habit.Use>> uses = new LinkedHashMap<>();
        Set<String> unseen = new LinkedHashSet<>(users);
        Set<Long> unfinished =
                RunInputs.storedWorkload(store).map(Adviser::unfinished).orElse(Set.of());
        try (Stream<JobRecord> jobs = store.jobs()) {
            jobs.filter(job -> users.isEmpty() || users.contains(job.user())).forEach(job -> {
                unseen.remove(job.user());
                if (job.started() && job.state().isEnded() && !job.requeued() && !unfinished.contains(job.label())) {
                    uses.computeIfAbsent(new Habit.Key(job.user(), job.name()), key -> new ArrayList<>())
                            .add(use(job, site));
                }
            });
        }
        if (!unseen.isEmpty()) {
            throw new InputException(
                    "this run has no job of user " + Harmless.line(String.join(", ", unseen)),
                    "check the name, or leave out --user to see everyone");
        }
        Map<Habit.Key, Habit> habits = new LinkedHashMap<>();
        uses.forEach((key, some) -> Habit.of(key, some)
                .filter(habit -> habit.jobs() >= minJobs)
                .ifPresent(habit -> habits.put(key, habit)));
        return habits;
    }

    /** The jobs of a history that never did all their work. A replay ends them early, which says nothing of their need. */
    private static Set<Long> unfinished(Workload workload) {
        if (workload.window().isEmpty()) {
            return Set.of();
        }
        long stop = workload.window().get().stop() - workload.origin().orElse(0);
        try (Stream<Submission> jobs = JobEvents.submissions(workload)) {
            return jobs.filter(job -> job.recorded()
                            .filter(run -> run.end() > stop || job.runTime() > run.end() - run.start())
                            .isPresent())
                    .map(Submission::label)
                    .collect(Collectors.toSet());
        }
    }

    private static Habit.Use use(JobRecord job, Optional<Site> site) {
        long limit = job.timeLimit() == 0 ? Durations.UNLIMITED : job.timeLimit();
        long maxTime = site.flatMap(known -> known.cluster().partition(job.partition()))
                .map(Partition::maxTime)
                .orElse(Durations.UNLIMITED);
        long maxWall = site.map(known -> RequestSize.maxWall(known, job.qos())).orElse(Durations.UNLIMITED);
        // A job that was given more shows that more is allowed.
        long allowed = Math.max(job.timeLimit(), Math.min(maxTime, maxWall));
        return new Habit.Use(limit, job.elapsed(job.start()), job.state(), allowed);
    }
}
