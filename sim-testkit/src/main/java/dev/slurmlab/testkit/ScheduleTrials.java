package dev.slurmlab.testkit;

import static dev.slurmlab.testkit.Lab.assume;
import static dev.slurmlab.testkit.Lab.demand;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.SlurmDefaults;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The fairness properties that concern priorities over time. */
final class ScheduleTrials {
    private static final int TURNS = 40;
    private static final double SHARE_TOLERANCE = 0.10;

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
        // In a few cases the older job waits for days, in which a sum may overflow.
        long later = 61L
                + task.second() * lab.period()
                + (task.pick() == 3 && task.nodes() > 2 ? 20_000L * task.minutes() : 0);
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

    void heavierUserNeverFirst(Probe probe) {
        assume(!lab.hasFlag("DEPTH_OBLIVIOUS"), "DEPTH_OBLIVIOUS is on");
        Lab.Cast cast = lab.cast(probe);
        Association user = cast.user(0);
        Association twin = twin(user);
        Probe.Task task = probe.jobs().get(0);
        long ran = 60 * (task.minutes() + 2 * lab.period());
        long look = ran + 600 + 2 * 60 * lab.period();
        // The twin comes first, so that any favour to the older job is the twin's too. A third user fills the machine.
        Association third = twin(twin);
        Scenario scenario = lab.scenario(
                cast.tree().plus(twin).plus(third),
                List.of(
                        Lab.job(1, 0, ran / 60, task.nodes(), user),
                        Lab.job(2, ran + 200, look / 60, Lab.NODES, third),
                        Lab.job(3, ran + 600, task.minutes(), task.nodes(), twin),
                        Lab.job(4, ran + 600, task.minutes(), task.nodes(), user)));
        List<Long> priorities =
                Lab.look(scenario, look, state -> List.copyOf(waiting(state).values()));
        assume(priorities.size() == 2, "the two jobs did not both wait");
        demand(
                priorities.get(0) >= priorities.get(1),
                scenario,
                "job 3 has priority %d, and job 4, whose user ran job 1, has %d",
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
        boolean promised = lab.promised().contains(FairnessProperty.SHARES_ARE_DELIVERED);
        if (!promised) {
            assumeFairShareDecides();
        }
        Map<Association, Long> entitled = new LinkedHashMap<>();
        AccountTree tree = rivals(lab.cast(probe), entitled);
        if (!promised) {
            Standing.of(lab, tree);
        }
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
                lab.weight("PriorityWeightFairshare")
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

    /** The priorities of the pending jobs, by id. */
    private static Map<Long, Long> waiting(ClusterState state) {
        Map<Long, Long> priorities = new TreeMap<>();
        state.jobs().stream()
                .filter(job -> job.state() == JobState.PENDING)
                .forEach(job -> priorities.put(job.id(), job.entry().priority()));
        return priorities;
    }
}
