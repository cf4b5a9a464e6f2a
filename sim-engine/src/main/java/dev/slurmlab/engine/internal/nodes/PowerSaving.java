package dev.slurmlab.engine.internal.nodes;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.terms.PartitionPolicy;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Powers idle nodes down, and boots them for the jobs that get them. */
public final class PowerSaving {
    private static final long ALWAYS_ON = -1;

    /** How often a node that its state keeps on is looked at again. */
    private static final long RECHECK = 60;

    public final NodeMask poweredDown;

    private final Timers timers;
    private final Clock clock;
    private final NodeStates states;
    private final NodeLoad load;
    private final long[] idleLimit;
    private final long[] suspendTimeout;
    private final long[] resumeTimeout;
    private final long[] idleSince;
    private final long[] readyAt;
    private final long bootTime;
    private final boolean bootTimeIsGiven;
    private final boolean enabled;
    private final PowerRate resumes;
    private final PowerRate suspends;
    private final Settings exemptStates;

    /** The nodes that have run a job of a partition with PowerDownOnIdle. */
    private final NodeMask spent;

    private final Cluster cluster;
    private final @Nullable RunListener metering;
    private final long[] offSince;

    public PowerSaving(
            Site site,
            List<PartitionPolicy> partitions,
            Clock clock,
            NodeStates states,
            NodeLoad load,
            Warnings warnings,
            Timers timers,
            RunListener listener) {
        this.timers = timers;
        this.clock = clock;
        this.states = states;
        this.load = load;
        cluster = site.cluster();
        Settings settings = site.settings();
        resumes = new PowerRate(settings.count("ResumeRate", 300));
        suspends = new PowerRate(settings.count("SuspendRate", 60));
        exemptStates = settings.options("SuspendExcStates");
        exemptStates.all().stream()
                .filter(state -> !state.key().matches("(?i)DOWN|DRAIN|CLOUD"))
                .forEach(state -> warnings.warn(
                        state.location(),
                        "SuspendExcStates=" + state.key() + " is not modelled: such nodes power down like any other"));
        spent = new NodeMask(cluster.size());
        metering = settings.has("WattsIdle") ? listener : null;
        offSince = new long[cluster.size()];
        Arrays.fill(offSince, clock.now());
        poweredDown = new NodeMask(cluster.size());
        idleSince = new long[cluster.size()];
        readyAt = new long[cluster.size()];
        idleLimit = perNode(site, partitions, "SuspendTime", ALWAYS_ON);
        suspendTimeout = perNode(site, partitions, "SuspendTimeout", 30);
        resumeTimeout = perNode(site, partitions, "ResumeTimeout", SlurmDefaults.RESUME_TIMEOUT);
        exempt(site, partitions);
        for (int node = 0; node < cluster.size(); node++) {
            poweredDown.set(node, cluster.node(node).state() == Node.State.CLOUD);
        }
        enabled = !poweredDown.isEmpty() || Arrays.stream(idleLimit).anyMatch(limit -> limit != ALWAYS_ON);
        bootTime = settings.count("NodeBootTime", settings.count("ResumeTimeout", SlurmDefaults.RESUME_TIMEOUT) / 2);
        bootTimeIsGiven = settings.has("NodeBootTime");
        if (enabled && !bootTimeIsGiven) {
            warnings.warn(
                    Location.NONE,
                    "NodeBootTime is not set in sim.conf, so nodes take half of ResumeTimeout to boot: " + bootTime
                            + " s");
        } else if (enabled
                && IntStream.range(0, cluster.size()).anyMatch(node -> maySleep(node) && bootsTooSlowly(node))) {
            warnings.warn(
                    Location.NONE,
                    "NodeBootTime is longer than ResumeTimeout, so nodes that have to boot go DOWN instead");
        }
        released(NodeMask.all(cluster.size()));
    }

    /** A node takes the largest value among its partitions, and otherwise the global one. */
    private static long[] perNode(Site site, List<PartitionPolicy> partitions, String key, long unset) {
        long[] values = new long[site.cluster().size()];
        Arrays.fill(values, Long.MIN_VALUE);
        for (PartitionPolicy policy : partitions) {
            if (policy.partition.options().has(key)) {
                long own = seconds(policy.partition.options(), key, unset);
                for (int node : policy.nodes.toArray()) {
                    values[node] =
                            own == ALWAYS_ON || values[node] == ALWAYS_ON ? ALWAYS_ON : Math.max(values[node], own);
                }
            }
        }
        long global = seconds(site.settings(), key, unset);
        return Arrays.stream(values)
                .map(value -> value == Long.MIN_VALUE ? global : value)
                .toArray();
    }

