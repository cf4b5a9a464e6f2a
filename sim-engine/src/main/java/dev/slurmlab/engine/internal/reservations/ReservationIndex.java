package dev.slurmlab.engine.internal.reservations;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds reservations by time and by node. Backfill asks at every trial of every job, so an answer must not take a look at
 * each. Fixed ones are in a treap by start, whose subtrees know their times and nodes; floating ones move, and are listed.
 */
final class ReservationIndex {
    private final Set<AdvanceReservation> floating = new LinkedHashSet<>();
    private final Map<AdvanceReservation, Branch> branches = new HashMap<>();
    private final SplittableRandom ranks = new SplittableRandom(0);
    private final NodeMask scratch;
    private @Nullable Branch root;

    /** A reservation as it was when it was put, with a summary of it and all beneath it. */
    private static final class Branch {
        final AdvanceReservation reservation;
        final long start;
        final long end;
        final int rank;
        final NodeMask nodes;

        @Nullable
        Branch left;

        @Nullable
        Branch right;

        long firstStart;
        long lastStart;
        long firstEnd;
        long lastEnd;
        long oldest;
        long newest;

        Branch(AdvanceReservation reservation, int rank) {
            this.reservation = reservation;
            this.rank = rank;
            start = reservation.start;
            end = reservation.end(0);
            nodes = reservation.nodes.copy();
        }

        boolean precedes(Branch other) {
            return start != other.start ? start < other.start : reservation.serial < other.reservation.serial;
        }

        Branch with(@Nullable Branch newLeft, @Nullable Branch newRight) {
            left = newLeft;
            right = newRight;
            firstStart = left == null ? start : left.firstStart;
            lastStart = right == null ? start : right.lastStart;
            firstEnd = end;
            lastEnd = end;
            oldest = reservation.serial;
            newest = reservation.serial;
            nodes.copyFrom(reservation.nodes);
            include(left);
            include(right);
            return this;
        }

        private void include(@Nullable Branch child) {
            if (child != null) {
                firstEnd = Math.min(firstEnd, child.firstEnd);
                lastEnd = Math.max(lastEnd, child.lastEnd);
                oldest = Math.min(oldest, child.oldest);
                newest = Math.max(newest, child.newest);
                nodes.or(child.nodes);
            }
        }
    }

    ReservationIndex(int nodes) {
        scratch = new NodeMask(nodes);
    }

    /** Adds a reservation, or takes note of a change to it. */
    void put(AdvanceReservation reservation) {
        remove(reservation);
        if (reservation.floats) {
            floating.add(reservation);
        } else {
            Branch branch = new Branch(reservation, ranks.nextInt());
            branches.put(reservation, branch);
            root = insert(root, branch);
        }
    }

    void remove(AdvanceReservation reservation) {
        floating.remove(reservation);
        Branch branch = branches.remove(reservation);
        if (branch != null) {
            root = delete(requireNonNull(root), branch);
        }
    }

    private static Branch insert(@Nullable Branch tree, Branch added) {
        if (tree == null) {
            return added.with(null, null);
        }
        if (added.precedes(tree)) {
            Branch top = insert(tree.left, added);
            return top.rank > tree.rank
                    ? top.with(top.left, tree.with(top.right, tree.right))
                    : tree.with(top, tree.right);
        }
        Branch top = insert(tree.right, added);
        return top.rank > tree.rank ? top.with(tree.with(tree.left, top.left), top.right) : tree.with(tree.left, top);
    }

    private static @Nullable Branch delete(Branch tree, Branch gone) {
        if (tree.equals(gone)) {
            return join(tree.left, tree.right);
        }
        return gone.precedes(tree)
                ? tree.with(delete(requireNonNull(tree.left), gone), tree.right)
                : tree.with(tree.left, delete(requireNonNull(tree.right), gone));
    }

    private static @Nullable Branch join(@Nullable Branch early, @Nullable Branch late) {
        if (early == null || late == null) {
            return early == null ? late : early;
        }
        return early.rank > late.rank
                ? early.with(early.left, join(early.right, late))
                : late.with(join(early, late.left), late.right);
    }

    Set<AdvanceReservation> floating() {
        return floating;
    }

    /** Those that overlap a span, in no useful order. */
    List<AdvanceReservation> overlapping(long now, long from, long length) {
        List<AdvanceReservation> found = new ArrayList<>();
        floating.stream().filter(one -> one.overlaps(now, from, length)).forEach(found::add);
        collect(root, from, from + length, found);
        return found;
    }

