package dev.slurmlab.testkit;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Limits;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.Simulation;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Where fairness is tried: a site's policy and account tree, on a small machine with nothing else in the way. */
final class Lab {
    static final int NODES = 4;

    private static final int CPUS_PER_NODE = 4;
    private static final Pattern LEFT_OUT = Pattern.compile(
            "(?i)(Preempt|JobSubmit|Topology|Suspend|Resume|DefMem|MaxMem|DefCpu|SelectTypeParameters|MaxJobCount"
                    + "|OverTimeLimit|CompleteWait|TimeStop|WarmStart|FirstJobId).*");
    private static final Settings FIXED = Settings.of(
            "TimeStart=1740960000",
            "SecondsBeforeFirstJob=0",
            "LaunchLatency=0",
            "CompletionLatency=0",
            "AccountingStorageEnforce=limits",
            "PriorityUsageResetPeriod=NONE");
    private static final List<Association> SMALL_TREE = List.of(
            Association.ofAccount(Association.ROOT, "").build(),
            Association.ofAccount("physics", Association.ROOT).shares(3).build(),
            Association.ofAccount("biology", Association.ROOT).build(),
            Association.ofUser("alice", "physics").build(),
            Association.ofUser("bob", "physics").build(),
            Association.ofUser("carol", "biology").shares(2).build(),
            Association.ofUser("dave", "biology").build());

