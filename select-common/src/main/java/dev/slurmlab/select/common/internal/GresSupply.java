package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import java.util.List;
import java.util.stream.IntStream;

/** Which GRES of each kind of node can serve requests for one name and type. */
final class GresSupply {
    private final String name;
    private final String type;
    private final boolean shared;
    private final int[][] entries;
    private final long[] unconsumed;

    GresSupply(Gres request, Node[] kinds) {
        name = request.name();
        type = request.type();
        shared = request.isShared();
        entries = new int[kinds.length][];
        unconsumed = new long[kinds.length];
        for (int kind = 0; kind < kinds.length; kind++) {
            List<Gres> offered = kinds[kind].gres();
            entries[kind] = IntStream.range(0, offered.size())
                    .filter(entry -> offered.get(entry).serves(request))
                    .toArray();
            unconsumed[kind] = kinds[kind].unconsumedGres().stream()
                    .filter(gres -> gres.serves(request))
                    .mapToLong(Gres::count)
                    .sum();
        }
    }

    boolean isGpu() {
        return name.equalsIgnoreCase("gpu");
    }

    boolean isShared() {
        return shared;
    }

    boolean isTyped() {
        return !type.isEmpty();
    }

    /** Whether this is a request for any type that competes with {@code other}, which names one. */
    boolean competesWith(GresSupply other) {
        return !isTyped() && other.isTyped() && name.equalsIgnoreCase(other.name);
    }

    /** Positions in the kind's {@link Node#gres}. */
    int[] entries(int kind) {
        return entries[kind];
    }

    long unconsumed(int kind) {
        return unconsumed[kind];
    }
}
