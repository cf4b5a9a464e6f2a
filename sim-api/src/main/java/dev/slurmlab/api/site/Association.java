package dev.slurmlab.api.site;

import com.google.auto.value.AutoValue;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;

/** An account, or one user's membership of an account. It holds what was set on it, not what it inherits. */
@AutoValue
public abstract class Association {
    /** The name of the account at the top of the tree. */
    public static final String ROOT = "root";

    /** The value of {@link #shares} that stands for {@code Fairshare=parent}. */
    public static final long PARENT_SHARES = Integer.MAX_VALUE;

    Association() {}

    /** Starts an account with one share; the root has an empty parent. */
    public static Builder ofAccount(String account, String parent) {
        return new AutoValue_Association.Builder()
                .account(account)
                .parent(parent)
                .user("")
                .partition("")
                .shares(1)
                .qos(List.of())
                .defaultQos("")
                .limits(Limits.NONE)
                .initialUsage(0);
    }

    /** Starts a user's association with one share. */
    public static Builder ofUser(String user, String account) {
        return ofAccount(account, account).user(user);
    }

    public abstract String account();

    /** The account directly above: a user's own account, an account's parent, or empty for the root. */
    public abstract String parent();

    /** Empty for an account. */
    public abstract String user();

    /** Empty unless the association is for one partition. */
    public abstract String partition();

    public abstract long shares();

    public abstract OptionalLong priority();

    /** Plain names replace the inherited list, {@code +name} and {@code -name} adjust it, and none inherits it. */
    public abstract List<String> qos();

    /** Empty to inherit. */
    public abstract String defaultQos();

    public abstract Limits limits();

    /** RawUsage when the run begins, in billing-seconds. An account's is what its children's do not cover. */
    public abstract double initialUsage();

    public abstract Builder toBuilder();

    public final boolean isUser() {
        return !user().isEmpty();
    }

    /** Builds an {@link Association}. */
    @AutoValue.Builder
    public abstract static class Builder {
        Builder() {}

        public abstract Builder account(String value);

        public abstract Builder parent(String value);

        public abstract Builder user(String value);

        public abstract Builder partition(String value);

        public abstract Builder shares(long value);

        public abstract Builder priority(long value);

        public abstract Builder priority(OptionalLong value);

        public abstract Builder qos(Collection<String> value);

        public abstract Builder defaultQos(String value);

        public abstract Builder limits(Limits value);

        public abstract Builder initialUsage(double value);

        public abstract Association build();
    }
}
