package dev.slurmlab.analysis.internal.validate;

import dev.slurmlab.analysis.internal.metrics.Dimension;
import dev.slurmlab.analysis.internal.metrics.Summary;
import dev.slurmlab.analysis.internal.metrics.SummaryCollector;
import dev.slurmlab.analysis.internal.page.Page;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.internal.history.Histories;
import dev.slurmlab.formats.internal.history.History;
import dev.slurmlab.inspect.internal.output.Json;
import dev.slurmlab.inspect.internal.run.RunInputs;
import dev.slurmlab.inspect.internal.run.RunProgress;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A history beside its replays. The two are compared as wholes and by group, never job by job: real Slurm does not
 * repeat its own starts, and an export's ids need not be unique.
 */
public final class Validation {
    private static final List<Dimension> DIMENSIONS =
            List.of(Dimension.PARTITION, Dimension.QOS, Dimension.ACCOUNT, Dimension.SIZE, Dimension.WEEK);

    /** The history, or the first replay. */
    record Side(Summary summary, Schedule schedule) {}

    /** A group of the history's jobs, with its waits there and in each replay that has it. */
    record Group(Summary.Group real, List<Summary.Waits> replays) {
        Gap gap(Figure figure) {
            return Gap.of(figure.of(real.waits()), replays.stream().mapToDouble(figure::of));
        }
    }

    final RunInputs inputs;
    final TimeSpan window;
    final Side real;
    final Side firstReplay;
    final List<Summary> replays;
    final Diagnosis diagnosis;
    final long rowsLeftOut;

    /** Replays the inputs, which came from {@code history}, with their seed and the following ones. */
    public Validation(RunInputs inputs, History history, long rowsLeftOut, int seeds, Warnings warnings) {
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
        firstReplay = new Side(replay(inputs.simulation().listener(schedule).warnings(warnings), progress), schedule);
        window = firstReplay.summary().window().orElseThrow();
        real = read(history, whole, columns.has("Eligible"));
        List<Summary> others = IntStream.range(1, seeds)
                .parallel()
                .mapToObj(
                        i -> replay(inputs.simulation().seed(inputs.seed() + i).warnings(Warnings.IGNORE), progress))
                .toList();
        replays =
                Stream.concat(Stream.of(firstReplay.summary()), others.stream()).toList();
        diagnosis = new Diagnosis(inputs, columns, real, firstReplay);
    }

    public String text() {
        return new ValidationReport(this).text();
    }

    public Json json() {
        return new ValidationReport(this).json();
    }

    public Page page() {
        return new ValidationReport(this).page();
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

    Gap gap(Figure figure) {
        return Gap.of(figure.of(real.summary()), replays.stream().mapToDouble(figure::of));
    }

    /** The groups in which jobs really started. A dimension whose column the export lacks has none. */
    Map<Dimension, List<Group>> groups() {
        Map<Dimension, List<Group>> groups = new LinkedHashMap<>();
        for (Dimension dimension : DIMENSIONS) {
            Map<String, List<Summary.Waits>> replayed = replays.stream()
                    .flatMap(summary -> summary.by(dimension).stream())
                    .collect(Collectors.groupingBy(
                            Summary.Group::name, Collectors.mapping(Summary.Group::waits, Collectors.toList())));
            groups.put(
                    dimension,
                    real.summary().by(dimension).stream()
                            .filter(group ->
                                    group.started() > 0 && !group.name().isEmpty())
                            .map(group -> new Group(group, replayed.getOrDefault(group.name(), List.of())))
                            .toList());
        }
        return groups;
    }

    private static Summary replay(Simulation.Builder simulation, RunProgress progress) {
        SummaryCollector collector = new SummaryCollector();
        simulation.listener(collector).listener(progress.listener()).run();
        return collector.summary();
    }

    private Side read(History history, Window whole, boolean hasEligible) {
        Site site = inputs.site();
        SummaryCollector collector =
                new SummaryCollector().machine(site.cluster().total(), site.zone());
        collector.window(window);
        Schedule schedule = new Schedule(whole.counted());
        history.forEach((row, where) -> {
            JobRecord job =
                    hasEligible ? row : row.toBuilder().eligible(row.submit()).build();
            collector.recorded(job);
            schedule.recorded(job);
        });
        collector.ended(whole.until());
        return new Side(collector.summary(), schedule);
    }
}
