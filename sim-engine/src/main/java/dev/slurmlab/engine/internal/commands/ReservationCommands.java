package dev.slurmlab.engine.internal.commands;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.admission.NodeRequests;
import dev.slurmlab.engine.internal.nodes.NodeStates;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.nodes.Partitions;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import dev.slurmlab.engine.internal.terms.Refused;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** scontrol's commands on reservations. What Slurm would refuse is an {@link InputException}. */
public final class ReservationCommands {
    private static final Settings KEYS = Settings.of(
            "StartTime",
            "EndTime",
            "Duration",
            "Nodes",
            "NodeCnt",
            "CoreCnt",
            "Features",
            "PartitionName",
            "Users",
            "Groups",
            "Accounts",
            "QOS",
            "Flags",
            "Licenses",
            "ReservationName",
            "Comment",
            "TRES",
            "State");
    private static final Settings FLAGS = Settings.of(
            "MAINT",
            "MAINTENANCE",
            "IGNORE_JOBS",
            "OVERLAP",
            "FLEX",
            "MAGNETIC",
            "TIME_FLOAT",
            "HOURLY",
            "DAILY",
            "WEEKDAY",
            "WEEKEND",
            "WEEKLY",
            "LICENSE_ONLY",
            "ANY_NODES",
            "NO_HOLD_JOBS_AFTER_END",
            "SPEC_NODES",
            "ALL_NODES",
            "PART_NODES",
            "STATIC",
            "STATIC_ALLOC");

    private final Site site;
    private final Changes changes;
    private final Partitions partitions;
    private final NodeTable nodeTable;
    private final NodeStates nodeStates;
    private final Reservations reservations;
    private final NodeRequests nodeRequests;
    private final Unmodelled unmodelled;
    private final Cluster cluster;
    private final Clock clock;
    private int unnamed;
    private long created;

    public ReservationCommands(
            Site site,
            Clock clock,
            Changes changes,
            Partitions partitions,
            NodeTable nodeTable,
            NodeStates nodeStates,
            Reservations reservations,
            NodeRequests nodeRequests,
            Unmodelled unmodelled) {
        this.site = site;
        this.changes = changes;
        this.partitions = partitions;
        this.nodeTable = nodeTable;
        this.nodeStates = nodeStates;
        this.reservations = reservations;
        this.nodeRequests = nodeRequests;
        this.unmodelled = unmodelled;
        cluster = site.cluster();
        this.clock = clock;
    }

    /** Creates a reservation; one that {@code reallyExisted} is not refused for overlapping simulated jobs. */
    void create(AdminCommand command, boolean reallyExisted) {
        String name = command.targets().isEmpty()
                ? command.options().text("ReservationName", "reservation_" + ++unnamed)
                : command.targets().get(0);
        if (reservations.find(name).isPresent()) {
            throw new InputException("Duplicate reservation name", "give it another name");
        }
        AdvanceReservation reservation = new AdvanceReservation(name, created++, cluster.size());
        reservation.duration = -1;
        reservation.start = clock.now();
        apply(reservation, command.options());
        if (!reallyExisted) {
            requireFree(reservation);
        }
        reservations.put(reservation);
    }

    void update(AdminCommand command) {
        AdvanceReservation reservation = named(command);
        // A trial run first, so that a refused update changes nothing.
        AdvanceReservation trial = new AdvanceReservation(reservation.name, reservation.serial, cluster.size());
        trial.options = reservation.options;
        trial.start = reservation.start;
        trial.duration = reservation.duration;
        trial.nodes = reservation.nodes;
        trial.cpus = reservation.cpus;
        apply(trial, command.options());
        if (reservation.end(clock.now()) <= clock.now()) {
            reservations.report(reservation, clock.now());
        }
        reservations.revise();
        apply(reservation, command.options());
        reservations.put(reservation);
    }

    void delete(AdminCommand command) {
        AdvanceReservation reservation = named(command);
        if (nodeTable.running().stream()
                .anyMatch(job -> reservation.equals(job.entry().reservation()))) {
            throw new InputException("Requested reservation is in use", "end its jobs first");
        }
        reservations.revise();
        reservations.remove(reservation);
        changes.wantPass(StateChange.RESERVATIONS, null);
    }

    private AdvanceReservation named(AdminCommand command) {
        return command.targets().stream()
                .findFirst()
                .flatMap(reservations::find)
                .orElseThrow(() -> new InputException("Requested reservation is invalid", "name one that exists"));
    }

