package dev.slurmlab.engine.internal.reservations;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.BlockMap;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import dev.slurmlab.engine.internal.terms.PartitionPolicy;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Effort;
import dev.slurmlab.engine.internal.time.Horizon;
import dev.slurmlab.engine.internal.time.Signal;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The advance reservations: whom they keep off which nodes, and what happens as they begin and end. */
public final class Reservations {
    private static final long START_POLL = 5;

    /** With fewer reservations, the index is as quick as the cache. */
    private static final int WORTH_CACHING = 16;

    /** One was made or changed that draws jobs in by itself. */
    public final Signal<AdvanceReservation> magnetPut = new Signal<>();

    /** One has begun, changed or gone, so that its jobs may or may not be eligible. */
    public final Signal<AdvanceReservation> changed = new Signal<>();

    public final Signal<AdvanceReservation> expired = new Signal<>();
    public final Signal<AdvanceReservation> removed = new Signal<>();

    private final Site site;
    private final RunListener listener;
    private final Timers timers;
    private final Changes changes;
    private final Horizon horizon;
    private final Effort effort;
    private final Clock clock;
    private final Map<String, AdvanceReservation> byName = new LinkedHashMap<>();
    private final Set<AdvanceReservation> magnets = new TreeSet<>(Comparator.comparingLong(one -> one.serial));
    private final ReservationIndex index;
    private final Closures closures;
    private final TrialCache trials;

    // Most sites have none of these kinds, and then need not be searched for one.
    private boolean hadMaintenance;
    private boolean hadLicenses;
    private boolean hadCores;

    public Reservations(
            Site site,
            Clock clock,
            RunListener listener,
            Timers timers,
            Changes changes,
            Horizon horizon,
            Effort effort) {
        this.site = site;
        this.listener = listener;
        this.timers = timers;
        this.changes = changes;
        this.horizon = horizon;
        this.effort = effort;
        this.clock = clock;
        index = new ReservationIndex(site.cluster().size());
        closures = new Closures(index, site.cluster().size());
        trials = new TrialCache(index);
    }

    /** In order of creation. */
    public Collection<AdvanceReservation> all() {
        return byName.values();
    }

    public Set<AdvanceReservation> magnets() {
        return magnets;
    }

    public List<AdvanceReservation> overlapping(long start, long duration) {
        return index.overlapping(clock.now(), start, duration);
    }

    /** Whether any has ever taken only some cores of a node. */
    public boolean hadCores() {
        return hadCores;
    }

    public Optional<AdvanceReservation> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Puts a new or changed reservation into force. */
    public void put(AdvanceReservation reservation) {
        while (reservation.recurs() && !reservation.floats && reservation.end(clock.now()) <= clock.now()) {
            reservation.advance(site.zone());
        }
        byName.put(reservation.name, reservation);
        hadMaintenance |= reservation.maintenance;
        hadCores |= !reservation.cpus.isEmpty();
        hadLicenses |= !reservation.licenses.isEmpty();
        index.put(reservation);
        trials.forget();
        setTimers(reservation);
        if (reservation.flags.has("MAGNETIC")) {
            magnets.add(reservation);
            magnetPut.send(reservation);
        } else {
            magnets.remove(reservation);
        }
        reviewJobsOf(reservation);
        changes.wantPass(StateChange.RESERVATIONS, null);
    }

    private void setTimers(AdvanceReservation reservation) {
        reservation.timers.forEach(Timers.Timer::cancel);
        reservation.timers.clear();
        if (!reservation.floats) {
            long start = Math.max(reservation.start, clock.now());
            reservation.timers.add(timers.inBackground(start, () -> reviewJobsOf(reservation)));
            reservation.timers.add(timers.inBackground(
                    clock.tickFrom(start, START_POLL), () -> changes.wantPass(StateChange.RESERVATIONS, null)));
            reservation.timers.add(timers.inBackground(reservation.end(clock.now()), () -> expire(reservation)));
        }
    }

    private void expire(AdvanceReservation reservation) {
        expired.send(reservation);
        if (reservation.recurs()) {
            report(reservation, clock.now());
            reservation.advance(site.zone());
            put(reservation);
        } else {
            remove(reservation);
        }
    }

    public void remove(AdvanceReservation reservation) {
        report(reservation, clock.now());
        byName.remove(reservation.name);
        magnets.remove(reservation);
        index.remove(reservation);
        reservation.ended = true;
        reservation.timers.forEach(Timers.Timer::cancel);
        removed.send(reservation);
        reviewJobsOf(reservation);
    }

    private void reviewJobsOf(AdvanceReservation reservation) {
        changes.note(StateChange.RESERVATIONS, null);
        changed.send(reservation);
    }

    public void report(AdvanceReservation reservation, long now) {
        if (reservation.start(now) < now) {
            listener.reservation(reservation.describe(site.cluster(), now, Math.min(now, reservation.end(now))));
        }
    }

