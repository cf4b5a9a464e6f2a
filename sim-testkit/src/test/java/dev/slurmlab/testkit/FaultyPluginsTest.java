package dev.slurmlab.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.BackfillOrder;
import dev.slurmlab.api.plugin.Gauge;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.NodeFilter;
import dev.slurmlab.api.plugin.NodeScore;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.PluginKind;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.PriorityTerm;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.RunTimePredictor;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.SchedulerContext.Outcome;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.plugin.SiteFactor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With its defaults alone, the testkit catches each of these mistakes and shrinks it to a few jobs. */
class FaultyPluginsTest {
    private static final int FEW = 5;

    /** Starvation and shares show only against a stream of jobs. */
    private static final int A_STREAM = 80;

    private record Fault(String mistake, Plugin plugin, String message, int jobs) {
        Fault(String mistake, Plugin plugin, String message) {
            this(mistake, plugin, message, FEW);
        }

        @Override
        public String toString() {
            return mistake;
        }
    }

    private enum Slip {
        NONE,
        KEEPS_SPARE_NODES,
        COUNTS_FREE_AS_SPARE,
        ENDS_TEN_MINUTES_LATE,
        PROMISES_THE_LAST_END,
        PROMISES_NOTHING
    }

    /** EASY by counts of nodes, as it is usually written. */
    private static Plugin easy(Slip slip) {
        return Rogues.scheduler(context -> () -> {
            List<QueueEntry> queue = List.copyOf(context.queue());
            int free = Lab.NODES
                    - context.running().stream()
                            .mapToInt(job -> job.allocation().size())
                            .sum();
            long shadow = Times.NEVER;
            int spare = 0;
            for (QueueEntry entry : queue) {
                int nodes = entry.demand().minNodes();
                boolean inTime =
                        context.now() + entry.timeLimit() - (slip == Slip.ENDS_TEN_MINUTES_LATE ? 600 : 0) <= shadow;
                if ((inTime || nodes <= spare) && context.start(entry, context.upNodes()) == Outcome.STARTED) {
                    free -= nodes;
                    spare -= inTime || slip == Slip.KEEPS_SPARE_NODES ? 0 : nodes;
                } else if (shadow == Times.NEVER && slip != Slip.PROMISES_NOTHING) {
                    spare = free - nodes;
                    shadow = context.now();
                    for (Job job : context.running()) {
                        if (spare < 0 || slip == Slip.PROMISES_THE_LAST_END) {
                            spare += job.allocation().size();
                            shadow = job.expectedEnd();
                        }
                    }
                    spare = slip == Slip.COUNTS_FREE_AS_SPARE ? free : spare;
                }
            }
            return Times.NEVER;
        });
    }

    private static Plugin alone(Function<SchedulerContext, Scheduler> factory) {
        record Alone(String name, boolean decidesEveryStart, Function<SchedulerContext, Scheduler> factory)
                implements Plugin.Schedule {
            @Override
            public Scheduler create(SchedulerContext context) {
                return factory.apply(context);
            }
        }
        return new Alone("sched/rogue", true, factory);
    }

    private static long startAll(SchedulerContext context, Predicate<QueueEntry> chosen) {
        for (QueueEntry entry : List.copyOf(context.queue())) {
            List<QueueEntry> parts = context.components(entry);
            Outcome outcome = Outcome.STARTED;
            while (chosen.test(entry) && outcome == Outcome.STARTED && context.isWaiting(entry)) {
                outcome = context.startTogether(parts, Collections.nCopies(parts.size(), context.upNodes()));
            }
            if (outcome == Outcome.BUSY) {
                break;
            }
        }
        return Times.NEVER;
    }

    private static Plugin changing(Function<PriorityContext, ToLongFunction<QueueEntry>> rule) {
        return Rogues.priority(context -> new PriorityPolicy() {
            @Override
            public long priority(QueueEntry entry) {
                return rule.apply(context).applyAsLong(entry);
            }

            @Override
            public long refresh() {
                return context.now() + 300;
            }
        });
    }

    private static Plugin selector(UnaryOperator<Allocation> twist) {
        record Select(String name, UnaryOperator<Allocation> twist) implements Plugin.Select {
            @Override
            public NodeSelector create(SelectContext context) {
                FirstFit rule = new FirstFit(context.site().cluster(), true);
                return demand -> context.fitter(demand, (asked, candidates, free) -> {
                    Allocation placed = rule.place(asked, candidates, free);
                    return placed == null ? null : twist.apply(placed);
                });
            }
        }
        return new Select("select/rogue", twist);
    }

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

    private record Factor(String name, SiteFactor made) implements Plugin.Factor {
        @Override
        public SiteFactor create(PluginContext context) {
            return made;
        }
    }

