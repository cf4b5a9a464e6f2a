package dev.slurmlab.formats.internal.accounts;

import com.google.common.base.Splitter;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.DayOrder;
import dev.slurmlab.formats.internal.rows.Tally;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Joins the past reservations of {@code sacctmgr show reservation} with the present ones of scontrol. */
public final class ReservationLog {
    private static final int MOST_ROWS = 100_000;

    /** The database has a row for each occurrence, and starts a new one at each update. */
    record Row(String name, TimeSpan span, String nodes, List<String> flags) {}

    private ReservationLog() {}

    static List<Row> read(ShownTable table, String cluster, ZoneId zone, Tally tally) {
        Predicate<ShownTable.Row> ours = table.ofCluster(cluster);
        DateReader moments = new DateReader(zone, new DayOrder(table.file()), true, tally);
        List<Row> rows = new ArrayList<>();
        table.forEach(row -> {
            AccountBook.requireRoom(rows.size() + 1L, MOST_ROWS, "reservations");
            long start = moments.parse(row.get("timestart", "start"), 0, row.location());
            long end = moments.parse(row.get("timeend", "end"), start, row.location());
            if (start < 0 || end < start) {
                tally.guess(row.location(), "the reservation has no start before its end", "it is left out");
            } else if (ours.test(row) && end > start) {
                List<String> flags = Splitter.on(',')
                        .trimResults()
                        .splitToStream(row.get("flags"))
                        .filter(flag -> flag.matches(
                                "MAINT|IGNORE_JOBS|OVERLAP|FLEX|MAGNETIC|ANY_NODES|NO_HOLD_JOBS_AFTER_END"))
                        .toList();
                String nodes = row.get("nodename", "nodenames", "nodes");
                new Setting("NodeName", nodes, row.location()).parse(HostList::expand);
                rows.add(new Row(AccountBook.name(row.get("name")), new TimeSpan(start, end), nodes, flags));
            }
        });
        return rows;
    }

    /** The first occurrence, if a command gives it as two dates. */
    public static Optional<TimeSpan> span(AdminCommand command, ZoneId zone) {
        String start = command.options().text("StartTime", "");
        String end = command.options().text("EndTime", "");
        if (!Stream.of(start, end).allMatch(time -> time.matches("\\d{4}-\\d\\d-\\d\\dT[\\d:]+|\\d{9,11}"))) {
            return Optional.empty();
        }
        long from = Times.parsePast(start, 0, zone);
        return Optional.of(new TimeSpan(from, Math.max(from, Times.parsePast(end, 0, zone))));
    }

    public static Settings during(Settings options, TimeSpan span, ZoneId zone) {
        return options.with("StartTime", written(span.start(), zone)).with("EndTime", written(span.end(), zone));
    }

    /** A local time is easier to read, but one hour of the year comes twice. */
    private static String written(long time, ZoneId zone) {
        String local = Times.format(time, zone);
        return Times.parsePast(local, 0, zone) == time ? local : Long.toString(time);
    }

    /** The commands, with each reservation that has rows created as its first and updated to each later one. */
    static List<AdminCommand> merged(List<AdminCommand> commands, List<Row> rows, ZoneId zone) {
        Map<String, List<Row>> byName = rows.stream()
                .distinct()
                .sorted(Comparator.comparingLong(row -> row.span.start()))
                .collect(Collectors.groupingBy(Row::name, LinkedHashMap::new, Collectors.toList()));
        Map<String, AdminCommand> present = new HashMap<>();
        List<AdminCommand> merged = new ArrayList<>();
        for (AdminCommand command : commands) {
            String name = String.join(",", command.targets());
            if (command.verb() == AdminCommand.Verb.CREATE_RESERVATION
                    && byName.containsKey(name)
                    && span(command, zone).isPresent()) {
                present.put(name, command);
            } else {
                merged.add(command);
            }
        }
        byName.forEach((name, own) -> merged.addAll(life(own, Optional.ofNullable(present.get(name)), zone)));
        return merged;
    }

    private static List<AdminCommand> life(List<Row> all, Optional<AdminCommand> present, ZoneId zone) {
        Optional<TimeSpan> now = present.flatMap(command -> span(command, zone));
        // A row of the present occurrence says nothing that scontrol does not.
        List<Row> rows = all.stream()
                .filter(row -> now.isEmpty() || row.span.start() < now.get().start())
                .toList();
        if (rows.isEmpty()) {
            return List.of(present.orElseThrow());
        }
        List<AdminCommand> commands = new ArrayList<>();
        Settings access = Settings.of(present.map(command -> command.options().all().stream()
                        .filter(setting -> setting.key().matches("Users|Groups|Accounts|Licenses"))
                        .toList())
                .orElse(Settings.of("Users=root").all()));
        long time = 0;
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            Settings options = during(
                    i == 0 ? access : Settings.NONE, new TimeSpan(row.span.start(), stretchEnd(rows, i, now)), zone);
            options = row.nodes.isEmpty() ? options : options.with("Nodes", row.nodes);
            options = row.flags.isEmpty() ? options : options.with("Flags", String.join(",", row.flags));
            commands.add(command(
                    i == 0 ? AdminCommand.Verb.CREATE_RESERVATION : AdminCommand.Verb.UPDATE_RESERVATION,
                    Math.min(time, row.span.start()),
                    row.name,
                    options));
            time = row.span.end();
        }
        if (present.isPresent()) {
            Settings rest = present.get()
                    .options()
                    .without(access.all().stream().map(Setting::key).toArray(String[]::new));
            commands.add(command(
                    AdminCommand.Verb.UPDATE_RESERVATION,
                    Math.min(time, now.orElseThrow().start()),
                    rows.get(0).name,
                    rest));
        }
        return commands;
    }

    /** The end of the occurrence that a row is part of. */
    private static long stretchEnd(List<Row> rows, int first, Optional<TimeSpan> present) {
        long end = rows.get(first).span.end();
        for (int i = first + 1;
                i < Math.min(rows.size(), first + 1000) && rows.get(i).span.start() <= end;
                i++) {
            end = rows.get(i).span.end();
        }
        return present.isPresent() && present.get().start() <= end
                ? Math.max(end, present.get().end())
                : end;
    }

    private static AdminCommand command(AdminCommand.Verb verb, long time, String name, Settings options) {
        return new AdminCommand(time, verb, List.of(name), options, Location.NONE);
    }
}
