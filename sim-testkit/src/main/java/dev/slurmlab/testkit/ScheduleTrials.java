package dev.slurmlab.testkit;

import static dev.slurmlab.testkit.Lab.assume;
import static dev.slurmlab.testkit.Lab.demand;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.workload.Submission;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The fairness properties that concern priorities and starts over time. */
final class ScheduleTrials {
    private static final int TURNS = 40;
    private static final double SHARE_TOLERANCE = 0.10;

    /** What timeouts, completion and the next pass may add to a start. */
    private static final long START_SLACK = 120;

    private static final Pattern TRES_WEIGHT = Pattern.compile("=(\\d+\\.?\\d*)");

    private final Lab lab;

    ScheduleTrials(Lab lab) {
        this.lab = lab;
    }

    static List<Submission> jobs(Probe probe, Lab.Cast cast) {
        List<Submission> jobs = new ArrayList<>();
        for (Probe.Task task : probe.jobs().stream()
                .sorted(Comparator.comparing(Probe.Task::second))
                .toList()) {
            jobs.add(Lab.job(jobs.size() + 1L, task.second(), task.minutes(), task.nodes(), cast.user(task.pick())));
        }
        return jobs;
    }

    static Association twin(Association user) {
        return user.toBuilder().user("twin-of-" + user.user()).build();
    }

    void olderJobFirst(Probe probe) {
        assume(!lab.hasFlag("INCR_ONLY"), "INCR_ONLY is on");
        Lab.Cast cast = lab.cast(probe);
        Probe.Task task = probe.jobs().get(0);
        long later = 61L + task.second() * lab.period();
        long look = later + 2 * 60 * lab.period();
        Scenario scenario = lab.scenario(
                cast.tree(),
                List.of(
                        Lab.job(1, 0, look / 60 + 10, Lab.NODES, cast.user(1)),
                        Lab.job(2, 60, task.minutes(), task.nodes(), cast.user(0)),
                        Lab.job(3, later, task.minutes(), task.nodes(), cast.user(0))));
        List<Long> priorities =
                Lab.look(scenario, look, state -> List.copyOf(waiting(state).values()));
        assume(priorities.size() == 2, "the two jobs did not both wait");
        demand(
                priorities.get(0) >= priorities.get(1),
                scenario,
                "after %s job 2 has priority %d, and the younger job 3 has %d",
                Durations.format(look),
                priorities.get(0),
                priorities.get(1));
    }

    void priorityNeverFalls(Probe probe) {
        assume(lab.hasFlag("INCR_ONLY"), "INCR_ONLY is off");
        Lab.Cast cast = lab.cast(probe);
        Scenario scenario = lab.scenario(cast.tree(), jobs(probe, cast));
        Map<Long, Long> before = new HashMap<>();
        scenario.run(
                60 * lab.period(),
                simulation -> waiting(simulation.state()).forEach((job, priority) -> {
                    long earlier = Objects.requireNonNullElse(before.put(job, priority), 0L);
                    demand(
                            priority >= earlier,
                            scenario,
                            "the priority of job %d falls from %d to %d",
                            job,
                            earlier,
                            priority);
                }));
    }

    void namesDoNotMatter(Probe probe) {
        Lab.Cast cast = lab.cast(probe);
        Association user = cast.user(0);
        Association twin = twin(user);
        AccountTree tree = cast.tree().plus(twin);
        List<Association> others = cast.users().subList(1, cast.users().size());
        Function<List<Association>, Scenario> casting = pair -> lab.scenario(
                tree,
                jobs(
                        probe,
                        new Lab.Cast(
                                tree,
                                Stream.concat(pair.stream(), others.stream()).toList())));
        Scenario scenario = casting.apply(List.of(user, twin));
        String timeline = scenario.run().timeline();
        String swapped = casting.apply(List.of(twin, user)).run().timeline();
        demand(
                timeline.equals(swapped),
                scenario,
                "swapping %s and %s changes the timeline from\n%sto\n%s",
                user.user(),
                twin.user(),
                timeline,
                swapped);
    }

    void sharesAreDelivered(Probe probe) {
        assumeFairShareDecides();
        Map<Association, Long> entitled = new LinkedHashMap<>();
        AccountTree tree = rivals(lab.cast(probe), entitled);
        Standing.of(lab, tree);
        List<Submission> jobs = new ArrayList<>();
        for (int turn = 0; turn < TURNS; turn++) {
            entitled.keySet()
                    .forEach(user -> jobs.add(Lab.job(jobs.size() + 1L, 0, 2 * lab.period(), Lab.NODES, user)));
        }
        Scenario scenario = lab.scenario(tree, jobs);
        List<JobRecord> first = scenario.run().records().stream()
                .filter(JobRecord::started)
                .limit(TURNS)
                .toList();
        double total = entitled.values().stream().mapToDouble(Long::doubleValue).sum();
        entitled.forEach((user, shares) -> {
            double part = (double) first.stream()
                            .filter(job -> job.user().equals(user.user()))
                            .count()
                    / TURNS;
            demand(
                    Math.abs(part - shares / total) <= SHARE_TOLERANCE,
                    scenario,
                    "%s in %s gets %.0f%% of the first %d jobs, but is entitled to %.0f%%",
                    user.user(),
                    user.account(),
                    100 * part,
                    TURNS,
                    100 * shares / total);
        });
    }

