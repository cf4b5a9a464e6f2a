package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.Shortcuts;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import java.util.List;

/** Finds one entry's earliest start among the holds so far, retrying as Slurm's {@code _attempt_backfill} does. */
final class Planner {
    /** The nodes and amounts of the latest plan. */
    final Estimate estimate;
    /** The nodes that were open to it. */
    final NodeMask candidates;

    private final SchedulerContext context;
    private final Shortcuts shortcuts;
    private final Parameters parameters;
    private final NodeSpace space;
    private final LicenseSpace licenses;
    /** The nodes that the entry could use if nothing were held. */
    private final NodeMask base;

    private final Leaps leaps;
    private final int largestNode;

    private boolean tested;
    private long retryTime;
    private boolean askedAboutFuture;
    private boolean outranWindow;
    private boolean deferred;

    Planner(SchedulerContext context, Parameters parameters, NodeSpace space, LicenseSpace licenses) {
        this.context = context;
        shortcuts = context.shortcuts();
        this.parameters = parameters;
        this.space = space;
        this.licenses = licenses;
        Cluster cluster = context.site().cluster();
        estimate = new Estimate(cluster.size());
        candidates = new NodeMask(cluster.size());
        base = new NodeMask(cluster.size());
        leaps = new Leaps(shortcuts, space, cluster.size());
        largestNode = cluster.nodes().stream().mapToInt(Node::cpus).max().orElse(1);
    }

    void beginCycle() {
        askedAboutFuture = false;
        deferred = false;
        outranWindow = false;
    }

    /** Notes when the running jobs would make will-run's answers differ. */
    void endCycle() {
        List<Job> running = context.running();
        if (askedAboutFuture && !running.isEmpty()) {
            space.differsFrom(running.get(0).expectedEnd());
        }
        if (!outranWindow) {
            return;
        }
        // An answer beyond the window is some running job's end, so it cannot come within it before the first of those.
        int low = 0;
        int high = running.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (running.get(middle).expectedEnd() < space.end()) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        if (low < running.size()) {
            space.beyondWindow(running.get(low).expectedEnd());
        }
    }

    /** Whether the latest plan got as far as will-run, which is what bf_max_job_test counts. */
    boolean tested() {
        return tested;
    }

    /** Whether this cycle has put some job later than will-run would have, which stamps it as updated. */
    boolean deferredAny() {
        return deferred;
    }

    /** The retry time of the latest trial, or {@link Times#NEVER}. */
    long retryTime() {
        return retryTime;
    }

    /**
     * Plans an entry.
     *
     * @param earliest the first trial time
     * @return its start, which may lie beyond the window; or {@link Times#NEVER}
     */
    long plan(QueueEntry entry, long earliest, long duration, boolean nowOnly) {
        boolean fixed = !Cycle.inFull(context) && shortcuts.hasFixedCandidates(entry);
        boolean mayLeap = fixed && !nowOnly && !parameters.plansLicenses && !parameters.collisionsComeFirst;
        long start = plan(entry, earliest, duration, nowOnly, fixed, mayLeap);
        if (mayLeap) {
            leaps.planned(entry, start);
        }
        // One of the trials that were passed over may have got as far as will-run.
        return mayLeap && !tested ? plan(entry, earliest, duration, false, true, false) : start;
    }

