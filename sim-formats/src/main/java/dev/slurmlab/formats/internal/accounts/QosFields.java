package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Applies the keys of sacctmgr to a QOS. */
final class QosFields {
    private enum Key {
        PRIORITY,
        FLAGS,
        PREEMPT,
        PREEMPT_MODE,
        PREEMPT_EXEMPT_TIME,
        GRACE_TIME,
        USAGE_FACTOR,
        USAGE_THRESHOLD,
        LIMIT_FACTOR,
        NO_EFFECT
    }

    private static final Keywords<Key> KEYS = new Keywords<Key>()
            .add(Key.PRIORITY, "PRIority")
            .add(Key.FLAGS, "FLags")
            .add(Key.PREEMPT, "PREEMPT")
            .add(Key.PREEMPT_MODE, "PREEMPTMode")
            .add(Key.PREEMPT_EXEMPT_TIME, "PREEMPTExempttime")
            .add(Key.GRACE_TIME, "GRAcetime")
            .add(Key.USAGE_FACTOR, "USAGEFactor")
            .add(Key.USAGE_THRESHOLD, "USAGEThreshold")
            .add(Key.LIMIT_FACTOR, "LIMITFactor")
            .add(Key.NO_EFFECT, "Description ID RAWUSAGe");

    private static final Map<Qos.Flag, String> FLAG_NAMES = new EnumMap<>(Qos.Flag.class);
    private static final Keywords<Qos.Flag> FLAGS = new Keywords<>();
    private static final List<String> MODES =
            List.of("off", "cancel", "requeue", "suspend", "gang", "within", "priority");

    static {
        flag(Qos.Flag.DENY_ON_LIMIT, "DenyOnLimit", "DENYLIMIT");
        flag(Qos.Flag.ENFORCE_USAGE_THRESHOLD, "EnforceUsageThreshold", "ENFORCE");
        flag(Qos.Flag.NO_DECAY, "NoDecay", "NODecay");
        flag(Qos.Flag.NO_RESERVE, "NoReserve", "NOReserve");
        flag(Qos.Flag.OVER_PART_QOS, "OverPartQOS", "OVERRIDEPARTITIONQOS");
        flag(Qos.Flag.PARTITION_MAX_NODES, "PartitionMaxNodes", "PARTITIONMAXIMUMNODE");
        flag(Qos.Flag.PARTITION_MIN_NODES, "PartitionMinNodes", "PARTITIONMINIMUMNODE");
        flag(Qos.Flag.PARTITION_TIME_LIMIT, "PartitionTimeLimit", "PARTITIONTime");
        flag(Qos.Flag.RELATIVE, "Relative", "RELATIVESET");
        flag(Qos.Flag.REQUIRES_RESERVATION, "RequiresReservation", "REQUIREDRESERVATION");
        flag(Qos.Flag.USAGE_FACTOR_SAFE, "UsageFactorSafe", "USAGEFactor");
    }

    private QosFields() {}

    /** {@code other} is the spelling of the REST interface, or a short form. */
    private static void flag(Qos.Flag flag, String name, String other) {
        FLAG_NAMES.put(flag, name);
        FLAGS.add(flag, name.toUpperCase(Locale.ROOT) + " " + other);
    }

    static boolean knows(String key) {
        return KEYS.find(key).isPresent() || LimitFields.KEYS.find(key).isPresent();
    }

    /** Stores the QOS of this name, new or not, with the fields applied. */
    static void put(AccountBook book, String name, List<Field> fields) {
        Qos qos = book.qos(name).orElseGet(() -> Qos.builder(name).build());
        for (Field field : fields) {
            Optional<LimitFields.Target> limit = LimitFields.KEYS.find(field.key());
            qos = limit.isPresent()
                    ? qos.toBuilder()
                            .limits(LimitFields.apply(qos.limits(), limit.get(), field))
                            .build()
                    : with(qos, field);
        }
        book.put(qos);
    }

    private static Qos with(Qos old, Field field) {
        Qos.Builder qos = old.toBuilder();
        switch (KEYS.find(field.key())
                .orElseThrow(() -> Keywords.unknown(field.key(), "a setting of a QOS", KEYS, LimitFields.KEYS))) {
            case PRIORITY -> qos.priority(Math.max(0, field.count()));
            case FLAGS -> qos.flags(field.applyTo(old.flags(), flags(field)));
            case PREEMPT ->
                qos.preempt(field.applyTo(
                        old.preempt(),
                        field.items().stream()
                                .map(AccountBook::unsigned)
                                .map(AccountBook::foldedName)
                                .toList()));
            case PREEMPT_MODE -> qos.preemptMode(preemptMode(field));
            case PREEMPT_EXEMPT_TIME ->
                qos.preemptExemptTime(field.clears() ? OptionalLong.empty() : OptionalLong.of(field.seconds()));
            // GraceTime is given in seconds, but shown as a clock.
            case GRACE_TIME ->
                qos.graceTime(Math.max(0, field.value().contains(":") ? field.seconds() : field.count()));
            case USAGE_FACTOR -> qos.usageFactor(field.clears() ? 1 : field.factor());
            case USAGE_THRESHOLD -> qos.usageThreshold(field.clears() ? 0 : field.factor());
            case LIMIT_FACTOR ->
                qos.limitFactor(field.clears() ? OptionalDouble.empty() : OptionalDouble.of(field.factor()));
            case NO_EFFECT -> {}
        }
        return qos.build();
    }

    private static List<Qos.Flag> flags(Field field) {
        return field.items().stream()
                .map(item -> item.replace("_", ""))
                .filter(item -> !item.matches("(?i)PartQOS|PartitionQOS|NotSet|None"))
                .map(item -> FLAGS.require(item, "a flag of a QOS"))
                .toList();
    }

    private static String preemptMode(Field field) {
        List<String> modes = field.items().stream()
                .map(Spelling::fold)
                .filter(mode -> !mode.equals("cluster") && !mode.equals("disabled"))
                .toList();
        if (!MODES.containsAll(modes)) {
            throw field.invalid(
                    "is not a mode of preemption", "write cluster, or some of: " + String.join(", ", MODES));
        }
        return String.join(",", modes);
    }

    /** The fields that {@link #put} reads back, without those that have their default value. */
    static List<Field> toFields(Qos qos) {
        List<Field> fields = new ArrayList<>(plainFields(qos));
        fields.removeAll(plainFields(Qos.builder("").build()));
        qos.limitFactor().ifPresent(factor -> fields.add(Field.of("LimitFactor", Double.toString(factor))));
        qos.preemptExemptTime()
                .ifPresent(seconds -> fields.add(Field.of("PreemptExemptTime", Durations.format(seconds))));
        fields.addAll(LimitFields.toFields(qos.limits(), false));
        return fields;
    }

    private static List<Field> plainFields(Qos qos) {
        return List.of(
                Field.of("Priority", Long.toString(qos.priority())),
                Field.of("UsageFactor", Double.toString(qos.usageFactor())),
                Field.of("UsageThreshold", Double.toString(qos.usageThreshold())),
                Field.of(
                        "Flags",
                        qos.flags().stream().sorted().map(FLAG_NAMES::get).collect(Collectors.joining(","))),
                Field.of("Preempt", String.join(",", qos.preempt())),
                Field.of("PreemptMode", qos.preemptMode()),
                Field.of(
                        "GraceTime",
                        qos.graceTime() > Integer.MAX_VALUE
                                ? Durations.format(qos.graceTime())
                                : Long.toString(qos.graceTime())));
    }
}
