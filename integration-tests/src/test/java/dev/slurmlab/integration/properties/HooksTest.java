package dev.slurmlab.integration.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.BackfillOrder;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.NodeFilter;
import dev.slurmlab.api.plugin.NodeScore;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.RunTimePredictor;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.SiteFactor;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.testkit.Check;
import dev.slurmlab.testkit.Fairness;
import dev.slurmlab.testkit.FairnessProperty;
import dev.slurmlab.testkit.Invariants;
import dev.slurmlab.testkit.Run;
import dev.slurmlab.testkit.Scenario;
import dev.slurmlab.testkit.Scenarios;
import dev.slurmlab.testkit.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plugins that change one thing, on top of Slurm's own; and the traps that a plugin could fall into. */
class HooksTest {
    private static final long SEED = Long.getLong("slurmlab.seed", 1);
    private static final int TRIES = Integer.getInteger("slurmlab.tries", 40);

    private static final Scenario SLURM = Scenario.of("""
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core
            SchedulerType=sched/backfill
            PriorityType=priority/multifactor
            NodeName=n[1-2] CPUs=2
            PartitionName=batch Nodes=ALL Default=YES
            """).set("Textbook=yes");

    private record Filter(String name, NodeFilter made) implements Plugin.Filter {
        @Override
        public NodeFilter create(PluginContext context) {
            return made;
        }
    }

    private record Score(String name, NodeScore made) implements Plugin.Score {
        @Override
        public NodeScore create(PluginContext context) {
            return made;
        }
    }

    private record Predict(String name, RunTimePredictor made) implements Plugin.Predict {
        @Override
        public RunTimePredictor create(PluginContext context) {
            return made;
        }
    }

    private record Order(String name, BackfillOrder made) implements Plugin.Order {
        @Override
        public BackfillOrder create(PluginContext context) {
            return made;
        }
    }

    /** Worth more with each second that a short job waits. */
    private record Impatience(String name) implements Plugin.Factor {
        @Override
        public SiteFactor create(PluginContext context) {
            return new SiteFactor() {
                @Override
                public long points(QueueEntry entry) {
                    return 10_000 * (context.now() - entry.job().submitTime()) / Math.max(1, entry.timeLimit());
                }

                @Override
                public boolean refreshesEveryPass() {
                    return true;
                }
            };
        }
    }

    private record Alone(String name, boolean decidesEveryStart, Function<SchedulerContext, Scheduler> factory)
            implements Plugin.Schedule {
        Alone(Function<SchedulerContext, Scheduler> factory) {
            this("sched/alone", true, factory);
        }

        @Override
        public Scheduler create(SchedulerContext context) {
            return factory.apply(context);
        }
    }

    private static final Plugin NO_OUTLASTING = new Filter(
            "node_filter/outlast",
            (entry, node) -> !node.jobs().isEmpty() && node.start() + entry.timeLimit() > node.lastEnd()
                    ? "it would outlast the others"
                    : null);

    private static final Plugin SHORTEST = new Alone(context -> () -> {
        context.queue().stream()
                .sorted(Comparator.comparingLong(QueueEntry::timeLimit))
                .forEach(entry -> {
                    List<QueueEntry> parts = context.components(entry);
                    List<NodeMask> anywhere = Collections.nCopies(parts.size(), context.upNodes());
                    boolean started = true;
                    while (started && context.isWaiting(entry)) {
                        started = context.startTogether(parts, anywhere) == SchedulerContext.Outcome.STARTED;
                    }
                });
        return Times.NEVER;
    });