    private long plan(QueueEntry entry, long earliest, long duration, boolean nowOnly, boolean fixed, boolean mayLeap) {
        tested = false;
        long trial = earliest;
        long limit = parameters.limit(entry);
        if (fixed) {
            context.candidates(entry, trial, limit, base);
        }
        while (trial < Times.NEVER) {
            trial = mayLeap ? leaps.past(entry, base, trial, duration) : licensed(entry, trial, duration);
            if (trial >= space.end() || (nowOnly && trial > context.now())) {
                space.beyondWindow(Math.max(trial, space.end()));
                break;
            }
            long reservationEnd = fixed ? Times.NEVER : context.candidates(entry, trial, limit, base);
            long ownersLeave = fixed ? Times.NEVER : context.ownersLeave(entry, trial, limit);
            if (ownersLeave != Times.NEVER) {
                askedAboutFuture = true;
                if (base.count() < entry.demand().minNodes() || !entry.demand().hasRequiredNodes(base)) {
                    trial = ownersLeave;
                    continue;
                }
            }
            if (reservationEnd != Times.NEVER
                    && (base.isEmpty() || !entry.demand().hasRequiredNodes(base))) {
                trial = nowOnly ? Times.NEVER : afterReservations(entry, reservationEnd, limit);
                continue;
            }
            long start = tryAt(entry, trial, duration, nowOnly, reservationEnd, ownersLeave);
            if (start == Times.NEVER) {
                trial = retryTime;
            } else if (start > trial && start < space.end() && collides(entry, start, duration)) {
                trial = start;
            } else if (parameters.collisionsComeFirst && start > retryTime) {
                trial = retryTime;
            } else {
                return start;
            }
        }
        return Times.NEVER;
    }

    /**
     * The next trial time. Trying at each reservation's end never passes the first opening, so the ends before it can
     * be skipped.
     */
    private long afterReservations(QueueEntry entry, long firstEnd, long duration) {
        return Cycle.inFull(context) || parameters.plansLicenses
                ? firstEnd
                : shortcuts.reservedUntil(entry, firstEnd, duration, space.end());
    }

    private long licensed(QueueEntry entry, long trial, long duration) {
        if (!parameters.plansLicenses || entry.job().request().licenses().isEmpty()) {
            return trial;
        }
        space.differsFrom(context.now());
        return licenses.earliest(entry.job(), trial, duration);
    }

    /** One trial. If it fails, {@link #retryTime} says when to try again. */
    private long tryAt(
            QueueEntry entry, long trial, long duration, boolean nowOnly, long reservationEnd, long ownersLeave) {
        int first = space.sliceAt(trial);
        int last = space.lastSlice(trial, duration);
        retryTime = reservationEnd == Times.NEVER || nowOnly ? Times.NEVER : retryAfter(reservationEnd);
        int release = nowOnly ? NodeSpace.NONE : space.nextRelease(base, first, last, retryTime);
        retryTime = release == NodeSpace.NONE ? retryTime : space.begin(release);
        retryTime = retryTime == Times.NEVER && !nowOnly ? ownersLeave : retryTime;
        candidates.copyFrom(base);
        space.keepUnheld(candidates, first, last);
        if (parameters.holdsCloseBlocks && entry.demand().wholeBlocks()) {
            candidates.andNot(entry.footprint(heldIn(first, last)));
        }
        if (candidates.count() < nodesNeeded(entry)) {
            if (release != NodeSpace.NONE
                    && release <= last
                    && !entry.demand().wholeBlocks()
                    && Math.min(reservationEnd, ownersLeave) == Times.NEVER
                    && !Cycle.inFull(context)) {
                candidates.copyFrom(base);
                skipPast(
                        space.blockingSlice(candidates, first, last, nodesNeeded(entry)),
                        release,
                        entry,
                        trial,
                        duration);
            }
            return Times.NEVER;
        }
        return entry.demand().hasRequiredNodes(candidates) ? askWillRun(entry, trial, nowOnly) : Times.NEVER;
    }

    private NodeMask heldIn(int first, int last) {
        NodeMask unheld = context.upNodes().copy();
        space.keepUnheld(unheld, first, last);
        NodeMask held = context.upNodes().copy();
        held.andNot(unheld);
        return held;
    }

    private long retryAfter(long reservationEnd) {
        long time = parameters.roundUp(reservationEnd) + 1;
        if (time >= space.end()) {
            space.beyondWindow(time);
        }
        return time < space.end() ? time : Times.NEVER;
    }