    private void apply(AdvanceReservation reservation, Settings given) {
        for (Setting setting : given.all()) {
            reservation.options = setting.key().matches("(?i)Flags[-+]?")
                    ? reservation.options.with("Flags", flagsAfter(reservation.options, setting))
                    : reservation.options.with(setting);
            unmodelled.warnUnless(
                    KEYS.has(setting.key().replaceFirst("(?i)(?<=^Flags)[-+]$", "")),
                    setting,
                    "is not modelled on a reservation");
        }
        Settings flags = reservation.options.options("Flags");
        given.options("Flags")
                .all()
                .forEach(flag -> unmodelled.warnUnless(
                        FLAGS.has(flag.key().replaceFirst("^[-+]", "")), flag, "is not modelled on a reservation"));
        reservation.flags = flags;
        if (site.release().has(Release.Behaviour.ONE_RECURRENCE)
                && reservation.recurrences() > (flags.has("TIME_FLOAT") ? 0 : 1)) {
            throw new InputException(
                    "a reservation recurs in one way only, and not with TIME_FLOAT",
                    "keep one of HOURLY, DAILY, WEEKDAY, WEEKEND and WEEKLY; Flags=-DAILY,+WEEKLY switches");
        }
        reservation.floats = flags.has("TIME_FLOAT");
        reservation.flexible = flags.has("FLEX");
        reservation.maintenance = flags.has("MAINT") || flags.has("MAINTENANCE");
        given.get("Licenses").ifPresent(list -> reservation.licenses = list.parse(JobRequest::parseLicenses));
        setTimes(reservation, given);
        given.get("TRES")
                .ifPresent(tres -> unmodelled.warnUnless(
                        given.has("Nodes") || given.has("NodeCnt") || given.has("Licenses"),
                        tres,
                        "reserves nothing; give Nodes, NodeCnt or Licenses"));
        if (given.has("Nodes") || given.has("NodeCnt") || given.has("CoreCnt")) {
            reservation.nodes = chooseNodes(reservation, given);
            reservation.cpus = given.get("CoreCnt")
                    .map(cores -> takeCores(reservation.nodes, cores, given))
                    .orElse(Collections.emptySortedMap());
        } else if (reservation.allNodes().isEmpty() && given.has("PartitionName") && !given.has("Licenses")) {
            reservation.nodes = pool(reservation.options);
        }
    }

    /** As Slurm's {@code update_resv}: flags are taken away and then added, never replaced. A sign holds until the next. */
    private String flagsAfter(Settings options, Setting change) {
        Set<String> flags = new LinkedHashSet<>();
        options.options("Flags").all().forEach(flag -> flags.add(flag.key()));
        List<String> added = new ArrayList<>();
        boolean removes = change.key().endsWith("-");
        for (String item : change.asList()) {
            removes = item.startsWith("-") || (removes && !item.startsWith("+"));
            String flag = item.replaceFirst("^[-+]", "").toUpperCase(Locale.ROOT);
            if (removes) {
                flags.remove(flag);
            } else {
                added.add(flag);
            }
        }
        Release release = site.release();
        if (release.has(Release.Behaviour.ONE_RECURRENCE)
                && !release.has(Release.Behaviour.RECURRENCE_MAY_BE_RESTATED)
                && added.stream().filter(AdvanceReservation.RECURRENCES::has).anyMatch(flags::contains)) {
            throw new InputException("the reservation already recurs", "leave the flag out");
        }
        flags.addAll(added);
        return String.join(",", flags);
    }

    private void setTimes(AdvanceReservation reservation, Settings given) {
        long now = clock.now();
        given.get("StartTime").ifPresent(start -> reservation.start = time(start) - (reservation.floats ? now : 0));
        given.get("EndTime").ifPresent(end -> reservation.duration = time(end) - reservation.start(now));
        given.get("Duration")
                .ifPresent(length -> reservation.duration =
                        Math.min(Durations.YEAR, Durations.roundUpToMinute(length.asDuration())));
        if (reservation.start(now) < 0) {
            throw new InputException("Invalid time specified", "give a StartTime from 1970 on");
        }
        if (reservation.duration <= 0) {
            throw new InputException("Invalid time specified", "give a Duration, or an EndTime after the StartTime");
        }
    }

    private long time(Setting setting) {
        return setting.parse(text -> Times.parseFuture(text, clock.now(), site.zone()));
    }

