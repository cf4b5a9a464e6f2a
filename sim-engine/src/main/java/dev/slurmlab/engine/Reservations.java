package dev.slurmlab.engine;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The advance reservations: whom they keep off which nodes, and what happens as they begin and end. */
final class Reservations {
    private static final long START_POLL = 5;

    private final Controller controller;
    private final Clock clock;
    private final List<AdvanceReservation> all = new ArrayList<>();
    private final long overRun;

    Reservations(Controller controller, Site site, Clock clock) {
        this.controller = controller;
        this.clock = clock;
        long minutes = site.settings().count("ResvOverRun", 0);
        overRun = minutes == Integer.MAX_VALUE ? Durations.UNLIMITED : 60 * minutes;
    }

    List<AdvanceReservation> all() {
        return all;
    }

    Optional<AdvanceReservation> find(String name) {
        return all.stream().filter(reservation -> reservation.name.equals(name)).findFirst();
    }

    /** Puts a new or changed reservation into force. */
    void put(AdvanceReservation reservation) {
        while (reservation.recurs() && !reservation.floats && reservation.end(clock.now()) <= clock.now()) {
            reservation.advance(controller.site.zone());
        }
        if (!all.contains(reservation)) {
            all.add(reservation);
        }
        setTimers(reservation);
        if (reservation.flags.has("MAGNETIC")) {
            controller.jobs.pending().forEach(controller.admission::reconsider);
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
        if (!reservation.flexible) {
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
        all.remove(reservation);
        reservation.ended = true;
        reservation.timers.forEach(Clock.Timer::cancel);
        if (reservation.flexible || reservation.flags.has("NO_HOLD_JOBS_AFTER_END")) {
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
        long earliestEnd = Times.NEVER;
        for (int i = 0; i < all.size(); i++) {
            AdvanceReservation other = all.get(i);
            boolean binds = !other.equals(own) && (!confined || other.maintenance) && other.nodes.intersects(nodes);
            if (binds && reaches(other, start, duration)) {
                nodes.andNot(other.nodes);
                earliestEnd = Math.min(earliestEnd, other.end(now));
            }
        }
        return earliestEnd;
    }

    /** Whether a span overlaps a reservation; notes when a span that starts now would come to do so. */
    boolean reaches(AdvanceReservation reservation, long start, long duration) {
        long now = clock.now();
        boolean overlaps = reservation.overlaps(now, start, duration);
        if (reservation.floats) {
            clock.answerExpires(now);
        } else if (!overlaps && start <= now && reservation.start > now) {
            clock.answerExpires(reservation.start - duration + 1);
        }
        return overlaps;
    }

    /** Whether maintenance closes all of a partition over a span that starts now. */
    boolean isUnderMaintenance(PartitionPolicy policy, long duration) {
        return all.stream()
                .anyMatch(one ->
                        one.maintenance && one.nodes.containsAll(policy.nodes) && reaches(one, clock.now(), duration));
    }

    /** The time after which reservations bring nothing new to a pending job. */
    long settledAfter(long lastActivity) {
        long week = 7 * 86_400L;
        return all.stream()
                .filter(one -> !one.floats)
                .mapToLong(one -> one.recurs()
                        ? Math.max(lastActivity + week, one.start)
                        : one.duration >= Durations.YEAR ? one.start : one.end(lastActivity))
                .reduce(lastActivity, Math::max);
    }
}
