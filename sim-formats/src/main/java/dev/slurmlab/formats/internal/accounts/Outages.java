package dev.slurmlab.formats.internal.accounts;

import com.google.common.base.Splitter;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.DayOrder;
import dev.slurmlab.formats.internal.rows.Tally;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Turns the table of {@code sacctmgr show event} into the commands that take nodes out and bring them back. */
public final class Outages {
    private record Outage(long start, long end, String state, String reason) {}

    private Outages() {}

    /** DOWN or DRAIN, if the state and flags that Slurm shows keep jobs off a node. */
    public static Optional<String> stateOf(String shown) {
        List<String> flags = Splitter.onPattern("[^A-Z_]+").splitToList(shown.toUpperCase(Locale.ROOT));
        if (flags.contains("DOWN")) {
            return Optional.of("DOWN");
        }
        return flags.stream()
                        .anyMatch(
                                flag -> flag.startsWith("DRAIN") || flag.startsWith("DRNG") || flag.startsWith("FAIL"))
                ? Optional.of("DRAIN")
                : Optional.empty();
    }

    static List<AdminCommand> read(ShownTable table, String cluster, ZoneId zone, Tally tally) {
        Predicate<ShownTable.Row> ours = table.ofCluster(cluster);
        DateReader moments = new DateReader(zone, new DayOrder(table.file()), true, tally);
        Map<String, List<Outage>> byNode = new TreeMap<>(HostList.NATURAL_ORDER);
        int[] kept = {0};
        table.forEach(row -> {
            String node = row.get("nodename");
            // A row without a node records the size of the cluster, and the state UNK a start of the controller.
            if (ours.test(row) && !node.isEmpty() && !row.get("state").startsWith("UNK") && !isPowerSaving(row)) {
                AccountBook.requireRoom(++kept[0], 100_000, "events");
                outage(row, moments, tally)
                        .ifPresent(outage -> byNode.computeIfAbsent(AccountBook.name(node), name -> new ArrayList<>())
                                .add(outage));
            }
        });
        List<AdminCommand> commands = new ArrayList<>();
        byNode.forEach((node, outages) -> addCommands(node, outages, commands));
        return commands;
    }

    /** A cloud site has an event for each power-down, and the simulation powers nodes down itself. */
    private static boolean isPowerSaving(ShownTable.Row row) {
        String state = row.get("state");
        return row.get("reason").startsWith("Powered down")
                || (stateOf(state).isEmpty() && (state.contains("POWER") || state.contains("~")));
    }

    private static Optional<Outage> outage(ShownTable.Row row, DateReader moments, Tally tally) {
        Optional<String> state = row.cells().containsKey("state") ? stateOf(row.get("state")) : Optional.of("DOWN");
        long start = moments.parse(row.get("timestart", "start"), 0, row.location());
        String ended = row.get("timeend", "end");
        long end = DateReader.isUnset(ended) ? Times.NEVER : moments.parse(ended, start, row.location());
        if (state.isEmpty() || end < start || start < 0) {
            tally.guess(
                    row.location(),
                    state.isEmpty() ? "the node is neither down nor drained" : "the event has no start before its end",
                    "it is left out");
            return Optional.empty();
        }
        return Optional.of(new Outage(
                start,
                end,
                state.get(),
                row.get("reason").replaceAll("\\p{Cntrl}", " ").strip()));
    }

    /** A node resumes only when no other of its events still runs. */
    private static void addCommands(String node, List<Outage> outages, List<AdminCommand> commands) {
        outages.sort(Comparator.comparingLong(Outage::start));
        long outUntil = 0;
        for (int i = 0; i < outages.size(); i++) {
            Outage outage = outages.get(i);
            String reason = outage.reason().isEmpty() ? "unknown" : outage.reason();
            commands.add(update(outage.start(), node, Settings.of("State=" + outage.state(), "Reason=" + reason)));
            outUntil = Math.max(outUntil, outage.end());
            if (outUntil < (i + 1 < outages.size() ? outages.get(i + 1).start() : Times.NEVER)) {
                commands.add(update(outUntil, node, Settings.of("State=RESUME")));
            }
        }
    }

    public static AdminCommand update(long time, String node, Settings options) {
        return new AdminCommand(time, AdminCommand.Verb.UPDATE_NODE, List.of(node), options, Location.NONE);
    }
}
