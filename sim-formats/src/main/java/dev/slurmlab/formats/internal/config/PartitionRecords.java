package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.formats.internal.accounts.AccountBook;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the attributes of a PartitionName line into a partition, and back. */
final class PartitionRecords {
    private static final Pattern OVERSUBSCRIBE = Pattern.compile("(?i)(NO|EXCLUSIVE)|(YES|FORCE)(?::(\\d{1,4}))?");
    private static final int DEFAULT_SHARERS = 4;
    private static final int MAX_PRIORITY = 65_533;

    private PartitionRecords() {}

    /** The attributes of one line under their present names. */
    static Attributes present(List<Setting> written) {
        Attributes line = new Attributes(written.stream()
                .map(setting -> Attributes.spelt(Catalogue.PARTITION, setting))
                .toList());
        line.rename("Shared", "OverSubscribe");
        return line;
    }

    /** Takes the attributes that a partition has fields for; the rest become its options. */
    static Partition toPartition(String name, List<String> nodes, Attributes line, Warnings warnings) {
        expandShorthands(line);
        Partition.Builder partition = Partition.builder(name).nodes(nodes);
        line.take("Default").map(Setting::asBoolean).ifPresent(partition::isDefault);
        line.take("State").map(PartitionRecords::state).ifPresent(partition::state);
        line.take("MinNodes").map(PartitionRecords::count).ifPresent(partition::minNodes);
        line.take("MaxNodes").map(PartitionRecords::count).ifPresent(partition::maxNodes);
        line.take("MaxCPUsPerNode").map(PartitionRecords::count).ifPresent(partition::maxCpusPerNode);
        line.take("PriorityTier").map(PartitionRecords::priority).ifPresent(partition::priorityTier);
        line.take("PriorityJobFactor").map(PartitionRecords::priority).ifPresent(partition::priorityJobFactor);
        line.take("ExclusiveUser").map(Setting::asBoolean).ifPresent(partition::exclusiveUser);
        line.take("LLN").map(Setting::asBoolean).ifPresent(partition::leastLoadedNodes);
        line.take("QOS").ifPresent(qos -> partition.qos(qos.parse(AccountBook::foldedName)));
        line.take("OverSubscribe").ifPresent(setting -> overSubscribe(setting, partition));
        line.get("AllowQos")
                .ifPresent(list -> list.asList()
                        .forEach(item -> Attributes.valued(list, item).parse(AccountBook::foldedName)));
        takeTimes(name, line, partition, warnings);
        line.settleMemory(warnings);
        return partition.options(line.toSettings()).build();
    }

    private static void expandShorthands(Attributes line) {
        line.remove("Nodes");
        line.all().forEach(setting -> line.dropIf(setting.key()));
        List.of("AllowAccounts", "AllowGroups", "AllowQos", "AllocNodes").forEach(key -> line.dropIf(key, "ALL"));
        List.of("DefaultTime", "OverTimeLimit", "SelectTypeParameters").forEach(key -> line.dropIf(key, "NONE"));
        line.take("Priority").ifPresent(both -> {
            line.put(Attributes.named(both, "PriorityTier"));
            line.put(Attributes.named(both, "PriorityJobFactor"));
        });
        line.take("Exclusive").ifPresent(exclusive -> {
            switch (Spelling.fold(exclusive.value())) {
                case "no" -> line.remove("ExclusiveUser");
                case "node" -> line.put(new Setting("OverSubscribe", "EXCLUSIVE", exclusive.location()));
                case "user" -> line.put(new Setting("ExclusiveUser", "YES", exclusive.location()));
                case "topo" -> line.put(new Setting("ExclusiveTopo", "YES", exclusive.location()));
                default -> throw exclusive.invalid("is not known", "write NO, NODE, USER or TOPO");
            }
        });
    }

