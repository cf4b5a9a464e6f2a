package dev.slurmlab.api.site;

import com.google.auto.value.AutoValue;
import java.util.Collection;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;

/** A quality of service. */
@AutoValue
public abstract class Qos {
    /** The QOS that a new database has. */
    public static final String NORMAL = "normal";

    /** The flags of sacctmgr. More may be added. */
    public enum Flag {
        DENY_ON_LIMIT,
        ENFORCE_USAGE_THRESHOLD,
        NO_DECAY,
        NO_RESERVE,
        OVER_PART_QOS,
        PARTITION_MAX_NODES,
        PARTITION_MIN_NODES,
        PARTITION_TIME_LIMIT,
        RELATIVE,
        REQUIRES_RESERVATION,
        USAGE_FACTOR_SAFE
    }

    Qos() {}

    /** Starts from priority 0, usage factor 1 and no limits. */
    public static Builder builder(String name) {
        return new AutoValue_Qos.Builder()
                .name(name)
                .priority(0)
                .usageFactor(1)
                .usageThreshold(0)
                .flags(Set.of())
                .limits(Limits.NONE)
                .preempt(List.of())
                .preemptMode("")
                .graceTime(0);
    }

    public abstract String name();

    public abstract long priority();

    public abstract double usageFactor();

    public abstract double usageThreshold();

    public abstract OptionalDouble limitFactor();

    public abstract Set<Flag> flags();

    public abstract Limits limits();

    /** The QOS whose jobs this one's may preempt. */
    public abstract List<String> preempt();

    /** As sacctmgr writes it, such as {@code requeue,within}; empty for the cluster's mode. */
    public abstract String preemptMode();

    /** In seconds. */
    public abstract long graceTime();

    /** In seconds. */
    public abstract OptionalLong preemptExemptTime();

    public abstract Builder toBuilder();

    public final boolean has(Flag flag) {
        return flags().contains(flag);
    }

    /** Builds a {@link Qos}. */
    @AutoValue.Builder
    public abstract static class Builder {
        Builder() {}

        public abstract Builder name(String value);

        public abstract Builder priority(long value);

        public abstract Builder usageFactor(double value);

        public abstract Builder usageThreshold(double value);

        public abstract Builder limitFactor(double value);

        public abstract Builder limitFactor(OptionalDouble value);

        public abstract Builder flags(Collection<Flag> value);

        public abstract Builder limits(Limits value);

        public abstract Builder preempt(Collection<String> value);

        public abstract Builder preemptMode(String value);

        public abstract Builder graceTime(long value);

        public abstract Builder preemptExemptTime(long value);

        public abstract Builder preemptExemptTime(OptionalLong value);

        public abstract Qos build();
    }
}
