package dev.slurmlab.engine.internal.terms;

import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.User;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whose a job is.
 *
 * @param accounts its account and every account above it
 * @param association its position among the site's associations, or -1
 */
public record Identity(User user, int userIndex, String account, List<String> accounts, int association, Qos qos) {
    // AssociationTree makes each one once, and hashing a whole QOS for every job would be slow.
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return 31 * userIndex + association;
    }
}
