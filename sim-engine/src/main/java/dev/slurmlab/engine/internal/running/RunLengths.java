package dev.slurmlab.engine.internal.running;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.internal.jobs.JobPart;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.time.Bounds;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Latencies;
import java.util.List;

/** How long runs take: their work, which a history may split into several runs, and the latencies around it. */
public final class RunLengths {
    private static final int UNSET = -1;

    private final Latencies latencies;
    private final Clock clock;
    private final long warmUntil;

    /** In seconds, or {@link #UNSET}. */
    private final int launchLatency;

    private final int completionLatency;

    /** How many of its submission's earlier runs are behind a job. */
    private final JobPart<Integer> earlierRunsDone;

    public RunLengths(Site site, Clock clock, Bounds bounds, JobTable jobTable, Latencies latencies) {
        this.latencies = latencies;
        this.clock = clock;
        warmUntil = bounds.warmUntil();
        launchLatency = site.settings().count("LaunchLatency", bounds.isHistory() || site.isTextbook() ? 0 : UNSET);
        completionLatency = site.settings().count("CompletionLatency", site.isTextbook() ? 0 : UNSET);
        earlierRunsDone = jobTable.newPart(0);
    }

    /** The next run of the job is the {@code number}th of those that its history has. */
    public void skipTo(LiveJob job, int number) {
        earlierRunsDone.set(job, number);
    }

    /** The seconds until the run that begins is done, or {@link Durations#UNLIMITED}. */
    long ofRun(LiveJob job) {
        long work = workOf(job);
        return work < 0 ? Durations.UNLIMITED : work + latency(job, launchLatency, latencies.ofLaunch(clock.now()));
    }

    long ofCompleting(LiveJob job) {
        return latency(job, completionLatency, latencies.ofCompleting(job.id));
    }

    /** By how much a killed script outlasts a component that has none. A set CompletionLatency is exact. */
    long ofKillingScript() {
        return completionLatency == UNSET ? 1 : 0;
    }

    /** A run that is placed as recorded has none. */
    private static long latency(LiveJob job, int setting, long drawn) {
        return job.run().startedBy == JobRecord.StartedBy.UNKNOWN ? 0 : setting == UNSET ? drawn : setting;
    }

    /** The seconds of work in the run that begins. One that is placed as recorded also ends as recorded. */
    private long workOf(LiveJob job) {
        Submission submission = job.submission;
        List<Submission.EarlierRun> earlier = submission.earlierRuns();
        boolean placed = job.run().startedBy == JobRecord.StartedBy.UNKNOWN;
        for (int done = earlierRunsDone.of(job); done < earlier.size(); done++) {
            earlierRunsDone.set(job, done + 1);
            Submission.EarlierRun next = earlier.get(done);
            if (next.state() != JobState.PREEMPTED
                    || (placed && clock.origin + next.run().end() <= warmUntil)) {
                job.run().requeuesAs = next.state();
                return Math.max(0, next.run().end() - next.run().start());
            } else if (placed) {
                // Whether it is cut short again is for the simulation to say.
                return submission.runTime() < 0
                        ? submission.runTime()
                        : Math.max(submission.runTime(), warmUntil - clock.now());
            }
        }
        return placed && submission.runTime() >= 0
                ? submission
                        .recorded()
                        .filter(real -> real.end() >= real.start())
                        .map(real -> real.end() - real.start())
                        .orElse(submission.runTime())
                : submission.runTime();
    }
}
