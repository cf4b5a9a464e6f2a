package dev.slurmlab.engine;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Site;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The advance reservations: whom they keep off which nodes, and what happens as they begin and end. */
final class Reservations {
    private static final long START_POLL = 5;

    /** With fewer reservations, the index is as quick as the cache. */
    private static final int WORTH_CACHING = 16;

    private final Controller controller;
    private final Clock clock;
    private final Map<String, AdvanceReservation> byName = new LinkedHashMap<>();
    private final Set<AdvanceReservation> magnets = new TreeSet<>(Comparator.comparingLong(one -> one.serial));
    private final ReservationIndex index;
    private final Closures closures;
    private final TrialCache trials;
    private final long overRun;

    // Most sites have neither kind, and then need not be searched for one.
    private boolean hadMaintenance;
    private boolean hadLicenses;

    Reservations(Controller controller, Site site, Clock clock) {
        this.controller = controller;
        this.clock = clock;
        index = new ReservationIndex(site.cluster().size());
        closures = new Closures(index, site.cluster().size());
        trials = new TrialCache(index);
        long minutes = site.settings().count("ResvOverRun", 0);
        overRun = minutes == Integer.MAX_VALUE ? Durations.UNLIMITED : 60 * minutes;
    }

    /** In order of creation. */
    Collection<AdvanceReservation> all() {
        return byName.values();
    }

    Set<AdvanceReservation> magnets() {
        return magnets;
    }

    List<AdvanceReservation> overlapping(long start, long duration) {
        return index.overlapping(clock.now(), start, duration);
    }

    Optional<AdvanceReservation> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Puts a new or changed reservation into force. */
    void put(AdvanceReservation reservation) {
        while (reservation.recurs() && !reservation.floats && reservation.end(clock.now()) <= clock.now()) {
            reservation.advance(controller.site.zone());
        }
        byName.put(reservation.name, reservation);
        hadMaintenance |= reservation.maintenance;
        hadLicenses |= !reservation.licenses.isEmpty();
        index.put(reservation);
        trials.forget();
        setTimers(reservation);
        if (reservation.flags.has("MAGNETIC")) {
            magnets.add(reservation);
            controller.jobs.pending().forEach(controller.admission::reconsider);
        } else {
            magnets.remove(reservation);
        }
        reviewJobsOf(reservation);
        controller.mainPass.request();
    }

    private void setTimers(AdvanceReservation reservation) {
        reservation.timers.forEach(Clock.Timer::cancel);
        reservation.timers.clear();
        if (!reservation.floats) {
            long start = Math.max(reservation.start, clock.now());
            reservation.timers.add(clock.inBackground(start, () -> reviewJobsOf(reservation)));
            reservation.timers.add(clock.inBackground(clock.tickFrom(start, START_POLL), controller.mainPass::request));
            reservation.timers.add(clock.inBackground(reservation.end(clock.now()), () -> expire(reservation)));
        }
    }

    private void expire(AdvanceReservation reservation) {
        if (reservation.wanted && !reservation.flexible) {
            for (LiveJob job : controller.nodes.running()) {
                if (reservation.equals(job.entry().reservation())) {
                    controller.lifecycle.killAtCheck(job, clock.now() + overRun);
                }
            }
        }
        if (reservation.recurs()) {
            report(reservation, clock.now());
            reservation.advance(controller.site.zone());
            put(reservation);
        } else {
            remove(reservation);
        }
    }

    void remove(AdvanceReservation reservation) {
        report(reservation, clock.now());
        byName.remove(reservation.name);
        magnets.remove(reservation);
        index.remove(reservation);
        reservation.ended = true;
        reservation.timers.forEach(Clock.Timer::cancel);
        if (reservation.wanted && (reservation.flexible || reservation.flags.has("NO_HOLD_JOBS_AFTER_END"))) {
            for (LiveJob job : controller.jobs.pending()) {
                if (job.request.reservation().equals(reservation.name)) {
                    job.request = job.request.toBuilder().reservation("").build();
                    controller.admission.reconsider(job);
                }
            }
        }
        reviewJobsOf(reservation);
    }

    private void reviewJobsOf(AdvanceReservation reservation) {
        clock.changed();
        if (!reservation.wanted) {
            return;
        }
        for (LiveJob job : controller.priorities.pending()) {
            for (Entry entry : job.entries) {
                if (reservation.equals(entry.reservation())) {
                    controller.eligibility.reviewSoon(job);
                }
            }
        }
    }

    void report(AdvanceReservation reservation, long now) {
        if (reservation.start(now) < now) {
            controller.listener.reservation(
                    reservation.describe(controller.site.cluster(), now, Math.min(now, reservation.end(now))));
        }
    }

    /**
     * Narrows {@code nodes} to what an entry may use over a span.
     *
     * @return the earliest end of a reservation that took nodes away, or {@link Times#NEVER}
     */
    long restrict(Entry entry, long start, long duration, NodeMask nodes) {
        long now = clock.now();
        AdvanceReservation own = entry.reservation();
        boolean confined = own != null && !own.flexible && !own.nodes.isEmpty();
        if (own != null && !own.flexible && (own.ended || !own.overlaps(now, start, 1))) {
            nodes.clear();
        } else if (own != null && confined) {
            nodes.and(own.nodes);
        }
        if (byName.isEmpty()) {
            return Times.NEVER;
        }
        Predicate<AdvanceReservation> binds =
                own == null ? null : other -> !other.equals(own) && (!confined || other.maintenance);
        if (start <= now) {
            noteNextStart(start + duration, duration);
        }
        if (!index.floating().isEmpty()
                && index.floating().stream()
                        .anyMatch(one -> (binds == null || binds.test(one)) && one.nodes.intersects(nodes))) {
            clock.answerExpires(now);
        }
        return own == null && start >= now && byName.size() >= WORTH_CACHING && !controller.exhaustive()
                ? trials.take(nodes, now, start, duration)
                : index.take(nodes, now, start, duration, binds);
    }

    /** A time until which reservations leave the entry no start, from {@code start} on; see {@link Closures}. */
    long closedUntil(Entry entry, long start, long duration, long enough) {
        return entry.reservation() == null ? closures.closedUntil(entry.shape, start, duration, enough) : start;
    }

    /** A reservation is about to be changed or deleted. */
    void revise() {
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
            clock.answerExpires(clock.now());
        }
        return overlapping(clock.now(), duration).stream().filter(matters).toList();
    }

    /** Notes when a span of this length, moving on from its present end, meets another reservation. */
    private void noteNextStart(long end, long duration) {
        long next = index.nextStart(end);
        if (next != Times.NEVER) {
            clock.answerExpires(next - duration + 1);
        }
    }

    /** Whether maintenance closes all of a partition over a span that starts now. */
    boolean isUnderMaintenance(PartitionPolicy policy, long duration) {
        return hadMaintenance
                && !reaching(duration, one -> one.maintenance && one.nodes.containsAll(policy.nodes))
                        .isEmpty();
    }

    /** The time after which reservations bring nothing new to a pending job. */
    long settledAfter(long lastActivity) {
        long week = 7 * 86_400L;
        return all().stream()
                .filter(one -> !one.floats)
                .mapToLong(one -> one.recurs()
                        ? Math.max(lastActivity + week, one.start)
                        : one.duration >= Durations.YEAR ? one.start : one.end(lastActivity))
                .reduce(lastActivity, Math::max);
    }
}