    /**
     * Narrows {@code nodes} to what an entry may use over a span, as Slurm's {@code job_test_resv} does.
     *
     * @return the earliest end of a reservation that took nodes away, or {@link Times#NEVER}
     */
    public long restrict(Entry entry, long start, long duration, NodeMask nodes) {
        long now = clock.now();
        AdvanceReservation own = entry.reservation();
        boolean confined = own != null && !own.flexible && !own.allNodes().isEmpty();
        if (own != null && !own.flexible && (own.ended || !own.overlaps(now, start, 1))) {
            nodes.clear();
        } else if (own != null && confined) {
            nodes.and(own.allNodes());
        }
        if (byName.isEmpty()) {
            return Times.NEVER;
        }
        Predicate<AdvanceReservation> binds =
                own == null ? null : other -> !other.equals(own) && (!confined || other.maintenance);
        if (start <= now) {
            noteNextStart(start + duration, duration);
        }
        BlockMap blocks = blocksAvoided(entry);
        if (!index.floating().isEmpty()
                && index.floating().stream()
                        .anyMatch(one -> (binds == null || binds.test(one))
                                && (blocks != null || one.nodes.intersects(nodes)))) {
            horizon.answerExpires(now);
        }
        if (blocks != null) {
            return takeBlocks(blocks, nodes, start, duration);
        }
        return own == null && start >= now && byName.size() >= WORTH_CACHING && !effort.exhaustive
                ? trials.take(nodes, now, start, duration)
                : index.take(nodes, now, start, duration, binds);
    }

    /** A job with its blocks to itself shares none with a reservation, unless it is in one. */
    private static @Nullable BlockMap blocksAvoided(Entry entry) {
        return entry.reservation() == null && entry.demand().wholeBlocks() ? entry.policy().blocks : null;
    }

    private long takeBlocks(BlockMap blocks, NodeMask nodes, long start, long duration) {
        NodeMask before = nodes.copy();
        long earliestEnd = Times.NEVER;
        for (AdvanceReservation reservation : overlapping(start, duration)) {
            NodeMask closed = reservation.allNodes().copy();
            blocks.widen(closed);
            nodes.andNot(closed);
            earliestEnd = closed.intersects(before) ? Math.min(earliestEnd, reservation.end(clock.now())) : earliestEnd;
        }
        return earliestEnd;
    }

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    /** A time until which reservations leave the entry no start, from {@code start} on; see {@link Closures}. */
    public long closedUntil(Entry entry, long start, long duration, long enough) {
        return entry.reservation() == null && blocksAvoided(entry) == null
                ? closures.closedUntil(entry.nodeRequest, start, duration, enough)
                : start;
    }

    /** A reservation is about to be changed or deleted. */
    public void revise() {
        closures.forget();
        trials.forget();
    }

    /** Those that have some of a licence during a span that starts now, other than the entry's own. */
    List<AdvanceReservation> withLicense(String name, Entry entry, long duration) {
        return hadLicenses
                ? reaching(duration, one -> one.licenses.getOrDefault(name, 0L) > 0 && !one.equals(entry.reservation()))
                : List.of();
    }

    /** Those that overlap a span that starts now; notes when time alone would change that. */
    private List<AdvanceReservation> reaching(long duration, Predicate<AdvanceReservation> matters) {
        noteNextStart(clock.now() + duration, duration);
        if (index.floating().stream().anyMatch(matters)) {
            horizon.answerExpires(clock.now());
        }
        return overlapping(clock.now(), duration).stream().filter(matters).toList();
    }

    /** Notes when a span of this length, moving on from its present end, meets another reservation. */
    private void noteNextStart(long end, long duration) {
        long next = index.nextStart(end);
        if (next != Times.NEVER) {
            horizon.answerExpires(next - duration + 1);
        }
    }

    /** Whether maintenance closes all of a partition over a span that starts now. */
    public boolean isUnderMaintenance(PartitionPolicy policy, long duration) {
        return hadMaintenance
                && !reaching(duration, one -> one.maintenance && one.nodes.containsAll(policy.nodes))
                        .isEmpty();
    }

    /** The time after which reservations bring nothing new to a pending job. */
    public long settledAfter(long lastActivity) {
        long week = 7 * 86_400L;
        return all().stream()
                .filter(one -> !one.floats)
                .mapToLong(one -> one.recurs()
                        ? Math.max(lastActivity + week, one.start)
                        : one.duration >= Durations.YEAR ? one.start : one.end(lastActivity))
                .reduce(lastActivity, Math::max);
    }

    /** The present or next occurrence of each. */
    public List<Reservation> describe(Cluster cluster) {
        long now = clock.now();
        return all().stream()
                .map(one -> one.describe(cluster, now, one.end(now)))
                .toList();
    }
}
