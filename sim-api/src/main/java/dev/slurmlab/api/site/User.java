package dev.slurmlab.api.site;

import com.google.auto.value.AutoValue;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** What users.sim and the accounting database know of a person. */
@AutoValue
public abstract class User {
    User() {}

    public static Builder builder(String name) {
        return new AutoValue_User.Builder()
                .name(name)
                .uid(-1)
                .group("")
                .gid(-1)
                .otherGroups(List.of())
                .defaultAccount("")
                .operator(false);
    }

    public abstract String name();

    /** -1 if unknown. */
    public abstract long uid();

    /** Empty if unknown. */
    public abstract String group();

    /** -1 if unknown. */
    public abstract long gid();

    /** The supplementary groups that are known. */
    public abstract List<String> otherGroups();

    /** Empty to use the user's first association. */
    public abstract String defaultAccount();

    /** Whether AdminLevel is Operator or above, which permits a negative nice value. */
    public abstract boolean operator();

    public abstract Builder toBuilder();

    /** The primary group, and then the others. */
    public final List<String> groups() {
        return Stream.concat(Stream.of(group()), otherGroups().stream()).toList();
    }

    /** Builds a {@link User}. */
    @AutoValue.Builder
    public abstract static class Builder {
        Builder() {}

        public abstract Builder name(String value);

        public abstract Builder uid(long value);

        public abstract Builder group(String value);

        public abstract Builder gid(long value);

        public abstract Builder otherGroups(Collection<String> value);

        public abstract Builder defaultAccount(String value);

        public abstract Builder operator(boolean value);

        public abstract User build();
    }
}