    private void assumeFairShareDecides() {
        long halfLife = lab.settings().duration("PriorityDecayHalfLife", SlurmDefaults.PRIORITY_DECAY_HALF_LIFE);
        assume(
                weight("PriorityWeightFairshare")
                        >= 100.0
                                * lab.settings()
                                        .count("FairShareDampeningFactor", SlurmDefaults.FAIR_SHARE_DAMPENING_FACTOR),
                "PriorityWeightFairshare is too small");
        assume(halfLife == 0 || halfLife >= 30 * 60 * lab.period(), "the half-life is shorter than 30 periods");
        assume(!lab.hasFlag("INCR_ONLY"), "INCR_ONLY is on");
    }

    /** Keeps one picked user under each of a few top-level accounts, with no usage, and notes those accounts' shares. */
    private static AccountTree rivals(Lab.Cast cast, Map<Association, Long> entitled) {
        AccountTree tree = cast.tree();
        Map<Integer, Integer> byTop = new TreeMap<>();
        for (Association user : cast.users()) {
            int[] path = IntStream.iterate(tree.find(user), at -> at > 0, tree::group)
                    .toArray();
            int top = path[path.length - 1];
            boolean hasShares = !tree.usesParent(top)
                    && Arrays.stream(path).allMatch(at -> tree.get(at).shares() > 0);
            if (hasShares && byTop.size() < 3 && byTop.putIfAbsent(top, path[0]) == null) {
                entitled.put(user, tree.get(top).shares());
            }
        }
        assume(entitled.size() > 1, "fewer than two top-level accounts have users with shares");
        return tree.above(byTop.values())
                .edit((at, association) -> association.initialUsage(0).priority(OptionalLong.empty()));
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
        Lab.Cast cast = lab.cast(probe);
        Probe.Task running = probe.jobs().get(0);
        List<Submission> jobs = new ArrayList<>(List.of(
                Lab.job(1, 0, 10L + running.minutes(), Math.min(running.nodes(), Lab.NODES - 1), cast.user(0)),
                Lab.job(2, 60, 10, Lab.NODES, cast.user(1))));
        long planned = start(inOrderOfSubmission(cast, jobs).run(), 2);
        for (Submission lower : jobs(probe, cast)) {
            jobs.add(lower.toBuilder()
                    .label(lower.label() + 2)
                    .time(lower.time() + 61)
                    .build());
        }
        Scenario scenario = inOrderOfSubmission(cast, jobs);
        long delay = start(scenario.run(), 2) - planned;
        demand(
                delay <= START_SLACK + options.count("batch_sched_delay", 0),
                scenario,
                "the jobs behind job 2 delay it by %s",
                Durations.format(Math.max(0, delay)));
    }

    private Scenario inOrderOfSubmission(Lab.Cast cast, List<Submission> jobs) {
        Scenario scenario = lab.scenario(cast.tree(), jobs);
        return scenario.on(scenario.site().toBuilder()
                .settings(lab.settings().with("PriorityType", "priority/basic"))
                .build());
    }

    /** A stream of jobs, each a twentieth of PriorityMaxAge long, keeps the machine busy with one always waiting. */
    void ageingEndsStarvation(Probe probe) {
        long maxAge = lab.settings().duration("PriorityMaxAge", SlurmDefaults.PRIORITY_MAX_AGE);
        assumeAgeOutweighs(maxAge);
        Lab.Cast cast = lab.cast(probe);
        long minutes = maxAge / 60 / 20;
        long bound = maxAge + 4 * 60 * (minutes + lab.period());
        List<Submission> jobs = new ArrayList<>(List.of(
                Lab.job(1, 0, minutes, Lab.NODES, cast.user(1)),
                Lab.job(2, 60, minutes, probe.jobs().get(0).nodes(), cast.user(0))));
        for (long second = 61; second < bound + 3 * 60 * minutes; second += 60 * minutes) {
            jobs.add(Lab.job(jobs.size() + 1L, second, minutes, Lab.NODES, cast.user(1)));
        }
        Scenario scenario = lab.scenario(cast.tree(), jobs);
        long wait = start(scenario.run(), 2) - 60;
        demand(
                wait <= bound,
                scenario,
                "job 2 waits %s, for as long as other jobs keep coming",
                Durations.format(wait));
    }

    private void assumeAgeOutweighs(long maxAge) {
        double others =
                weight("PriorityWeightFairshare") + weight("PriorityWeightAssoc") + weight("PriorityWeightJobSize");
        others += TRES_WEIGHT
                .matcher(lab.settings().text("PriorityWeightTRES", ""))
                .results()
                .mapToDouble(item -> Double.parseDouble(item.group(1)))
                .sum();
        assume(
                weight("PriorityWeightAge") >= Math.max(100, 1.25 * others),
                "age does not outweigh the other factors, so it sets no bound on a wait");
        assume(
                maxAge >= Math.max(3600, 20 * 60 * lab.period()) && maxAge <= 366 * 86_400,
                "PriorityMaxAge is out of range");
        assume(
                Stream.of("NO_NORMAL_ALL", "NO_NORMAL_ASSOC", "NO_NORMAL_TRES").noneMatch(lab::hasFlag),
                "factors are not normalised");
    }

    private double weight(String key) {
        return (double) lab.settings().number(key, 0, 0, PriorityPolicy.MAX_PRIORITY);
    }

    /** The second at which a job started, or {@link Times#NEVER}. */
    private static long start(Run run, long label) {
        JobRecord job = run.job(label);
        return job.started() ? job.start() - run.origin() : Times.NEVER;
    }

    /** The priorities of the pending jobs, by id. */
    private static Map<Long, Long> waiting(ClusterState state) {
        Map<Long, Long> priorities = new TreeMap<>();
        state.jobs().stream()
                .filter(job -> job.state() == JobState.PENDING)
                .forEach(job -> priorities.put(job.id(), job.entry().priority()));
        return priorities;
    }
}
