package dev.slurmlab.analysis.validate;

import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Summary;
import dev.slurmlab.analysis.metrics.SummaryCollector;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.history.Histories;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.inspect.run.Replicas;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.inspect.run.RunProgress;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A history beside its replays. The two are compared as wholes and by group, never job by job: real Slurm does not
 * repeat its own starts, and an export's ids need not be unique.
 */
public final class Validation {
    private static final List<Dimension> DIMENSIONS = List.of(
            Dimension.PARTITION, Dimension.QOS, Dimension.ACCOUNT, Dimension.SIZE, Dimension.GPUS, Dimension.WEEK);

    /** The history, or the first replay. */
    record Side(Summary summary, Schedule schedule) {}

    final RunInputs inputs;
    final TimeSpan window;
    final Side real;
    final Side firstReplay;
    final List<Summary> replays;
    final Diagnosis diagnosis;
    final long rowsLeftOut;

    /** Replays the inputs, which came from {@code history}, with their seed and the following ones. */
    public Validation(
            RunInputs inputs, History history, long rowsLeftOut, int seeds, List<Group> focus, Warnings warnings) {
        this.rowsLeftOut = rowsLeftOut;
        Columns columns = new Columns(history.columns());
        this.inputs = inputs;
        Window whole = inputs.workload()
                .window()
                .filter(known -> known.until() < Times.NEVER)
                .orElseThrow(() -> new InputException(
                        "the history does not say when its jobs really started",
                        "use one with Submit, Start and End, exported with: " + Histories.EXPORT_COMMAND));
        Schedule schedule = new Schedule(whole.counted());
        RunProgress progress = new RunProgress(warnings, inputs, seeds);
        replays = Replicas.run(
                seeds,
                inputs.site(),
                index -> replay(
                        index == 0
                                ? inputs.simulation().listener(schedule).warnings(warnings)
                                : Replicas.of(inputs, index).simulation().warnings(Warnings.IGNORE),
                        focus,
                        progress));
        firstReplay = new Side(replays.get(0), schedule);
        window = firstReplay.summary().scope().window();
        Schedule happened = new Schedule(whole.counted());
        real = new Side(
                RealHistory.summary(history, inputs.site(), window, whole.until(), focus, happened::recorded),
                happened);
        diagnosis = new Diagnosis(inputs, columns, real, firstReplay);
    }

    /** The spans in which nodes stood idle, as the text of an events file; empty if there are none. */
    public Optional<String> idleEvents() {
        if (diagnosis.idle().isEmpty()) {
            return Optional.empty();
        }
        StringWriter text = new StringWriter();
        text.append(
                "# Nodes that stood idle while jobs waited. Keep the real outages, and pass this file to --events.\n");
        text.append("# origin=" + window.start() + "\n");
        SlurmFiles.writeEvents(IdleNodes.asEvents(diagnosis.idle(), window.start()), text);
        return Optional.of(text.toString());
    }

    Gap gap(Group group, Metric metric) {
        return Gap.of(
                real.summary().of(group).get(metric),
                replays.stream().mapToDouble(replay -> replay.of(group).get(metric)));
    }

    /** The groups in which jobs really started. A dimension whose column the export lacks has none. */
    Map<Dimension, List<Group>> groups() {
        Map<Dimension, List<Group>> groups = new LinkedHashMap<>();
        for (Dimension dimension : DIMENSIONS) {
            groups.put(
                    dimension,
                    real.summary().groups().keySet().stream()
                            .filter(group -> group.isOf(dimension)
                                    && started(group) > 0
                                    && !group.name().isEmpty())
                            .toList());
        }
        return groups;
    }

    /** How many jobs of a group really started. */
    long started(Group group) {
        return real.summary().of(group).count(Metric.STARTED);
    }

    private static Summary replay(Simulation.Builder simulation, List<Group> focus, RunProgress progress) {
        SummaryCollector collector = new SummaryCollector(List.of(Dimension.values()), focus);
        simulation.listener(collector).listener(progress.listener()).run();
        return collector.summary();
    }
}