    /** Slurm calls will-run whenever the node count suffices. Once that call is counted, hopeless ones can be spared. */
    private int nodesNeeded(QueueEntry entry) {
        Demand demand = entry.demand();
        return tested && !Cycle.inFull(context)
                ? Math.max(demand.minNodes(), (demand.cpus() - 1) / largestNode + 1)
                : demand.minNodes();
    }

    /** Moves the retry time past a slice in which too many nodes are held, unless a reservation could alter it. */
    private void skipPast(int blocking, int firstRelease, QueueEntry entry, long trial, long duration) {
        if (parameters.plansLicenses
                || context.candidates(entry, trial, space.begin(blocking) - trial + parameters.limit(entry), candidates)
                        != Times.NEVER) {
            return;
        }
        int release = firstRelease;
        while (release != NodeSpace.NONE && release <= blocking) {
            release = space.nextRelease(base, release, space.sliceAt(space.begin(release) + duration), Times.NEVER);
        }
        retryTime = release == NodeSpace.NONE ? Times.NEVER : space.begin(release);
    }

    private long askWillRun(QueueEntry entry, long trial, boolean nowOnly) {
        long now = context.now();
        tested = true;
        askedAboutFuture |= !nowOnly;
        // A start beyond the window is only ever shown, so the fast path does not work it out.
        long unbounded = Cycle.inFull(context) || parameters.boundsWillRun ? Times.NEVER : space.end() - 1;
        boolean bounded = retryTime != Times.NEVER && !parameters.collisionsComeFirst;
        long latest = retryTime == Times.NEVER ? unbounded : bounded ? retryTime : Math.max(unbounded, retryTime);
        long giveUpAfter = nowOnly ? now : latest;
        long answer = context.willRun(entry, candidates, trial, giveUpAfter, estimate);
        if (answer > giveUpAfter || answer >= Times.NEVER) {
            outranWindow |= !nowOnly && !bounded;
            return Times.NEVER;
        }
        outranWindow |= answer >= space.end();
        deferred |= trial > now && answer <= trial;
        long start = Math.max(answer, trial);
        if (start <= now && estimate.nodes().intersects(context.completingNodes())) {
            space.differsFrom(now);
            return now + 1;
        }
        return start;
    }

    /** Slurm's {@code _test_resv_overlap}: whether a node just chosen is held at any time during the job. */
    private boolean collides(QueueEntry entry, long start, long duration) {
        return space.firstConflict(
                        entry.footprint(estimate.nodes()),
                        parameters.roundDown(start),
                        parameters.holdEnd(start, duration))
                != Times.NEVER;
    }

    /**
     * The limit with which to start an entry that is planned for now. If that stretches {@code --time-min}, the
     * candidates are narrowed to the nodes that stay free for so long.
     */
    long limitToGrant(QueueEntry entry) {
        long least = entry.shortestLimit();
        if (least == entry.timeLimit() || !parameters.stretchesTimeMin) {
            return least;
        }
        long now = context.now();
        long limit = entry.timeLimit();
        long conflict = space.firstConflict(estimate.nodes(), now, now + limit);
        limit = conflict == Times.NEVER ? limit : Math.max(least, (conflict - now) / 60 * 60);
        if (!staysUnreserved(entry, limit)) {
            long tooLong = limit / 60;
            long minutes = least / 60;
            while (tooLong - minutes > 1) {
                long middle = (minutes + tooLong) >>> 1;
                if (staysUnreserved(entry, 60 * middle)) {
                    minutes = middle;
                } else {
                    tooLong = middle;
                }
            }
            limit = 60 * minutes;
        }
        space.keepUnheld(candidates, 0, space.sliceAt(now + limit - 1));
        return limit;
    }

    private boolean staysUnreserved(QueueEntry entry, long limit) {
        context.candidates(entry, context.now(), limit, base);
        return base.containsAll(estimate.nodes());
    }
}
