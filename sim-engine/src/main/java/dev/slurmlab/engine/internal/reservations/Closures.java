package dev.slurmlab.engine.internal.reservations;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.engine.internal.terms.NodeRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Remembers the starts at which reservations leave a kind of request no node, or not those that it names. A job that is too
 * long for every gap would otherwise be tried at the end of each reservation, in each cycle.
 */
final class Closures {
    private static final int MOST_KEPT = 1 << 17;

    private record Question(NodeRequest nodeRequest, long duration) {}

    private final ReservationIndex index;
    private final NodeMask open;

    /** Stretches of closed starts, from key until value. */
    private final Map<Question, NavigableMap<Long, Long>> closed = new HashMap<>();

    private int kept;

    Closures(ReservationIndex index, int nodes) {
        this.index = index;
        open = new NodeMask(nodes);
    }

    /** A reservation was changed or deleted. A new one closes only more, and one that expires is past. */
    void forget() {
        if (kept > 0) {
            closed.clear();
            kept = 0;
        }
    }

    /** A time until which every start from {@code start} on is closed. The search ends once it is past {@code enough}. */
    long closedUntil(NodeRequest nodeRequest, long start, long duration, long enough) {
        if (kept > MOST_KEPT) {
            forget();
        }
        NavigableMap<Long, Long> stretches =
                closed.computeIfAbsent(new Question(nodeRequest, duration), key -> new TreeMap<>());
        Map.Entry<Long, Long> known = stretches.floorEntry(start);
        long from = known != null && known.getValue() >= start ? known.getKey() : start;
        long until = stretches.getOrDefault(from, start);
        for (long next = until; next < Times.NEVER && until < enough; ) {
            next = nextTrial(nodeRequest, until, duration);
            until = next < Times.NEVER ? next : until;
        }
        kept += stretches.put(from, until) == null ? 1 : 0;
        return until;
    }

    /** When a closed start may open; {@link Times#NEVER} if it is open. Floating reservations give no lasting answer. */
    private long nextTrial(NodeRequest nodeRequest, long start, long duration) {
        open.copyFrom(nodeRequest.possible);
        long end = index.take(open, 0, start, duration, index.floating().isEmpty() ? null : one -> !one.floats);
        return open.isEmpty() || !nodeRequest.demand.hasRequiredNodes(open) ? end : Times.NEVER;
    }
}