    private static long seconds(Settings settings, String key, long unset) {
        long value = settings.text(key, "").equalsIgnoreCase("NONE")
                ? ALWAYS_ON
                : settings.number(key, unset, -1, Integer.MAX_VALUE);
        return value == Integer.MAX_VALUE ? ALWAYS_ON : value;
    }

    private void exempt(Site site, List<PartitionPolicy> partitions) {
        Settings names = site.settings().options("SuspendExcParts");
        partitions.stream()
                .filter(policy -> names.has(policy.partition.name()))
                .flatMapToInt(policy -> Arrays.stream(policy.nodes.toArray()))
                .forEach(node -> idleLimit[node] = ALWAYS_ON);
        site.settings().get("SuspendExcNodes").ifPresent(setting -> {
            // In "n[1-9]:4", four of the nine stay on.
            Matcher group = Pattern.compile("([^:]+)(?::(\\d{1,9}),?)?").matcher(setting.value());
            while (group.find()) {
                List<String> nodes = setting.parse(whole -> HostList.expand(group.group(1)));
                nodes.stream()
                        .limit(group.group(2) == null ? nodes.size() : Integer.parseInt(group.group(2)))
                        .mapToInt(site.cluster()::indexOf)
                        .filter(node -> node >= 0)
                        .forEach(node -> idleLimit[node] = ALWAYS_ON);
            }
        });
    }

    private boolean maySleep(int node) {
        return poweredDown.contains(node) || idleLimit[node] != ALWAYS_ON;
    }

    private boolean bootsTooSlowly(int node) {
        return bootTimeIsGiven && resumeTimeout[node] != ALWAYS_ON && bootTime > resumeTimeout[node];
    }

    /**
     * Boots any of a job's nodes that are off, and returns when all are ready.
     *
     * @param onFailure is told of each node that misses ResumeTimeout, once that node is down
     */
    public long boot(NodeMask nodes, Partition partition, Consumer<NodeMask> onFailure) {
        long ready = clock.now();
        if (enabled && partition.options().bool("PowerDownOnIdle", false)) {
            spent.or(nodes);
        }
        for (int node = enabled ? nodes.next(0) : -1; node >= 0; node = nodes.next(node + 1)) {
            idleSince[node] = Times.NEVER;
            if (poweredDown.contains(node)) {
                poweredDown.remove(node);
                long turn = resumes.take(clock.now());
                reportOff(node, turn);
                readyAt[node] = turn + bootTime;
                if (bootsTooSlowly(node)) {
                    int slow = node;
                    timers.at(turn + resumeTimeout[node], () -> giveUp(slow, onFailure));
                }
            }
            ready = Math.max(ready, readyAt[node]);
        }
        return ready;
    }

    private void giveUp(int node, Consumer<NodeMask> onFailure) {
        poweredDown.add(node);
        readyAt[node] = 0;
        offSince[node] = clock.now();
        states.set(node, Node.State.DOWN, "ResumeTimeout reached");
        onFailure.accept(NodeMask.of(poweredDown.size(), node));
    }

    public boolean isBooting(int node) {
        return readyAt[node] > clock.now();
    }

    /** Starts the idle clocks of the nodes that a job has left. */
    public void released(NodeMask nodes) {
        long since = clock.now();
        for (int node = enabled ? nodes.next(0) : -1; node >= 0; node = nodes.next(node + 1)) {
            if (load.jobs(node) == 0 && idleLimit[node] != ALWAYS_ON) {
                int idle = node;
                idleSince[node] = since;
                timers.inBackground(since + (spent.contains(node) ? 0 : idleLimit[node]), () -> powerDown(idle, since));
            }
        }
    }

    private void powerDown(int node, long since) {
        if (idleSince[node] != since || poweredDown.contains(node)) {
            return;
        }
        long now = clock.now();
        long turn = isExempt(node) ? now + RECHECK : suspends.next(now);
        if (turn > now) {
            timers.inBackground(turn, () -> powerDown(node, since));
            return;
        }
        suspends.take(now);
        spent.remove(node);
        poweredDown.add(node);
        offSince[node] = now + Math.max(0, suspendTimeout[node]);
        states.setPoweringDown(node, true);
        timers.inBackground(now + suspendTimeout[node], () -> states.setPoweringDown(node, false));
    }

    private boolean isExempt(int node) {
        NodeStates.Outage outage = states.outage(node);
        return (outage != null && exemptStates.has(outage.state().name()))
                || (cluster.node(node).state() == Node.State.CLOUD && exemptStates.has("CLOUD"));
    }

    private void reportOff(int node, long until) {
        if (metering != null && until > offSince[node]) {
            metering.poweredDown(cluster.node(node).name(), new TimeSpan(offSince[node], until));
        }
    }

    /** The simulation is over. */
    public void reportOff(long end) {
        for (int node = poweredDown.next(0); node >= 0; node = poweredDown.next(node + 1)) {
            reportOff(node, end);
        }
    }
}