    private static void collect(@Nullable Branch tree, long from, long to, List<AdvanceReservation> found) {
        if (tree != null && tree.firstStart < to && tree.lastEnd > from) {
            collect(tree.left, from, to, found);
            if (tree.start < to && tree.end > from) {
                found.add(tree.reservation);
            }
            collect(tree.right, from, to, found);
        }
    }

    /** The first start of a fixed reservation from a time on, or {@link Times#NEVER}. */
    long nextStart(long time) {
        long next = Times.NEVER;
        for (Branch tree = root; tree != null; tree = tree.start >= time ? tree.left : tree.right) {
            next = tree.start >= time ? tree.start : next;
        }
        return next;
    }

    /**
     * Takes out of {@code nodes} those that are reserved during a span. Each goes to the oldest reservation that has it.
     *
     * @param binds which reservations count; null for all, which is quicker
     * @return the earliest end of a reservation that took a node, or {@link Times#NEVER}
     */
    long take(NodeMask nodes, long now, long from, long length, @Nullable Predicate<AdvanceReservation> binds) {
        return new Search(now, from, from + length, binds).take(nodes);
    }

    private final class Search {
        private final long now;
        private final long from;
        private final long to;
        private final @Nullable Predicate<AdvanceReservation> binds;
        private long earliestEnd = Times.NEVER;

        /** Once one has lost all its nodes to older ones, it pays to ask the same of whole subtrees. */
        private boolean anyLost;

        Search(long now, long from, long to, @Nullable Predicate<AdvanceReservation> binds) {
            this.now = now;
            this.from = from;
            this.to = to;
            this.binds = binds;
        }

        long take(NodeMask nodes) {
            findEarliestEnd(root, nodes);
            if (!floating.isEmpty()) {
                floating.forEach(one -> consider(one, nodes));
            }
            if (earliestEnd != Times.NEVER) {
                subtractOlder(nodes, Long.MAX_VALUE);
            }
            return earliestEnd;
        }

        private void findEarliestEnd(@Nullable Branch tree, NodeMask nodes) {
            if (tree != null
                    && tree.firstEnd < earliestEnd
                    && touches(tree, nodes)
                    && (!anyLost || getsAny(tree.nodes, tree.oldest, nodes))) {
                findEarliestEnd(tree.left, nodes);
                consider(tree.reservation, nodes);
                findEarliestEnd(tree.right, nodes);
            }
        }

        private void consider(AdvanceReservation one, NodeMask nodes) {
            if (one.end(now) < earliestEnd && counts(one) && one.nodes.intersects(nodes)) {
                if (getsAny(one.nodes, one.serial, nodes)) {
                    earliestEnd = one.end(now);
                } else {
                    anyLost = true;
                }
            }
        }

        private boolean getsAny(NodeMask reserved, long serial, NodeMask nodes) {
            scratch.copyFrom(reserved);
            scratch.and(nodes);
            subtractOlder(scratch, serial);
            return !scratch.isEmpty();
        }

        private void subtractOlder(NodeMask nodes, long serial) {
            subtractOlder(root, nodes, serial);
            if (!floating.isEmpty()) {
                floating.forEach(one -> subtractIfOlder(one, nodes, serial));
            }
        }

        private void subtractOlder(@Nullable Branch tree, NodeMask nodes, long serial) {
            if (tree == null || tree.oldest >= serial || !touches(tree, nodes)) {
                return;
            }
            if (binds == null && tree.newest < serial && tree.lastStart < to && tree.firstEnd > from) {
                nodes.andNot(tree.nodes);
            } else {
                subtractIfOlder(tree.reservation, nodes, serial);
                subtractOlder(tree.left, nodes, serial);
                subtractOlder(tree.right, nodes, serial);
            }
        }

        private void subtractIfOlder(AdvanceReservation one, NodeMask nodes, long serial) {
            if (one.serial < serial && counts(one)) {
                nodes.andNot(one.nodes);
            }
        }

        private boolean touches(Branch tree, NodeMask nodes) {
            return tree.firstStart < to && tree.lastEnd > from && tree.nodes.intersects(nodes);
        }

        private boolean counts(AdvanceReservation one) {
            return one.overlaps(now, from, to - from) && (binds == null || binds.test(one));
        }
    }
}
