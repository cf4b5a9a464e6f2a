package dev.slurmlab.inspect.explain;

import com.google.common.collect.Iterables;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.explain.Explanation.Obstacle;
import dev.slurmlab.inspect.explain.Explanation.Role;
import dev.slurmlab.inspect.explain.Explanation.Spell;
import dev.slurmlab.inspect.explain.Explanation.Standing;
import dev.slurmlab.inspect.internal.replay.Replay;
import dev.slurmlab.inspect.predict.RebuiltPast;
import dev.slurmlab.store.RunStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows a pending job through a replay, whose main pass keeps its reason on the fast path too, or through a rebuilt history. */
final class ReplayedWait {
    private static final int MOST_READINGS = 20_000;

    /** Looking at the whole queue costs far more than reading one reason. */
    private static final int REGULAR_LOOKS = 300;

    private static final int MOST_LOOKS = 1000;

    private final JobRecord record;
    private final Overtaking overtaking;
    private final List<Spell> spells = new ArrayList<>();
    private final List<Standing> standings = new ArrayList<>();
    private final Map<Obstacle, Long> seconds = new LinkedHashMap<>();
    private List<Obstacle> current = List.of();
    private List<String> lastHolders = List.of();
    private String lastLimit = "";
    private @Nullable Job job;
    private String shown = "";
    private String reason = "";
    private String detail = "";
    private int looks;

    private final boolean scheduled;

    private ReplayedWait(JobRecord record, long until, boolean scheduled) {
        this.record = record;
        this.scheduled = scheduled;
        overtaking = new Overtaking(record, until);
    }

    /** Empty if the replay does not give the stored schedule. */
    static Optional<Explanation> explain(
            RunStore store, JobRecord record, long until, List<Plugin> plugins, Warnings warnings) {
        ReplayedWait wait = new ReplayedWait(record, until, true);
        long step = 1 + (until - record.submit()) / MOST_READINGS;
        try (Replay replay = Replay.of(store, plugins, warnings, wait.overtaking)) {
            wait.overtaking.observe(replay.simulation().state());
            wait.follow(replay::skipTo, until, step);
            replay.skipTo(until);
            replay.planTo(until);
            if (!replay.reproduces()) {
                return Optional.empty();
            }
            return Optional.of(new Explanation(
                    record,
                    until,
                    step,
                    wait.spells,
                    wait.standings,
                    wait.obstacles(),
                    wait.overtaking.overtakers(),
                    new Ending(store, record, Replay.leadTime(replay.inputs().site()))
                            .describe(wait.lastHolders, wait.lastLimit)));
        }
    }

    /** Of a history with its configuration. Who overtook the job, and what ended its wait, come from {@code recorded}. */
    static Explanation rebuilt(RunStore store, Explanation recorded, List<Plugin> plugins, Warnings warnings) {
        JobRecord record = recorded.job();
        long until = recorded.until();
        ReplayedWait wait = new ReplayedWait(record, until, false);
        long step = 1 + (until - record.submit()) / MOST_LOOKS;
        try (Simulation simulation = RebuiltPast.inputs(store, until, record.submit(), plugins, warnings)
                .simulation()
                .warnings(Warnings.IGNORE)
                .build()) {

            wait.follow(
                    time -> {
                        simulation.runUntil(time);
                        return simulation.state();
                    },
                    until,
                    step);
        }
        return new Explanation(
                record,
                until,
                step,
                wait.spells,
                wait.standings,
                wait.obstacles(),
                recorded.overtakers(),
                recorded.outcome());
    }

    private void follow(LongFunction<ClusterState> replay, long until, long step) {
        long nextLook = record.submit();
        for (long time = record.submit(); time < until; time += step) {
            long end = Math.min(until, time + step);
            ClusterState state = replay.apply(time);
            boolean changed =
                    job == null || !scheduled || !ReasonTexts.of(state, job).equals(shown);
            if (time >= nextLook || end == until || (changed && looks < MOST_LOOKS)) {
                look(state, time);
                nextLook = time + (until - record.submit()) / REGULAR_LOOKS;
            } else if (changed && job != null) {
                read(state, job);
                current = List.of();
            }
            extend(time, end);
        }
    }