    private record Listen(String name, Gauge made) implements Plugin.Listen {
        @Override
        public Gauge create(PluginContext context) {
            return made;
        }
    }

    static Stream<Fault> schedulers() {
        return Stream.concat(
                Stream.of(Slip.values())
                        .skip(1)
                        .map(slip -> new Fault("an EASY that " + slip, easy(slip), "TOP_JOB_IS_NOT_DELAYED")),
                Stream.of(
                        new Fault(
                                "it edits the nodes that are up",
                                Rogues.scheduler(context -> () -> {
                                    context.upNodes().remove(0);
                                    return Times.NEVER;
                                }),
                                "read-only"),
                        new Fault(
                                "it sorts the queue in place",
                                Rogues.scheduler(context -> () -> {
                                    context.queue().sort(Comparator.comparingLong(QueueEntry::timeLimit));
                                    return Times.NEVER;
                                }),
                                "UnsupportedOperationException"),
                        new Fault(
                                "it forgets jobs of several CPUs",
                                alone(context -> () -> startAll(
                                        context, entry -> entry.demand().cpus() == 1)),
                                "have ended"),
                        new Fault(
                                "it sleeps until the hour, unless it may have to preempt",
                                alone(context -> new Scheduler() {
                                    @Override
                                    public long cycle() {
                                        return startAll(context, entry -> true);
                                    }

                                    @Override
                                    public long changed(long now) {
                                        return context.site().preempts() ? now : now + Math.floorMod(-now, 3600);
                                    }
                                }),
                                "IDLE_MACHINE_IS_USED")));
    }

    static Stream<Fault> priorities() {
        return Stream.of(
                new Fault(
                        "the newest goes first",
                        Rogues.priority(context -> entry -> entry.job().id()),
                        "OLDER_JOB_FIRST"),
                new Fault(
                        "age overflows an int",
                        changing(context -> entry ->
                                (int) (10_000 * (context.now() - entry.job().submitTime()))),
                        "OLDER_JOB_FIRST"),
                new Fault(
                        "long jobs starve",
                        Rogues.priority(context -> entry -> PriorityPolicy.ofScore((double) -entry.timeLimit())),
                        "AGEING_ENDS_STARVATION",
                        A_STREAM),
                new Fault(
                        "narrow jobs starve",
                        Rogues.priority(context -> entry -> entry.demand().minNodes()),
                        "AGEING_ENDS_STARVATION",
                        A_STREAM),
                new Fault(
                        "a name counts",
                        Rogues.priority(
                                context -> entry -> entry.job().request().user().length()),
                        "NAMES_DO_NOT_MATTER"),
                new Fault(
                        "usage has the wrong sign",
                        Rogues.priority(context -> new PriorityPolicy() {
                            private final Map<String, Long> runs = new HashMap<>();

                            @Override
                            public long priority(QueueEntry entry) {
                                return 1
                                        + runs.getOrDefault(
                                                entry.job().request().user(), 0L);
                            }

                            @Override
                            public void ended(Job job) {
                                runs.merge(job.request().user(), 1L, Long::sum);
                            }
                        }),
                        "HEAVIER_USER_NEVER_FIRST"),
                new Fault(
                        "its terms are not its priority",
                        Rogues.priority(context -> new PriorityPolicy() {
                            @Override
                            public long priority(QueueEntry entry) {
                                return 100;
                            }

                            @Override
                            public List<PriorityTerm> terms(QueueEntry entry) {
                                return List.of(new PriorityTerm("age", 10, 1));
                            }
                        }),
                        "with the terms"));
    }

