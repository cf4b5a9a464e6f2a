package dev.slurmlab.engine;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.jobs.Recorder;
import dev.slurmlab.engine.internal.nodes.NodeStates;
import dev.slurmlab.engine.internal.nodes.PowerSaving;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingJobs;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.scheduling.PassReasons;
import dev.slurmlab.engine.internal.scheduling.PassRules;
import dev.slurmlab.engine.internal.starting.NodeFinder;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Timers;

/** When a run is over, and what is reported then. */
final class RunEnd {
    /** How long stuck jobs are watched after the last activity, in case ageing reorders them. */
    private static final long SETTLING_TIME = 6 * 3600;

    /** The same for a job that a node filter refuses, which may go by the hour or the day of the week. */
    private static final long FILTER_TIME = 7 * 86_400;

    private final RunListener listener;
    private final Timers timers;
    private final Changes changes;
    private final JobTable jobTable;
    private final Recorder recorder;
    private final NodeStates nodeStates;
    private final PowerSaving power;
    private final LimitKeeper limits;
    private final Reservations reservations;
    private final PendingJobs pending;
    private final Eligibility eligibility;
    private final PassReasons reasons;
    private final NodeFinder finder;
    private final long watch;
    private final long lastSiteCommand;
    private long settledAt = Times.NEVER;
    private long settledFor = -1;
    private boolean refilling;

    RunEnd(
            Site site,
            PassRules rules,
            RunListener listener,
            Timers timers,
            Changes changes,
            JobTable jobTable,
            Recorder recorder,
            NodeStates nodeStates,
            PowerSaving power,
            LimitKeeper limits,
            Reservations reservations,
            PendingJobs pending,
            Eligibility eligibility,
            PassReasons reasons,
            NodeFinder finder) {
        this.finder = finder;
        this.listener = listener;
        this.timers = timers;
        this.changes = changes;
        this.jobTable = jobTable;
        this.recorder = recorder;
        this.nodeStates = nodeStates;
        this.power = power;
        this.limits = limits;
        this.reservations = reservations;
        this.pending = pending;
        this.eligibility = eligibility;
        this.reasons = reasons;
        watch = rules.interval() % Times.NEVER + SETTLING_TIME;
        lastSiteCommand = site.commands().stream().mapToLong(AdminCommand::time).reduce(0, Math::max);
    }

    /** With no event left in the workload, the time after which nothing can change. */
    long lastUsefulTime(long nextStep) {
        if (timers.anyAwaited() || eligibility.nextReview() != Times.NEVER) {
            return Times.NEVER;
        }
        long last = changes.lastActivity();
        if (jobTable.isEmpty()) {
            return last;
        }
        if (settledFor != last) {
            refilling = awaitsRefill();
            settledAt = Math.max(lastSiteCommand, reservations.settledAfter(last))
                    + watch
                    + (pending.all().stream().anyMatch(finder::isFilteredForGood) ? FILTER_TIME : 0);
            settledFor = last;
        }
        // In fixed strides, so that the end does not depend on which steps were skipped.
        while (refilling && nextStep > settledAt && settledAt < last + Durations.YEAR) {
            refilling = awaitsRefill();
            settledAt += watch;
        }
        return settledAt;
    }

    private boolean awaitsRefill() {
        return pending.all().stream().flatMap(job -> job.entries.stream()).anyMatch(limits::awaitsRefill);
    }

    /** Records all that is still going on. */
    void report(long time) {
        for (LiveJob job : jobTable.all()) {
            if (!job.state.isEnded()) {
                recorder.flush(job);
                listener.recorded(recorder.of(job, reasons.of(job)), job.submission);
            }
        }
        nodeStates.reportOpenOutages(time);
        power.reportOff(time);
        reservations.all().forEach(reservation -> reservations.report(reservation, time));
        recorder.close(time);
    }
}
