package dev.slurmlab.api.site;

import com.google.auto.value.AutoValue;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Settings;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;

/** A partition. Counts without a limit are {@link Integer#MAX_VALUE}. */
@AutoValue
public abstract class Partition {
    /** Whether the partition accepts and runs jobs. */
    public enum State {
        UP,
        DOWN,
        DRAIN,
        INACTIVE
    }

    /** The OverSubscribe setting, without its count. */
    public enum OverSubscribe {
        NO,
        EXCLUSIVE,
        YES,
        FORCE
    }

    Partition() {}

    /** Starts from Slurm's defaults. */
    public static Builder builder(String name) {
        return new AutoValue_Partition.Builder()
                .name(name)
                .nodes(List.of())
                .isDefault(false)
                .state(State.UP)
                .maxTime(Durations.UNLIMITED)
                .minNodes(0)
                .maxNodes(Integer.MAX_VALUE)
                .maxCpusPerNode(Integer.MAX_VALUE)
                .priorityTier(1)
                .priorityJobFactor(1)
                .overSubscribe(OverSubscribe.NO)
                .overSubscribeCount(1)
                .exclusiveUser(false)
                .leastLoadedNodes(false)
                .qos("")
                .options(Settings.NONE);
    }

    public abstract String name();

    /** The names of its nodes, each of which exists. */
    public abstract List<String> nodes();

    public abstract boolean isDefault();

    public abstract State state();

    /** In seconds, or {@link Durations#UNLIMITED}. */
    public abstract long maxTime();

    /** In seconds. */
    public abstract OptionalLong defaultTime();

    public abstract int minNodes();

    public abstract int maxNodes();

    public abstract int maxCpusPerNode();

    public abstract int priorityTier();

    public abstract int priorityJobFactor();

    public abstract OverSubscribe overSubscribe();

    /** How many jobs may share a resource under YES or FORCE. */
    public abstract int overSubscribeCount();

    public abstract boolean exclusiveUser();

    /** The LLN setting. */
    public abstract boolean leastLoadedNodes();

    /** The partition QOS, or empty. */
    public abstract String qos();

    /**
     * Every other attribute, under its present name in slurm.conf: AllowAccounts, DefMemPerCPU, PreemptMode,
     * TRESBillingWeights and so on.
     */
    public abstract Settings options();

    public abstract Builder toBuilder();

    /** Builds a {@link Partition}. */
    @AutoValue.Builder
    public abstract static class Builder {
        Builder() {}

        public abstract Builder name(String value);

        public abstract Builder nodes(Collection<String> value);

        public abstract Builder isDefault(boolean value);

        public abstract Builder state(State value);

        public abstract Builder maxTime(long value);

        public abstract Builder defaultTime(long value);

        public abstract Builder defaultTime(OptionalLong value);

        public abstract Builder minNodes(int value);

        public abstract Builder maxNodes(int value);

        public abstract Builder maxCpusPerNode(int value);

        public abstract Builder priorityTier(int value);

        public abstract Builder priorityJobFactor(int value);

        public abstract Builder overSubscribe(OverSubscribe value);

        public abstract Builder overSubscribeCount(int value);

        public abstract Builder exclusiveUser(boolean value);

        public abstract Builder leastLoadedNodes(boolean value);

        public abstract Builder qos(String value);

        public abstract Builder options(Settings value);

        public abstract Partition build();
    }
}