    private static final Map<String, Plugin> HOOKS = Map.of(
            "filter", NO_OUTLASTING,
            "score", new Score("node_score/last", (entry, node) -> node.index() % 3 - node.freeCpus()),
            "predictor", new Predict("predictor/vague", job -> 20 + 50 * (job.id() % 5)),
            "order",
                    new Order("backfill_order/newest", entry ->
                            (double) -entry.job().id()),
            "factor", new Impatience("site_factor/impatience"),
            "alone", SHORTEST);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "filter",
                "score",
                "predictor",
                "order",
                "factor",
                "alone",
                "textbook",
                "filter score predictor order factor textbook"
            })
    void everyRunKeepsTheInvariants(String hooks) {
        Check.forAll(
                Scenarios.any(
                                "SelectType=select/cons_tres",
                                "SchedulerType=sched/backfill",
                                "PriorityType=priority/multifactor")
                        .map(scenario -> Splitter.on(' ')
                                .splitToStream(hooks)
                                .reduce(
                                        scenario,
                                        (so, hook) -> hook.equals("textbook")
                                                ? so.set("Textbook=yes")
                                                : so.use(HOOKS.get(hook)),
                                        (one, other) -> other)),
                SEED,
                TRIES,
                Invariants::assertAll);
    }

    @Test
    void aRefusalIsTheJobsReasonAndItsPlanWaitsForTheNodeToEmpty() {
        Scenario scenario = SLURM.use(NO_OUTLASTING)
                .job("0:00", "10:00", "-N2 -t 10")
                .job("1:00", "1:00", "-t 20")
                .job("2:00", "1:00", "-t 5");
        try (Simulation simulation = scenario.simulation().exhaustive(true).build()) {
            simulation.runUntil(simulation.origin() + 90);
            ClusterState state = simulation.state();
            Job waiting = state.queue().get(0).job();
            assertThat(state.reason(waiting)).isEqualTo("NodeFilter, it would outlast the others");
            assertThat(state.plan(waiting).orElseThrow().start()).isEqualTo(simulation.origin() + 600);
        }
        scenario.run().assertTimeline("""
                1   0:00  10:00  *  COMPLETED
                2  10:00  11:00  *  COMPLETED
                3   2:00   3:00  *  COMPLETED
                """, 0);
    }

    @Test
    void aJobThatNoNodeWouldEverTakeBlocksNoOther() {
        Run run = SLURM.set("SchedulerType=sched/builtin")
                .use(new Filter("node_filter/short", (entry, node) -> entry.timeLimit() > 600 ? "too long" : null))
                .job("0:00", "1:00", "-t 20")
                .job("1:00", "1:00", "-t 5")
                .run();
        assertThat(run.job(1).reason()).isEqualTo("NodeFilter");
        assertThat(run.job(2).waitSeconds()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Textbook=yes", "Textbook=no"})
    void aRunWaitsForAFilterThatGoesByTheClock(String mode) {
        Run run = SLURM.set(mode)
                .use(new Filter(
                        "node_filter/night",
                        (entry, node) -> node.start() % 86_400 < 20 * 3600 ? "not before 20:00" : null))
                .job("0:00", "1:00", "-t 5")
                .run();
        assertThat(run.job(1).waitSeconds()).isBetween(20 * 3600L, 20 * 3600L + 60);
    }

    @ParameterizedTest
    @ValueSource(strings = {"22.05", "26.05"})
    void slurmsOwnBackfillKeepsItsPlanForTheTopJob(String release) {
        Verdict verdict = Fairness.of(SLURM.set("Textbook=no", "SlurmVersion=" + release))
                .check(FairnessProperty.TOP_JOB_IS_NOT_DELAYED);
        assertThat(verdict.outcome()).as("%s", verdict).isEqualTo(Verdict.Outcome.HOLDS);
    }

    @Test
    void aJobThatOutlivesItsPredictionIsCorrectedAndKilledAtItsOwnLimit() {
        List<Long> outlived = new ArrayList<>();
        RunTimePredictor doubling = new RunTimePredictor() {
            @Override
            public long predict(Job job) {
                return 100;
            }

            @Override
            public long correct(Job job, long seconds) {
                outlived.add(seconds);
                return 2 * seconds;
            }
        };
        SLURM.use(new Predict("predictor/doubling", doubling))
                .job("0:00", "60:00", "-t 10")
                .run()
                .assertTimeline("1  0:00  10:00  *  TIMEOUT", 0);
        assertThat(outlived).containsExactly(100L, 200L, 400L);
    }

    @Test
    void aPredictionLetsNoJobIntoAReservation() {
        Run run = SLURM.use(new Predict("predictor/brief", job -> 60))
                .command(
                        "0:00",
                        "scontrol create reservation name=m starttime=now+10minutes duration=5 users=root nodes=ALL flags=maint")
                .job("1:00", "1:00", "-t 30")
                .run();
        assertThat(run.job(1).start() - run.origin()).isEqualTo(900);
    }

    @Test
    void aPriorityThatChangesWithTimeIsFreshAtEachPass() {
        SLURM.use(HOOKS.get("factor"))
                .job("0:00", "2:00", "-n4 -t 2")
                .job("0:10", "1:00", "-n4 -t 60")
                .job("0:20", "1:00", "-n4 -t 5")
                .run()
                .assertTimeline("""
                        1  0:00  2:00  *  COMPLETED
                        2  3:00  4:00  *  COMPLETED
                        3  2:00  3:00  *  COMPLETED
                        """, 0);
    }

    @Test
    void aSchedulerThatDecidesEveryStartIsNotOverridden() {
        Run run = SLURM.set("Textbook=no")
                .use(SHORTEST)
                .job("0:00", "10:00", "-n4 -t 10")
                .job("0:10", "1:00", "-n4 -t 60")
                .job("0:20", "1:00", "-n3 -t 5")
                .job("0:30", "1:00", "-n1 -t 9 --dependency=after:3")
                .run();
        assertThat(run.records()).allMatch(job -> job.startedBy() == JobRecord.StartedBy.BACKFILL);
        assertThat(run.job(3).start())
                .isEqualTo(run.job(4).start())
                .isLessThan(run.job(2).start());
    }

    @Test
    void noViewLetsAPluginChangeTheEngine() {
        List<Function<SchedulerContext, NodeMask>> views = List.of(
                SchedulerContext::upNodes,
                SchedulerContext::completingNodes,
                context -> context.queue().get(0).possibleNodes(),
                context -> {
                    context.start(context.queue().get(0), context.upNodes());
                    return context.running().get(0).allocation().nodes();
                });
        for (Function<SchedulerContext, NodeMask> view : views) {
            Scenario scenario = SLURM.job("0:00", "1:00", "-t 1").use(new Alone(context -> () -> {
                if (!context.queue().isEmpty()) {
                    NodeMask mask = view.apply(context);
                    NodeMask before = mask.copy();
                    mask.words()[0] ^= 1;
                    assertThat(mask).isEqualTo(before);
                    mask.remove(0);
                }
                return Times.NEVER;
            }));
            assertThatThrownBy(scenario::run).hasMessageContainingAll("sched/alone", "read-only", "HooksTest.java");
        }
    }

    @Test
    void aPluginThatNeverReturnsIsNamed() {
        Scenario scenario = SLURM.set("PluginTimeout=1")
                .job("0:00", "1:00", "-t 1")
                .use(SHORTEST)
                .use(new Filter("node_filter/stuck", (entry, node) -> {
                    while (!Thread.currentThread().isInterrupted()) {
                        Thread.onSpinWait();
                    }
                    return null;
                }));
        assertThatThrownBy(scenario::run)
                .isInstanceOf(PluginException.class)
                .hasMessageContainingAll(
                        "node_filter/stuck", "has not returned from refusal() after 1 s", "HooksTest.java");
    }

    @Test
    void anOrderThatNothingReadsIsWarnedOf() {
        List<String> warnings = new ArrayList<>();
        SLURM.set("SchedulerType=sched/builtin")
                .use(HOOKS.get("order"))
                .simulation()
                .warnings((place, text) -> warnings.add(text))
                .run();
        assertThat(warnings).anyMatch(text -> text.contains("has no effect, since sched/builtin does not read it"));
    }

    @Test
    void aScoreKeepsItsOrderAsAPriority() {
        double[] rising = {
            Double.NEGATIVE_INFINITY, -1e30, -2, -1e-9, 0, 1e-9, 1, 1.000001, 1e30, Double.POSITIVE_INFINITY
        };
        assertThat(Arrays.stream(rising)
                        .mapToLong(PriorityPolicy::ofScore)
                        .boxed()
                        .toList())
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(priority -> priority >= 1 && priority <= PriorityPolicy.MAX_PRIORITY);
    }
}
