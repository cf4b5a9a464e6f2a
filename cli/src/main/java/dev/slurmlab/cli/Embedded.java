package dev.slurmlab.cli;

import dev.slurmlab.analysis.episode.Episodes;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.inspect.run.RunInputs;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** What the Python package calls. It is no API for others. */
public final class Embedded {
    /** How a command line ended, and what it printed. */
    public record Result(int exit, String out, String err) {}

    /** What a scheduler or a priority written in Python hears. */
    public interface Events {
        void started(Job job);

        void ended(Job job);
    }

    /** A scheduler without default methods. */
    public interface Cycles extends Events {
        long cycle();
    }

    /** A priority without default methods. */
    public interface Scores extends Events {
        double score(QueueEntry entry, long now);
    }

    static {
        Main.configureLibraries();
    }

    private Embedded() {}

    public static Result execute(String[] args, Plugin[] plugins) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Main.execute(new PrintWriter(out), new PrintWriter(err), List.of(plugins), args);
        return new Result(exit, out.toString(), err.toString());
    }

    /** Reads what {@code run} would with these arguments. Warnings go to {@code err}. */
    public static Episodes episodes(String[] args, Plugin[] plugins, int jobs, double from, double until, Writer err) {
        Reader reader = CommandLine.populateCommand(new Reader(), args);
        reader.plugins.brought = List.of(plugins);
        try (Terminal terminal = Terminal.open(new PrintWriter(Writer.nullWriter()), new PrintWriter(err))) {
            reader.terminal = terminal;
            RunInputs inputs = reader.inputs(new WindowOptions(), 1);
            // Episodes keep quiet, so what the engine has to say about the site is said once, here.
            inputs.simulation().warnings(terminal).build().close();
            return new Episodes(inputs, jobs, from, until, terminal);
        }
    }

    @Command(name = "read")
    private static final class Reader extends SiteCommand {
        @Override
        void execute() {
            throw new IllegalStateException("it only reads");
        }
    }

    public static String text(Json json) {
        StringWriter text = new StringWriter();
        json.print(new PrintWriter(text));
        return text.toString();
    }

    public static Plugin scheduler(String name, boolean decidesEveryStart, Function<SchedulerContext, Cycles> factory) {
        record Schedule(String name, boolean decidesEveryStart, Function<SchedulerContext, Cycles> factory)
                implements Plugin.Schedule {
            @Override
            public Scheduler create(SchedulerContext context) {
                Cycles own = factory.apply(context);
                return new Scheduler() {

                    @Override
                    public long cycle() {
                        return own.cycle();
                    }

                    @Override
                    public void heard(StateChange change, @Nullable Job job) {
                        if (job != null && change == StateChange.STARTED) {
                            own.started(job);
                        } else if (job != null && change == StateChange.ENDED && job.startTime() != Times.UNKNOWN) {
                            own.ended(job);
                        }
                    }
                };
            }
        }
        return new Schedule(name, decidesEveryStart, factory);
    }

    public static Plugin priority(String name, boolean everyPass, Function<PriorityContext, Scores> factory) {
        record Priority(String name, boolean everyPass, Function<PriorityContext, Scores> factory)
                implements Plugin.Priority {
            @Override
            public PriorityPolicy create(PriorityContext context) {
                Scores own = factory.apply(context);
                return new PriorityPolicy() {
                    private double last = Double.NaN;
                    private boolean warned;

                    @Override
                    public long priority(QueueEntry entry) {
                        double score = own.score(entry, context.now());
                        boolean tie = score != last && (float) score == (float) last;
                        if (tie && !warned && score % 1 == 0 && last % 1 == 0) {
                            warned = true;
                            context.warnings()
                                    .warn(
                                            Location.NONE,
                                            name + " gave the scores " + (long) last + " and " + (long) score
                                                    + ", which tie because only seven digits count; subtract a constant, such as the first submit time");
                        }
                        last = score;
                        return PriorityPolicy.ofScore(score);
                    }

                    @Override
                    public boolean refreshesEveryPass() {
                        return everyPass;
                    }

                    @Override
                    public void started(Job job) {
                        own.started(job);
                    }

                    @Override
                    public void ended(Job job) {
                        own.ended(job);
                    }
                };
            }
        }
        return new Priority(name, everyPass, factory);
    }
}
