package dev.slurmlab.engine.internal.running;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.RunTimePredictor;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.engine.internal.admission.Admission;
import dev.slurmlab.engine.internal.jobs.JobRun;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Timers;

/** Keeps a predictor's guesses on the jobs, and asks for another when one is outlived. */
public final class Predictions {
    private final RunTimePredictor predictor;
    private final String pluginName;
    private final Clock clock;
    private final Timers timers;
    private final Changes changes;
    private final NodeTable nodeTable;

    public Predictions(
            RunTimePredictor predictor,
            String pluginName,
            Clock clock,
            Timers timers,
            Changes changes,
            NodeTable nodeTable,
            Admission admission,
            Launcher launcher,
            Lifecycle lifecycle) {
        this.predictor = predictor;
        this.pluginName = pluginName;
        this.clock = clock;
        this.timers = timers;
        this.changes = changes;
        this.nodeTable = nodeTable;
        admission.accepted.connect(news -> {
            for (LiveJob job : news.job().family.withComponents(news.job())) {
                long seconds = predictor.predict(job);
                if (seconds < 0) {
                    throw new PluginException(
                            pluginName,
                            "predicted " + seconds + " s for " + job + "; for no guess, return Durations.UNLIMITED");
                }
                job.prediction = Math.max(1, seconds);
            }
        });
        launcher.began().connect(job -> expect(job, job.prediction));
        lifecycle.ended.connect(run -> {
            if (!run.configuring) {
                predictor.ended(run.entry.job, secondsRun(run));
            }
        });
    }

    @SuppressWarnings("ReferenceEquality") // A requeued job has a new run.
    private void expect(LiveJob job, long seconds) {
        JobRun run = job.run();
        long end = seconds >= Math.min(run.timeLimit, Durations.YEAR)
                ? Times.NEVER
                : clock.now() + seconds - secondsRun(run);
        nodeTable.setEnds(job, run.expectedEnd, end);
        if (end != Times.NEVER) {
            timers.inBackground(end, () -> {
                if (job.run == run && job.isActive()) {
                    outlived(job, seconds);
                }
            });
        }
    }

    private void outlived(LiveJob job, long seconds) {
        if (job.state == JobState.SUSPENDED) {
            expect(job, Durations.UNLIMITED);
        } else if (secondsRun(job.run()) < seconds) {
            expect(job, seconds);
        } else {
            long total = predictor.correct(job, seconds);
            if (total <= seconds) {
                throw new PluginException(
                        pluginName,
                        "corrected the " + seconds + " s that " + job + " has outlived to " + total
                                + " s; correct() must return a longer total");
            }
            expect(job, total);
        }
        changes.note(StateChange.UPDATED, job);
    }

    private long secondsRun(JobRun run) {
        long paused = run.suspensionsSoFar().stream()
                .mapToLong(span -> Math.min(span.end(), clock.now()) - span.start())
                .sum();
        return clock.now() - run.start - paused;
    }
}