    private void read(ClusterState state, Job waiting) {
        shown = ReasonTexts.of(state, waiting);
        reason = PendingReasons.name(shown);
        detail = ReasonTexts.detail(state, waiting, shown);
    }

    private void look(ClusterState state, long time) {
        looks++;
        List<Job> jobs = state.jobs();

        Job waiting = QueuePlace.find(jobs, record).orElse(null);
        job = waiting;
        if (waiting == null) {
            reason = ReasonTexts.UNKNOWN;
            detail = "the replay does not have the job pending";
            current = List.of();
            return;
        }
        read(state, waiting);
        QueuePlace place = new QueuePlace(state, waiting, record.partition(), scheduled);
        List<Job> ahead = place.ahead();
        if (!scheduled) {
            reason = new Room(state, jobs).reason(waiting, ahead);
            // A job that fits still waits for the next pass.
            reason = reason.equals(ReasonTexts.UNKNOWN)
                            && record.started()
                            && record.start() - time <= RecordedWait.WINDOW
                    ? PendingReasons.NONE
                    : reason;
            detail = ReasonTexts.detail(state, waiting, reason);
        } else if (reason.equals(PendingReasons.PRIORITY) && ahead.isEmpty()) {
            reason = PendingReasons.NONE;
            detail = ReasonTexts.detail(state, waiting, reason);
        }
        current = inTheWay(state, waiting, jobs, ahead);
        if (!PendingReasons.isContention(reason) && !current.isEmpty()) {
            lastHolders = current.stream().map(Obstacle::jobId).toList();
            lastLimit = reason;
        }
        if (scheduled) {
            overtaking.follow(waiting, ahead);
        }
        place.standing(time).ifPresent(standing -> {
            standings.subList(Math.min(1, standings.size()), standings.size()).clear();
            standings.add(standing);
        });
    }

    private List<Obstacle> inTheWay(ClusterState state, Job waiting, List<Job> jobs, List<Job> ahead) {
        if (reason.equals(ReasonTexts.UNKNOWN) || reason.equals(ReasonTexts.NOT_ELIGIBLE)) {
            return List.of();
        }
        if (!PendingReasons.isContention(reason)) {
            Role role = reason.equals(PendingReasons.LICENSES) ? Role.HELD_LICENSES : Role.HELD_LIMIT;
            return as(role, ReasonTexts.holders(state, waiting, reason).stream())
                    .toList();
        }
        Stream<Job> running = new Room(state, jobs).holders(waiting);
        return reason.equals(PendingReasons.NONE)
                ? List.of()
                : Stream.concat(as(Role.AHEAD, ahead.stream()), as(Role.HELD_NODES, running))
                        .toList();
    }

    private static Stream<Obstacle> as(Role role, Stream<Job> jobs) {
        return jobs.map(other -> new Obstacle(other.displayId(), other.request().user(), role, 0));
    }

    private void extend(long from, long to) {
        current.forEach(obstacle -> seconds.merge(obstacle, to - from, Long::sum));
        Spell last = Iterables.getLast(spells, null);
        if (last != null && last.reason().equals(reason)) {
            spells.set(spells.size() - 1, new Spell(last.from(), to, reason, last.detail()));
        } else {
            spells.add(new Spell(from, to, reason, detail));
        }
    }

    private List<Obstacle> obstacles() {
        List<Obstacle> all = new ArrayList<>();
        seconds.forEach((one, total) -> all.add(new Obstacle(one.jobId(), one.user(), one.role(), total)));
        all.sort(Comparator.comparingLong(Obstacle::seconds).reversed());
        return all;
    }
}
