package dev.slurmlab.api.site;

import org.jspecify.annotations.Nullable;

/**
 * A count of a generic resource, on a node or in a request.
 *
 * @param type empty if it has none; in a request, any type will then do
 */
public record Gres(String name, String type, long count) {
    // Written out, because the methods that a record gets are slow to start and to run.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Gres that && name.equals(that.name) && type.equals(that.type) && count == that.count;
    }

    @Override
    public int hashCode() {
        return 31 * (31 * name.hashCode() + type.hashCode()) + Long.hashCode(count);
    }

    @Override
    public String toString() {
        return name + (type.isEmpty() ? "" : ":" + type) + ":" + count;
    }
}
