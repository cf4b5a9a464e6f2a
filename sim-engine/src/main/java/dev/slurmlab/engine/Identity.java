package dev.slurmlab.engine;

import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.User;
import org.jspecify.annotations.Nullable;

/**
 * Whose a job is.
 *
 * @param association its position among the site's associations, or -1
 */
record Identity(User user, int userIndex, String account, int association, Qos qos) {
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
