package dev.slurmlab.inspect.predict;

import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.inspect.run.JobEvents;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Makes the workloads of possible futures: the past, with run times drawn for its unfinished jobs, and perhaps arrivals. */
final class FutureWorkloads {
    /** The draw in which every job runs to its limit and none arrives, as Slurm's own estimate assumes. */
    static final int AT_LIMITS = -1;

    private static final long DAY = 86_400;
    private static final long WEEK = 7 * DAY;

    /** Fewer submissions say too little about those to come. */
    private static final int ENOUGH_FOR_ARRIVALS = 50;

    private final Past past;
    private final boolean arrivals;

    FutureWorkloads(Past past, boolean wantsArrivals) {
        this.past = past;
        arrivals = wantsArrivals
                && past.events().stream().filter(Submission.class::isInstance).count()
                                + past.finished().size()
                        >= ENOUGH_FOR_ARRIVALS;
    }

    boolean hasArrivals() {
        return arrivals;
    }

    /** The events of one future, in time order. Equal draws give equal events, so that requests can be compared. */
    List<WorkloadEvent> draw(int draw) {
        return draw(draw, past.word());
    }

    List<WorkloadEvent> draw(int draw, SlurmsWord word) {
        SplittableRandom random = new SplittableRandom(draw).split();
        long lag = arrivals && draw != AT_LIMITS ? lag(random) : 0;
        long copyAfter = past.now() - past.origin() - lag;
        List<WorkloadEvent> events = new ArrayList<>(past.events().size());
        List<WorkloadEvent> later = new ArrayList<>();
        int position = 0;
        for (WorkloadEvent event : past.events()) {
            if (event instanceof Submission known) {
                Past.Unfinished open = past.unfinished().get(position++);
                Submission job = open == null ? known : lasting(known, runTime(open, draw, random));
                events.add(open == null ? job : word.ranked(job, open.job()));
                if (job.time() > copyAfter && !job.request().has(JobRequest.Flag.HOLD)) {
                    later.add(JobEvents.again(job, lag));
                }
            } else {
                events.add(event);
            }
        }
        past.finished().stream()
                .filter(job -> job.time() > copyAfter && !job.request().has(JobRequest.Flag.HOLD))
                .forEach(job -> later.add(JobEvents.again(job, lag)));
        later.sort(Comparator.comparingLong(WorkloadEvent::time));
        events.addAll(later);
        return events;
    }

    private long runTime(Past.Unfinished open, int draw, SplittableRandom random) {
        return draw == AT_LIMITS ? Submission.UNTIL_KILLED : past.runTimes().draw(open.job(), open.elapsed(), random);
    }

    private Submission lasting(Submission job, long runTime) {
        long soonest = past.now() - past.origin() + 1;
        Submission.Builder drawn = job.toBuilder()
                .runTime(runTime)
                .endState(JobState.COMPLETED)
                .exitCode(0)
                .neverRan(false);
        if (job.isOfHistory()) {
            // A warm start ends a job as recorded, so the record must not end in the past; nor may it give a later
            // start away.
            Optional<Submission.Recorded> ran = job.recorded().filter(run -> run.start() < soonest);
            long start = ran.map(Submission.Recorded::start).orElse(soonest + 1);
            drawn.recorded(new Submission.Recorded(
                    start,
                    Math.max(Math.max(start, soonest), start + runTime),
                    ran.map(Submission.Recorded::nodeList).orElse("")));
        }
        return drawn.build();
    }

    /** How far back the stretch begins that is played again: whole weeks or days where it can, to keep their rhythm. */
    private long lag(SplittableRandom random) {
        long oldest = Stream.concat(
                        past.events().stream().limit(1),
                        past.finished().stream().limit(1))
                .mapToLong(WorkloadEvent::time)
                .min()
                .orElseThrow();
        long first = Math.max(past.since(), past.origin() + oldest - 1);
        long span = Math.max(1, Math.min(4 * WEEK, past.now() - first));
        long period = span >= 2 * WEEK ? WEEK : DAY;
        return span >= 2 * DAY ? period * random.nextLong(1, span / period + 1) : random.nextLong(span / 2, span + 1);
    }
}
