package dev.slurmlab.engine.internal.terms;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.engine.internal.time.Timers;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;

/** A reservation of nodes, cores or licences for some users or accounts. */
public final class AdvanceReservation {
    public static final Settings RECURRENCES = Settings.of("HOURLY", "DAILY", "WEEKDAY", "WEEKEND", "WEEKLY");

    public final String name;

    /** Counts up in the order of creation. */
    public final long serial;

    public Settings options = Settings.NONE;
    public Settings flags = Settings.NONE;

    /** The nodes that it takes whole. */
    public NodeMask nodes;

    /** The CPUs that it takes of other nodes, by node. */
    public SortedMap<Integer, Integer> cpus = Collections.emptySortedMap();

    public Map<String, Long> licenses = Map.of();
    /** Under TIME_FLOAT, the distance from now. */
    public long start;

    public long duration;
    public boolean floats;
    public boolean flexible;
    public boolean maintenance;
    public boolean ended;

    /** Whether a job has ever had an entry in it. */
    public boolean wanted;

    public final List<Timers.Timer> timers = new ArrayList<>();

    public AdvanceReservation(String name, long serial, int size) {
        this.name = name;
        this.serial = serial;
        nodes = new NodeMask(size);
    }

    /** Every node of which it has some part; do not change the answer. */
    public NodeMask allNodes() {
        if (cpus.isEmpty()) {
            return nodes;
        }
        NodeMask all = nodes.copy();
        cpus.keySet().forEach(all::add);
        return all;
    }

    public long start(long now) {
        return floats ? now + start : start;
    }

    public long end(long now) {
        return Math.min(Times.NEVER, start(now) + duration);
    }

    public boolean isActive(long now) {
        return !ended && start(now) <= now && now < end(now);
    }

    /** Whether it overlaps a span; merely touching does not count. */
    public boolean overlaps(long now, long from, long length) {
        return start(now) < from + length && from < end(now);
    }

    public boolean recurs() {
        return recurrences() > 0;
    }

    public long recurrences() {
        return flags.all().stream().map(Setting::key).filter(RECURRENCES::has).count();
    }

    /** Moves a recurring reservation to its next occurrence, at the same local time. */
    public void advance(ZoneId zone) {
        // Of several recurrences, which 22.05 allows, the first governs.
        String rule = RECURRENCES.all().stream()
                .map(Setting::key)
                .filter(flags::has)
                .findFirst()
                .orElseThrow();
        ZonedDateTime next = Instant.ofEpochSecond(start).atZone(zone);
        do {
            next = rule.equals("HOURLY") ? next.plusHours(1) : next.plusDays(rule.equals("WEEKLY") ? 7 : 1);
        } while (rule.equals(next.getDayOfWeek().compareTo(DayOfWeek.FRIDAY) > 0 ? "WEEKDAY" : "WEEKEND"));
        start = next.toEpochSecond();
    }

    /** Whether a job's user, group and account all pass the lists that are set. */
    public boolean admits(Identity who) {
        return passes("Users", List.of(who.user().name()))
                && passes("Groups", who.user().groups())
                && passes("Accounts", who.accounts())
                && passes("QOS", List.of(who.qos().name()));
    }

    private boolean passes(String key, List<String> names) {
        Settings list = options.options(key);
        boolean onlyDenies = list.all().stream().allMatch(item -> item.key().startsWith("-"));
        return names.stream().noneMatch(name -> list.has("-" + name))
                && (onlyDenies || names.stream().anyMatch(list::has));
    }

    public Reservation describe(Cluster cluster, long now, long end) {
        List<Setting> shown = Stream.of(
                        "Users", "Groups", "Accounts", "Flags", "Licenses", "PartitionName", "Nodes", "CoreCnt", "QOS")
                .flatMap(key -> options.get(key).stream())
                .toList();
        long from = start(now);
        return new Reservation(
                name, new TimeSpan(from, Math.max(from, end)), cluster.hostList(allNodes()), Settings.of(shown));
    }
}