    private NodeMask chooseNodes(AdvanceReservation reservation, Settings given) {
        String list = given.text("Nodes", "");
        if (!list.isEmpty() && !list.equalsIgnoreCase("ALL")) {

            return cluster.mask(HostList.expand(list));
        }
        if (!list.isEmpty()) {
            return given.has("PartitionName") ? pool(given) : NodeMask.all(cluster.size());
        }
        NodeMask free = pool(reservation.options);
        free.and(nodeStates.up);
        free.andNot(reservedByOthers(reservation));
        if (!ignoresJobs(reservation)) {
            free.andNot(busyAt(reservation.start(clock.now())));
        }
        NodeMask busyNow = busyAt(clock.now());
        int[] order = Arrays.stream(free.toArray())
                .boxed()
                .sorted(Comparator.comparing(busyNow::contains))
                .mapToInt(node -> node)
                .toArray();

        long wanted = given.count(given.has("NodeCnt") ? "NodeCnt" : "CoreCnt", 0);
        NodeMask chosen = new NodeMask(cluster.size());
        for (int i = 0; i < order.length && wanted > 0; i++) {
            chosen.add(order[i]);
            wanted -= given.has("NodeCnt") ? 1 : cluster.node(order[i]).cores();
        }
        if (wanted > 0) {
            throw busy();
        }
        return chosen;
    }

    /**
     * Moves out of {@code nodes} those of which CoreCnt takes only a part. It gives a count for each node, or a total that is
     * spread evenly over named or counted nodes, and otherwise fills one after another.
     */
    private SortedMap<Integer, Integer> takeCores(NodeMask nodes, Setting setting, Settings given) {
        int[] indices = nodes.toArray();
        long[] counts = setting.asList().stream()
                .mapToLong(count -> new Setting(setting.key(), count, setting.location()).asLong(0, Integer.MAX_VALUE))
                .toArray();
        if (counts.length != 1 && counts.length != indices.length) {
            throw setting.invalid("does not match the nodes", "give a total, or a count for each node");
        }
        long left = Arrays.stream(counts).sum();
        SortedMap<Integer, Integer> cpus = new TreeMap<>();
        if (left
                >= Arrays.stream(indices)
                        .mapToLong(node -> cluster.node(node).usableCpus()
                                / cluster.node(node).cpusPerCore())
                        .sum()) {
            return cpus;
        }
        boolean spread = given.has("Nodes") || given.has("NodeCnt");
        for (int i = 0; i < indices.length; i++) {
            Node node = cluster.node(indices[i]);
            long cores = Math.min(
                    node.cores(),
                    counts.length > 1 ? counts[i] : spread ? (left - 1) / (indices.length - i) + 1 : left);
            left -= cores;
            if (cores * node.cpusPerCore() < node.usableCpus()) {
                nodes.remove(indices[i]);
                cpus.put(indices[i], (int) cores * node.cpusPerCore());
            }
        }
        return cpus;
    }

    /** The nodes of the named or default partition that have the features asked for. */
    private NodeMask pool(Settings options) {
        try {
            NodeMask nodes =
                    partitions.named(options.text("PartitionName", "")).nodes.copy();
            nodes.and(nodeRequests.constraint(options.text("Features", "")).nodes());
            return nodes;
        } catch (Refused e) {
            throw new InputException(e.message, "check the reservation's PartitionName and Features");
        }
    }

    private void requireFree(AdvanceReservation reservation) {
        if (!reservation.maintenance
                && !reservation.flags.has("OVERLAP")
                && reservedByOthers(reservation).intersects(reservation.allNodes())) {
            throw new InputException("Requested reservation overlaps with another reservation", "add Flags=OVERLAP");
        }
        if (!ignoresJobs(reservation) && busyAt(reservation.start(clock.now())).intersects(reservation.nodes)) {
            throw busy();
        }
    }

    private static boolean ignoresJobs(AdvanceReservation reservation) {
        return reservation.flags.has("IGNORE_JOBS") || reservation.floats;
    }

    private NodeMask reservedByOthers(AdvanceReservation reservation) {
        NodeMask nodes = new NodeMask(cluster.size());
        for (AdvanceReservation other :
                reservations.overlapping(reservation.start(clock.now()), reservation.duration)) {
            boolean yields = other.name.equals(reservation.name) || other.maintenance || other.flags.has("OVERLAP");
            if (!yields) {
                nodes.or(other.nodes);
            }
        }
        return nodes;
    }

    private NodeMask busyAt(long time) {
        NodeMask nodes = new NodeMask(cluster.size());
        nodeTable.running().stream()
                .filter(job -> job.limitEnd() > time)
                .forEach(job -> nodes.or(job.run().nodes()));
        return nodes;
    }

    private static InputException busy() {
        return new InputException("Requested nodes are busy", "add Flags=IGNORE_JOBS, or start it later");
    }
}
