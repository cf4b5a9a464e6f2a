package dev.slurmlab.engine;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Cluster;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A reservation of nodes or licences for some users or accounts. */
final class AdvanceReservation {
    static final Settings RECURRENCES = Settings.of("HOURLY", "DAILY", "WEEKDAY", "WEEKEND", "WEEKLY");

    final String name;

    /** Counts up in the order of creation. */
    final long serial;

    Settings options = Settings.NONE;
    Settings flags = Settings.NONE;
    NodeMask nodes;
    Map<String, Long> licenses = Map.of();
    /** Under TIME_FLOAT, the distance from now. */
    long start;

    long duration;
    boolean floats;
    boolean flexible;
    boolean maintenance;
    boolean ended;

    /** Whether a job has ever had an entry in it. */
    boolean wanted;

    final List<Clock.Timer> timers = new ArrayList<>();

    AdvanceReservation(String name, long serial, int size) {
        this.name = name;
        this.serial = serial;
        nodes = new NodeMask(size);
    }

    long start(long now) {
        return floats ? now + start : start;
    }

    long end(long now) {
        return Math.min(Times.NEVER, start(now) + duration);
    }

    boolean isActive(long now) {
        return !ended && start(now) <= now && now < end(now);
    }

    /** Whether it overlaps a span; merely touching does not count. */
    boolean overlaps(long now, long from, long length) {
        return start(now) < from + length && from < end(now);
    }

    boolean recurs() {
        return recurrences() > 0;
    }

    long recurrences() {
        return flags.all().stream().map(Setting::key).filter(RECURRENCES::has).count();
    }

    /** Moves a recurring reservation to its next occurrence, at the same local time. */
    void advance(ZoneId zone) {
        ZonedDateTime next = Instant.ofEpochSecond(start).atZone(zone);
        do {
            next = flags.has("HOURLY") ? next.plusHours(1) : next.plusDays(flags.has("WEEKLY") ? 7 : 1);
        } while (flags.has(next.getDayOfWeek().compareTo(DayOfWeek.FRIDAY) > 0 ? "WEEKDAY" : "WEEKEND"));
        start = next.toEpochSecond();
    }

    /** Whether a job's user, group and account all pass the lists that are set. */
    boolean admits(Identity who, AssociationTree tree) {
        return passes("Users", List.of(who.user().name()))
                && passes("Groups", who.user().groups())
                && passes("Accounts", tree.accountsAbove(who))
                && passes("QOS", List.of(who.qos().name()));
    }

    private boolean passes(String key, List<String> names) {
        Settings list = options.options(key);
        boolean onlyDenies = list.all().stream().allMatch(item -> item.key().startsWith("-"));
        return names.stream().noneMatch(name -> list.has("-" + name))
                && (onlyDenies || names.stream().anyMatch(list::has));
    }

    Reservation describe(Cluster cluster, long now, long end) {
        List<Setting> shown = Stream.of(
                        "Users", "Groups", "Accounts", "Flags", "Licenses", "PartitionName", "Nodes", "QOS")
                .flatMap(key -> options.get(key).stream())
                .toList();
        long from = start(now);
        return new Reservation(
                name, new TimeSpan(from, Math.max(from, end)), cluster.hostList(nodes), Settings.of(shown));
    }
}