    private static void takeTimes(String name, Attributes line, Partition.Builder partition, Warnings warnings) {
        long maxTime = line.take("MaxTime").map(PartitionRecords::timeLimit).orElse(Durations.UNLIMITED);
        partition.maxTime(maxTime);
        line.take("DefaultTime").ifPresent(setting -> {
            if (timeLimit(setting) > maxTime) {
                warnings.warn(
                        setting.location(),
                        setting + " exceeds the MaxTime of partition " + name
                                + "; as in Slurm, the default becomes MaxTime");
            } else {
                partition.defaultTime(timeLimit(setting));
            }
        });
    }

    private static long timeLimit(Setting setting) {
        long seconds = Durations.roundUpToMinute(setting.asDuration());
        if (seconds < Durations.UNLIMITED && seconds / 60 > Integer.MAX_VALUE) {
            throw setting.invalid("is out of range", "write a shorter time, or UNLIMITED");
        }
        return seconds;
    }

    private static int count(Setting setting) {
        return setting.value().equals("-1") ? Integer.MAX_VALUE : (int) setting.asLong(0, Integer.MAX_VALUE);
    }

    private static int priority(Setting setting) {
        return (int) Math.min(MAX_PRIORITY, setting.asLong(0, 65_535));
    }

    private static Partition.State state(Setting setting) {
        return Arrays.stream(Partition.State.values())
                .filter(state -> state.name().equalsIgnoreCase(setting.value()))
                .findFirst()
                .orElseThrow(() -> setting.invalid("is not a partition state", "write UP, DOWN, DRAIN or INACTIVE"));
    }

    private static void overSubscribe(Setting setting, Partition.Builder partition) {
        Matcher form = OVERSUBSCRIBE.matcher(setting.value());
        if (!form.matches()) {
            throw setting.invalid("is not known", "write NO, EXCLUSIVE, YES[:count] or FORCE[:count]");
        }
        String mode = form.group(1) != null ? form.group(1) : form.group(2);
        partition.overSubscribe(Partition.OverSubscribe.valueOf(mode.toUpperCase(Locale.ROOT)));
        if (form.group(2) != null) {
            partition.overSubscribeCount(
                    form.group(3) == null ? DEFAULT_SHARERS : Math.max(1, Integer.parseInt(form.group(3))));
        }
    }

    /** The attributes that {@link #toPartition} reads back, without the nodes and those that have their default value. */
    static List<Setting> toSettings(Partition partition) {
        List<Setting> unset = fields(Partition.builder("").build());
        List<Setting> line = new ArrayList<>(fields(partition));
        line.removeAll(unset);
        line.addAll(partition.options().all());
        return line;
    }

    static List<Setting> fields(Partition partition) {
        Partition.OverSubscribe sharing = partition.overSubscribe();
        boolean counted = sharing == Partition.OverSubscribe.YES || sharing == Partition.OverSubscribe.FORCE;
        OptionalLong defaultTime = partition.defaultTime();
        return List.of(
                Attributes.of("Default", partition.isDefault() ? "YES" : "NO"),
                Attributes.of("State", partition.state()),
                Attributes.of("MaxTime", Durations.format(partition.maxTime())),
                Attributes.of("DefaultTime", defaultTime.isPresent() ? Durations.format(defaultTime.getAsLong()) : ""),
                Attributes.of("MinNodes", partition.minNodes()),
                Attributes.of("MaxNodes", partition.maxNodes()),
                Attributes.of("MaxCPUsPerNode", partition.maxCpusPerNode()),
                Attributes.of("PriorityTier", partition.priorityTier()),
                Attributes.of("PriorityJobFactor", partition.priorityJobFactor()),
                Attributes.of("OverSubscribe", sharing + (counted ? ":" + partition.overSubscribeCount() : "")),
                Attributes.of("ExclusiveUser", partition.exclusiveUser() ? "YES" : "NO"),
                Attributes.of("LLN", partition.leastLoadedNodes() ? "YES" : "NO"),
                Attributes.of("QOS", partition.qos()));
    }
}
