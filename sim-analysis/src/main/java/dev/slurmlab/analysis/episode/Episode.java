package dev.slurmlab.analysis.episode;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.analysis.metrics.SummaryCollector;
import dev.slurmlab.analysis.metrics.SummaryJson;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run that pauses whenever some job could start. An action starts the job in a slot, or waits for the next event. */
public final class Episode implements AutoCloseable {
    private static final String NAME = "sched/agent";
    private static final double HOUR = 3600;

    private final Simulation simulation;
    private final SummaryCollector collector = new SummaryCollector(List.of(), List.of());

    private @Nullable Choices choices;
    private boolean over;

    /** The seconds that jobs have waited since the last step, up to {@link #countedUntil}. */
    private double waited;

    private long countedUntil;
    private long waiting;

    Episode(RunInputs inputs, int slots) {
        List<Plugin> plugins = new ArrayList<>(inputs.plugins());
        plugins.add(new Agent(slots));
        // The watchdog would move every step to another thread.
        Settings settings = inputs.site().settings().with("SchedulerType", NAME).with("PluginTimeout", "0");
        simulation = Simulation.of(inputs.site().toBuilder().settings(settings).build(), inputs.workload())
                .seed(inputs.seed())
                .plugins(plugins)
                .warnings(Warnings.IGNORE)
                .listener(collector)
                .build();
        over = !simulation.runUntil(Times.NEVER);
    }

    private final class Agent implements Plugin.Schedule {
        private final int slots;

        Agent(int slots) {
            this.slots = slots;
        }

        @Override
        public String name() {
            return NAME;
        }

        @Override
        public boolean decidesEveryStart() {
            return true;
        }

        @Override
        public Scheduler create(SchedulerContext context) {
            Choices made = new Choices(context, slots);
            choices = made;
            return () -> {
                waited += (double) waiting * (context.now() - countedUntil);
                countedUntil = context.now();
                made.newDecision();
                if (look(made)) {
                    context.pause();
                }
                return Times.NEVER;
            };
        }
    }

    private boolean look(Choices now) {
        boolean any = now.look();
        waiting = now.waitingJobs();
        return any;
    }

    /**
     * Acts, and runs to the next decision. An action that is masked counts as waiting or, where that is masked too, as the
     * first that is not.
     *
     * @return the reward: minus the hours that jobs have waited meanwhile
     */
    public double step(int action) {
        Choices now = requireNonNull(choices);
        if (!over && !(now.take(action) && look(now))) {
            over = !simulation.runUntil(Times.NEVER);
        }
        double reward = -waited / HOUR;
        waited = 0;
        return reward;
    }

    public boolean isOver() {
        return over;
    }

    /** {@link Choices#FEATURES} for each slot, and then 1 for each action that is open. It is overwritten by each step. */
    public float[] observation() {
        return requireNonNull(choices).observe(over);
    }

    /** The figures, once it {@link #isOver}. */
    public Json summary() {
        return SummaryJson.addTotals(collector.summary(), Json.object());
    }

    @Override
    public void close() {
        simulation.close();
    }
}