    static Stream<Fault> others() {
        long[] calls = {0};
        return Stream.of(
                new Fault(
                        "a selector takes too many CPUs",
                        selector(placed -> placed.onSameNodes().cpus(0, 1000).build()),
                        "impossible allocation"),
                new Fault("a selector's quick test denies all", Rogues.pessimist(), "mayFitNow"),
                new Fault(
                        "jobs preempt each other",
                        Rogues.preempt(new PreemptPolicy() {
                            @Override
                            public boolean mayPreempt(QueueEntry preemptor, QueueEntry victim) {
                                return preemptor.job().id() != victim.job().id();
                            }

                            @Override
                            public PreemptMode mode(QueueEntry victim) {
                                return PreemptMode.CANCEL;
                            }
                        }),
                        "and the reverse"),
                new Fault(
                        "a submit filter changes the user",
                        Rogues.filter(
                                request -> request.toBuilder().user("root").build()),
                        "user"),
                new Fault(
                        "a node filter forgets idle nodes",
                        new Filter(
                                "node_filter/rogue",
                                (entry, node) -> node.jobs().get(0).id() < 0 ? "never" : null),
                        "IndexOutOfBounds"),
                new Fault(
                        "a node filter edits an allocation",
                        new Filter("node_filter/rogue", (entry, node) -> {
                            node.jobs().forEach(job -> job.allocation().nodes().clear());
                            return null;
                        }),
                        "read-only"),
                new Fault(
                        "a score divides 0 by 0",
                        new Score(
                                "node_score/rogue",
                                (entry, node) -> node.jobs().size() / (double) (node.lastEnd() - node.start())),
                        "returned NaN"),
                new Fault(
                        "a correction does not grow",
                        new Predict("predictor/rogue", new RunTimePredictor() {
                            @Override
                            public long predict(Job job) {
                                return 30;
                            }

                            @Override
                            public long correct(Job job, long seconds) {
                                return 30;
                            }
                        }),
                        "must return a longer total"),
                new Fault(
                        "an order reads a waiting job's allocation",
                        new Order(
                                "backfill_order/rogue",
                                entry -> entry.job().allocation().size()),
                        "is pending"),
                new Fault(
                        "a site factor keeps state between runs",
                        new Factor("site_factor/rogue", entry -> ++calls[0]),
                        "a second run differs"),
                new Fault(
                        "a column has no proper name",
                        new Listen("listener/rogue", new Gauge() {
                            @Override
                            public Map<String, Double> columns(Job job) {
                                return Map.of("my column", 1.0);
                            }
                        }),
                        "a name of letters"));
    }

    @ParameterizedTest
    @MethodSource({"schedulers", "priorities", "others"})
    void isCaughtAndShrunk(Fault fault) {
        Throwable failure = catchThrowable(() -> examine(fault.plugin()));
        assertThat(failure).isInstanceOf(AssertionError.class).hasMessageContaining(fault.message());
        assertThat(failure.getMessage().lines().filter(line -> line.contains("submit_batch_job")))
                .hasSizeBetween(1, fault.jobs());
    }

    @Test
    void theEasyWithoutASlipPasses() {
        assertThat(fairness(easy(Slip.NONE))
                        .check(FairnessProperty.TOP_JOB_IS_NOT_DELAYED)
                        .outcome())
                .isEqualTo(Verdict.Outcome.HOLDS);
    }

    @Test
    void aContractChecksWhatAPluginPromises() {
        record Boastful(String name, Set<String> promises) implements Plugin.Priority {
            @Override
            public PriorityPolicy create(PriorityContext context) {
                return entry -> 1;
            }
        }
        assertThat(catchThrowable(
                        contract(new Boastful("priority/fifo", Set.of("shares_are_delivered")))::keepsItsPromises))
                .hasMessageContaining("SHARES_ARE_DELIVERED FAILS");
        assertThat(catchThrowable(contract(new Boastful("priority/fifo", Set.of("world_peace")))::keepsItsPromises))
                .hasMessageContaining("'world_peace', which is no property");
    }

    private static Fairness fairness(Plugin plugin) {
        return Fairness.of(Scenario.of("NodeName=n1\nPartitionName=p Nodes=ALL").use(plugin));
    }

    private static void examine(Plugin plugin) throws Throwable {
        PluginContract<?> contract = contract(plugin);
        List<Method> tests = Stream.of(contract.getClass().getMethods())
                .filter(method -> method.isAnnotationPresent(Test.class))
                .sorted(Comparator.comparing((Method method) -> method.getDeclaringClass() == PluginContract.class)
                        .thenComparing(Method::getName))
                .toList();
        for (Method test : tests) {
            try {
                test.invoke(contract);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
        fairness(plugin).assertAll();
    }

    private static PluginContract<?> contract(Plugin tested) {
        return switch (PluginKind.of(tested)) {
            case SELECT ->
                new SelectorContract() {
                    @Override
                    protected Plugin.Select plugin() {
                        return (Plugin.Select) tested;
                    }
                };
            case SCHEDULE ->
                new SchedulerContract() {
                    @Override
                    protected Plugin.Schedule plugin() {
                        return (Plugin.Schedule) tested;
                    }
                };
            case PRIORITY ->
                new PriorityContract() {
                    @Override
                    protected Plugin.Priority plugin() {
                        return (Plugin.Priority) tested;
                    }
                };
            case PREEMPT ->
                new PreemptContract() {
                    @Override
                    protected Plugin.Preempt plugin() {
                        return (Plugin.Preempt) tested;
                    }
                };
            case JOB_SUBMIT ->
                new SubmitFilterContract() {
                    @Override
                    protected Plugin.JobSubmit plugin() {
                        return (Plugin.JobSubmit) tested;
                    }
                };
            default ->
                new HookContract() {
                    @Override
                    protected Plugin plugin() {
                        return tested;
                    }
                };
        };
    }
}