    /** A case does not meet a property's conditions. */
    static final class Unmet extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unmet(String message) {
            super(message, null, false, false);
        }
    }

    /** A property does not hold. */
    static final class Unfair extends AssertionError {
        private static final long serialVersionUID = 1;

        private final transient Scenario scenario;

        Unfair(String message, Scenario scenario) {
            super(message);
            this.scenario = scenario;
        }

        Scenario scenario() {
            return scenario;
        }
    }

    /** The tree of a case, and its picked users, whose names differ. */
    record Cast(AccountTree tree, List<Association> users) {
        Association user(int pick) {
            return users.get(pick % users.size());
        }

        /** The position of the user picked first. */
        int first() {
            return tree.find(users.get(0));
        }
    }

    private final Scenario base;
    private final Site site;
    private final AccountTree accounts;
    private final Set<FairnessProperty> promised = EnumSet.noneOf(FairnessProperty.class);
    private final List<String> plugins;

    Lab(Scenario base) {
        this.base = base;
        Site given = base.site();
        List<Setting> kept = given.settings().all().stream()
                .filter(setting -> !LEFT_OUT.matcher(setting.key()).matches())
                .toList();
        site = Site.builder(machine())
                .settings(Texts.overlay(Settings.of(kept), FIXED))
                .build();
        List<Association> own = given.accounts().associations();
        boolean hasUsers =
                own.stream().anyMatch(user -> user.isUser() && !user.user().equals("root"));
        accounts =
                new AccountTree(hasUsers ? own.stream().map(Lab::withoutLimits).toList() : SMALL_TREE);
        try (Simulation simulation = scenario(accounts, List.of()).simulation().build()) {
            plugins = simulation.pluginNames();
            simulation.promises().forEach(name -> promised.add(property(name)));
        }
    }

    private static FairnessProperty property(String promise) {
        List<FairnessProperty> all = List.of(FairnessProperty.values());
        return all.stream()
                .filter(property -> property.key().equals(promise))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "a plugin promises '" + promise + "', which is no property",
                        all.stream()
                                .map(FairnessProperty::key)
                                .collect(Collectors.joining(", ", "use some of: ", ""))));
    }

    Set<FairnessProperty> promised() {
        return promised;
    }

    /** Whether the priority is Slurm's, so that its weights say what to expect of it. Any other is judged by what it does. */
    boolean isMultifactor() {
        return plugins.contains("priority/multifactor");
    }

    boolean usesConsSelector() {
        return plugins.contains("select/cons_tres") || plugins.contains("select/cons_res");
    }

    double weight(String key) {
        return (double) settings().number(key, 0, 0, PriorityPolicy.MAX_PRIORITY);
    }

    static void assume(boolean condition, String unmet) {
        if (!condition) {
            throw new Unmet(unmet);
        }
    }

    static void demand(boolean condition, Scenario scenario, String problem, Object... arguments) {
        if (!condition) {
            throw new Unfair(String.format(Locale.ROOT, problem, arguments), scenario);
        }
    }

    /** A job on whole nodes that runs for exactly its limit. */
    static Submission job(long label, long second, long minutes, int nodes, Association user) {
        JobRequest request = JobRequest.builder(user.user())
                .account(user.account())
                .minNodes(nodes)
                .maxNodes(nodes)
                .tasks(nodes * CPUS_PER_NODE)
                .timeLimit(minutes * 60)
                .build();
        return Submission.builder(second, request, minutes * 60).label(label).build();
    }

    AccountTree accounts() {
        return accounts;
    }

    Settings settings() {
        return site.settings();
    }

    boolean hasFlag(String flag) {
        return settings().options("PriorityFlags").has(flag);
    }

    /** PriorityCalcPeriod in minutes. */
    long period() {
        return Math.max(
                1,
                Durations.roundUpToMinute(settings().duration("PriorityCalcPeriod", SlurmDefaults.PRIORITY_CALC_PERIOD))
                        / 60);
    }

    Cast cast(Probe probe) {
        int[] users = accounts.users().toArray();
        Map<Integer, Double> usage = new LinkedHashMap<>();
        Set<String> names = new HashSet<>();
        for (Probe.Pick pick : probe.picks()) {
            int user = users[pick.user() % users.length];
            if (names.add(accounts.get(user).user())) {
                usage.put(user, pick.hours() * 3600.0);
            }
        }
        AccountTree used = accounts.edit((at, user) ->
                user.initialUsage(usage.getOrDefault(at, accounts.get(at).initialUsage())));
        return new Cast(
                probe.wholeTree() ? used : used.above(usage.keySet()),
                usage.keySet().stream().map(used::get).toList());
    }

    Scenario scenario(AccountTree tree, List<Submission> jobs) {
        return base.on(site.toBuilder().accounts(tree.accounts()).build()).with(jobs);
    }

    /** A scenario in which nothing runs for ten periods. */
    Scenario idle(AccountTree tree) {
        return scenario(
                tree,
                List.of(job(
                        1,
                        600 * period(),
                        1,
                        1,
                        tree.get(tree.users().findFirst().orElseThrow()))));
    }

    /** The shares at time 0. */
    List<Share> shares(AccountTree tree) {
        return look(idle(tree), 0, ClusterState::shares);
    }

    /** Runs a scenario up to some second, and reads its state. */
    static <T> T look(Scenario scenario, long second, Function<ClusterState, T> reader) {
        try (Simulation simulation = scenario.simulation().build()) {
            simulation.runUntil(simulation.origin() + second);
            return reader.apply(simulation.state());
        }
    }

    /** The machine has one partition, so an association for a partition becomes a user of its own. */
    private static Association withoutLimits(Association association) {
        return association.toBuilder()
                .user(association.user() + (association.partition().isEmpty() ? "" : "." + association.partition()))
                .partition("")
                .limits(Limits.NONE)
                .qos(List.of())
                .defaultQos("")
                .initialUsage(association.isUser() ? association.initialUsage() : 0)
                .build();
    }

    private static Cluster machine() {
        List<Node> nodes = IntStream.rangeClosed(1, NODES)
                .mapToObj(number -> Node.builder("n" + number)
                        .cpus(CPUS_PER_NODE)
                        .coresPerSocket(CPUS_PER_NODE)
                        .memory(8000)
                        .build())
                .toList();
        Partition batch = Partition.builder("batch")
                .nodes(nodes.stream().map(Node::name).toList())
                .isDefault(true)
                .build();
        return new Cluster(nodes, List.of(batch), List.of());
    }
}
