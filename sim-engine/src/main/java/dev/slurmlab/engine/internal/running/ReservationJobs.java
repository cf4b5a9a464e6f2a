package dev.slurmlab.engine.internal.running;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.admission.Admission;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingJobs;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.List;

/** What becomes of a reservation's jobs as it begins, changes and ends. */
public final class ReservationJobs {
    private final Clock clock;
    private final JobTable jobTable;
    private final NodeTable nodeTable;
    private final PendingJobs pending;
    private final Eligibility eligibility;
    private final Admission admission;
    private final Lifecycle lifecycle;
    private final long overRun;

    public ReservationJobs(
            Site site,
            Reservations reservations,
            Clock clock,
            JobTable jobTable,
            NodeTable nodeTable,
            PendingJobs pending,
            Eligibility eligibility,
            Admission admission,
            Lifecycle lifecycle) {
        this.clock = clock;
        this.jobTable = jobTable;
        this.nodeTable = nodeTable;
        this.pending = pending;
        this.eligibility = eligibility;
        this.admission = admission;
        this.lifecycle = lifecycle;
        long minutes = site.settings().count("ResvOverRun", 0);
        overRun = minutes == Integer.MAX_VALUE ? Durations.UNLIMITED : 60 * minutes;
        reservations.magnetPut.connect(magnet -> jobTable.pending().forEach(admission::reconsider));
        reservations.changed.connect(this::review);
        reservations.expired.connect(this::kill);
        reservations.removed.connect(this::setFree);
    }

    private void review(AdvanceReservation reservation) {
        for (LiveJob job : reservation.wanted ? pending.all() : List.<LiveJob>of()) {
            for (Entry entry : job.entries) {
                if (reservation.equals(entry.reservation())) {
                    eligibility.reviewSoon(job);
                }
            }
        }
    }

    private void kill(AdvanceReservation reservation) {
        if (reservation.wanted && !reservation.flexible) {
            for (LiveJob job : nodeTable.running()) {
                if (reservation.equals(job.entry().reservation())) {
                    // A check in the very second of the end does not yet find it past.
                    lifecycle.killAtCheck(job, clock.now() + overRun + 1);
                }
            }
        }
    }

    private void setFree(AdvanceReservation reservation) {
        for (LiveJob job : reservation.wanted ? pending.all() : List.<LiveJob>of()) {
            if (PendingReasons.BAD_CONSTRAINTS.equals(job.hold)
                    && reservation.equals(job.entry().reservation())) {
                job.hold = PendingReasons.HELD_BY_ADMIN;
            }
        }
        if (reservation.wanted && (reservation.flexible || reservation.flags.has("NO_HOLD_JOBS_AFTER_END"))) {
            for (LiveJob job : jobTable.pending()) {
                if (job.request.reservation().equals(reservation.name)) {
                    job.request = job.request.toBuilder().reservation("").build();
                    admission.reconsider(job);
                }
            }
        }
    }
}
