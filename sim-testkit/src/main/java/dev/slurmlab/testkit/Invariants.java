package dev.slurmlab.testkit;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.ClusterState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * What must hold in every run, whatever its plugins. Each check is worked out from the scenario and the run's events,
 * not from the engine's own counters, and throws {@link AssertionError}. Further checks may be added to each.
 */
public final class Invariants {
    private static final long PAUSE_SECONDS = 47;
    private static final long PAUSES = 80;

    private Invariants() {}

    /** Runs a scenario several times, and makes every check of this class. */
    public static void assertAll(Scenario scenario) {
        Run run = scenario.run();
        try {
            assertNothingOverAllocated(run);
            assertLimitsRespected(run);
            assertNoEarlyStart(run);
            assertNoJobLost(run);
        } catch (AssertionError failure) {
            throw new AssertionError(failure.getMessage() + "\n" + run.timeline(), failure);
        }
        assertRepeatable(run);
    }

    /**
     * At each start, no node has given out more CPUs, memory or GRES than it has and the cluster no more licences; and
     * the job has the nodes and CPUs that it asked for, within its partition. CPUs may be shared as far as
     * OverSubscribe allows, with a job that is or was suspended, and under GANG between partitions of one tier.
     */
    public static void assertNothingOverAllocated(Run run) {
        new CapacityCheck(run, run.site()).verify();
    }

    /**
     * No start or submission passes a limit of a partition, association or QOS, in Slurm's order of precedence, nor an
     * array's throttle. Decayed budgets (GrpTRESMins, GrpWall) are held only against the job's own claim under {@code
     * safe}; accrual limits and priority thresholds are not checked.
     */
    public static void assertLimitsRespected(Run run) {
        new LimitsRespected(run, run.site()).verify();
    }

    /**
     * No job starts before its submission, begin time, release or dependencies, past its deadline, on a node that is
     * down or drained, or within another user's reservation. The components of a heterogeneous job start together.
     */
    public static void assertNoEarlyStart(Run run) {
        new TimingCheck(run).verify();
    }

    /**
     * Each labelled submission is either rejected or recorded, an array with all its tasks. No job is left running,
     * unless by {@code TimeStop}, and each completed job ran for its run time.
     */
    public static void assertNoJobLost(Run run) {
        new CompletenessCheck(run).verify();
    }

    /**
     * The scenario gives this same schedule again, in exhaustive mode, and when it is paused, inspected and switched
     * between the modes. Pending reasons are no part of the schedule.
     */
    public static void assertRepeatable(Run run) {
        Scenario scenario = run.scenario();
        assertSameSchedule("a second run", run, scenario.run());
        assertSameSchedule("the exhaustive run", run, Run.of(scenario, true, LongStream.empty(), simulation -> {}));
        LongStream pauses = LongStream.range(0, PAUSES).map(pause -> pause * PAUSE_SECONDS);
        SplittableRandom modes = new SplittableRandom(run.records().size());
        assertSameSchedule(
                "a run that was paused and switched modes", run, Run.of(scenario, false, pauses, simulation -> {
                    inspect(simulation.state());
                    simulation.setExhaustive(modes.nextInt(3) == 0);
                }));
    }

    /** Asks what Slurm's client commands would. */
    private static void inspect(ClusterState state) {
        state.shares();
        state.queue();
        for (Job job : state.jobs()) {
            state.record(job);
            state.reason(job);
            state.plan(job);
            state.limitHolders(job);
            job.entries().forEach(state::priorityTerms);
        }
    }

    private static void assertSameSchedule(String what, Run first, Run second) {
        List<Object> expected = schedule(first);
        List<Object> actual = schedule(second);
        if (!expected.equals(actual)) {
            int at = Arrays.mismatch(expected.toArray(), actual.toArray());
            throw new AssertionError("%s differs from the first:\n%s\nagainst:\n%s\nfirst at %s\nagainst  %s"
                    .formatted(what, second, first, itemAt(actual, at), itemAt(expected, at)));
        }
    }

    private static Object itemAt(List<Object> items, int at) {
        return at < items.size() ? items.get(at) : "nothing";
    }

    private static List<Object> schedule(Run run) {
        List<Object> schedule = new ArrayList<>(run.rejections());
        run.records()
                .forEach(record -> schedule.add(record.toBuilder().reason("").build()));
        return schedule;
    }
}
