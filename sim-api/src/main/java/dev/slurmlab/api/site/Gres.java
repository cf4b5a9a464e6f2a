package dev.slurmlab.api.site;

/**
 * A count of a generic resource, on a node or in a request.
 *
 * @param type empty if it has none; in a request, any type will then do
 */
public record Gres(String name, String type, long count) {

    @Override
    public String toString() {
        return name + (type.isEmpty() ? "" : ":" + type) + ":" + count;
    }
}
