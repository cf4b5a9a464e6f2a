package dev.slurmlab.testkit;

import static dev.slurmlab.testkit.Lab.assume;
import static dev.slurmlab.testkit.Lab.demand;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.PluginKind;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.workload.Submission;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The fairness properties that concern when jobs start. */
final class StartTrials {
    /** What timeouts, completion and the next pass may add to a start. */
    private static final long START_SLACK = 120;

    private static final Pattern TRES_WEIGHT = Pattern.compile("=(\\d+\\.?\\d*)");

    private final Lab lab;

    StartTrials(Lab lab) {
        this.lab = lab;
    }

    void topJobIsNotDelayed(Probe probe) {
        Settings options = lab.settings().options("SchedulerParameters");
        assume(
                options.count("bf_window", SlurmDefaults.BF_WINDOW_MINUTES) * 60L
                        >= 3600L + options.count("bf_resolution", SlurmDefaults.BF_RESOLUTION),
                "bf_window is too short");
        assume(
                options.count("bf_min_age_reserve", 0) == 0
                        && options.number("bf_min_prio_reserve", 0, 0, Long.MAX_VALUE) == 0,
                "some jobs may hold no nodes");
        assume(PluginKind.PREDICT.named(lab.settings()).isEmpty(), "a predictor may be wrong");
        Lab.Cast cast = lab.cast(probe);
        Probe.Task first = probe.jobs().get(0);
        // One or two jobs run. The top job needs more nodes than they leave, but perhaps not all.
        int busy = 1 + first.second() % (Lab.NODES - 1);
        int split = first.pick() % busy;
        List<Submission> jobs = new ArrayList<>();
        jobs.add(Lab.job(1, 0, 5L + first.minutes(), busy - split, cast.user(0)));
        if (split > 0) {
            jobs.add(Lab.job(2, 0, 5L + first.second() % 30, split, cast.user(0)));
        }
        int top = jobs.size() + 1;
        jobs.add(Lab.job(top, 60, 10, Lab.NODES - (first.nodes() - 1) % busy, cast.user(1)));
        long planned = start(inOrderOfSubmission(cast, jobs).run(), top);
        for (Probe.Task lower : probe.jobs().stream()
                .skip(1)
                .sorted(Comparator.comparing(StartTrials::arrival))
                .toList()) {
            // Shrinking makes these longer, so that fewer suffice.
            jobs.add(Lab.job(
                    jobs.size() + 1L,
                    arrival(lower),
                    62 - 2L * lower.minutes(),
                    Math.max(1, lower.nodes() - 1),
                    cast.user(lower.pick())));
        }
        Scenario scenario = inOrderOfSubmission(cast, jobs);
        long delay = start(scenario.run(), top) - planned;
        demand(
                delay <= slack(),
                scenario,
                "in order of submission, the jobs behind job %d delay it by %s",
                top,
                Durations.format(Math.max(0, delay)));
    }

    /** Half come in one second, so that a cycle must weigh several against each other. */
    private static long arrival(Probe.Task task) {
        return 61L + Math.max(0, 2 * task.second() - 1200);
    }

    private long slack() {
        return START_SLACK + lab.settings().options("SchedulerParameters").count("batch_sched_delay", 0);
    }

    void idleMachineIsUsed(Probe probe) {
        Lab.Cast cast = lab.cast(probe);
        Scenario scenario = lab.scenario(cast.tree(), ScheduleTrials.jobs(probe, cast));
        List<JobRecord> left = new ArrayList<>(scenario.run().records());
        left.sort(Comparator.comparingLong(job -> job.started() ? job.start() : Times.NEVER));
        long idleFrom = 0;
        for (int i = 0; i < left.size(); i++) {
            JobRecord job = left.get(i);
            long wanted =
                    left.stream().skip(i).mapToLong(JobRecord::submit).min().orElseThrow();
            long idle = job.start() - Math.max(idleFrom, wanted);
            demand(job.started(), scenario, "job %d never starts", job.label());
            demand(
                    idle <= slack(),
                    scenario,
                    "the machine is idle for %s before job %d starts",
                    Durations.format(Math.max(0, idle)),
                    job.label());
            idleFrom = Math.max(idleFrom, job.end());
        }
    }

    private Scenario inOrderOfSubmission(Lab.Cast cast, List<Submission> jobs) {
        Scenario scenario = lab.scenario(cast.tree(), jobs);
        Settings settings = lab.settings().with("PriorityType", "priority/basic");
        if (lab.usesConsSelector()) {
            // Their will-run releases jobs in ever wider batches, so any start can move a plan by minutes, whatever the
            // scheduler.
            settings = settings.with("SelectType", ReferenceSelector.NAME);
        }
        return scenario.on(scenario.site().toBuilder().settings(settings).build());
    }

    /** A stream of jobs, each a twentieth of PriorityMaxAge long, keeps the machine busy with one always waiting. */
    void ageingEndsStarvation(Probe probe) {
        long maxAge = lab.settings().duration("PriorityMaxAge", SlurmDefaults.PRIORITY_MAX_AGE);
        if (lab.isMultifactor() && !lab.promised().contains(FairnessProperty.AGEING_ENDS_STARVATION)) {
            assumeAgeOutweighs();
        }
        assume(
                maxAge >= Math.max(3600, 20 * 60 * lab.period()) && maxAge <= 366 * 86_400,
                "PriorityMaxAge is out of range");
        Lab.Cast cast = lab.cast(probe);
        long minutes = maxAge / 60 / 20;
        long bound = maxAge + 4 * 60 * (minutes + lab.period());
        Probe.Task task = probe.jobs().get(0);
        // The job may be shorter or longer, and narrower or wider, than those of the stream.
        long limit = (minutes << (task.minutes() % 3)) / 2;
        int width = Lab.NODES - task.pick() % 2;
        List<Submission> jobs = new ArrayList<>(List.of(
                Lab.job(1, 0, minutes, Lab.NODES, cast.user(1)), Lab.job(2, 60, limit, task.nodes(), cast.user(0))));
        for (long second = 61; second < bound + 3 * 60 * minutes; second += 60 * minutes) {
            jobs.add(Lab.job(jobs.size() + 1L, second, minutes, width, cast.user(1)));
        }
        Scenario scenario = lab.scenario(cast.tree(), jobs);
        long wait = start(scenario.run(), 2) - 60;
        demand(
                wait <= bound,
                scenario,
                "job 2 waits %s, for as long as other jobs keep coming",
                Durations.format(wait));
    }

    private void assumeAgeOutweighs() {
        double others = lab.weight("PriorityWeightFairshare")
                + lab.weight("PriorityWeightAssoc")
                + lab.weight("PriorityWeightJobSize");
        others += TRES_WEIGHT
                .matcher(lab.settings().text("PriorityWeightTRES", ""))
                .results()
                .mapToDouble(item -> Double.parseDouble(item.group(1)))
                .sum();
        assume(
                lab.weight("PriorityWeightAge") >= Math.max(100, 1.25 * others),
                "age does not outweigh the other factors, so it sets no bound on a wait");
        assume(
                Stream.of("NO_NORMAL_ALL", "NO_NORMAL_ASSOC", "NO_NORMAL_TRES").noneMatch(lab::hasFlag),
                "factors are not normalised");
    }

    /** The second at which a job started, or {@link Times#NEVER}. */
    private static long start(Run run, long label) {
        JobRecord job = run.job(label);
        return job.started() ? job.start() - run.origin() : Times.NEVER;
    }
}
