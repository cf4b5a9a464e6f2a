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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A history beside its replays. Whole replays are compared as wholes and by group, for real Slurm does not repeat its own
 * starts; only the short ones of {@link Horizons} are compared job by job.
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
    final List<Horizons.Band> horizons;
    final int restarts;

    /** The replay with the recorded Priority as its order, if the export has that. */
    final Optional<Summary> inRecordedOrder;

    /** How many nodes the next two replays have fewer and more. With none, they are empty. */
    final int nodesMoved;

    final Optional<Summary> withFewerNodes;
    final Optional<Summary> withMoreNodes;

    /** The waits of the jobs that ran once, ascending. */
    final long[] realWaits;

    final long[] replayedWaits;

    /** Replays the inputs, which came from {@code history}, with their seed and the following ones. */
    public Validation(
            RunInputs given,
            History history,
            long rowsLeftOut,
            int seeds,
            int restarts,
            List<Group> focus,
            Warnings warnings) {
        this.rowsLeftOut = rowsLeftOut;
        this.restarts = restarts;
        Window whole = given.workload()
                .window()
                .filter(known -> known.until() < Times.NEVER)
                .orElseThrow(() -> new InputException(
                        "the history does not say when its jobs really started",
                        "use one with Submit, Start and End, exported with: " + Histories.EXPORT_COMMAND));
        RealJobs jobs = new RealJobs(history, given.workload());
        inputs = given.withWorkload(jobs.workload());
        Schedule schedule = new Schedule(whole.counted());
        RealJobs.Starts starts = jobs.new Starts();
        List<String> moved = Probes.someNodes(inputs.site());
        Optional<RunInputs> ordered = Probes.inRecordedOrder(inputs, jobs);
        List<RunInputs> runs = new ArrayList<>(IntStream.range(0, seeds)
                .mapToObj(index -> Replicas.of(inputs, index))
                .toList());
        ordered.ifPresent(runs::add);
        if (!moved.isEmpty()) {
            runs.add(inputs.withSite(Probes.without(inputs.site(), moved, whole.from())));
            runs.add(inputs.withSite(Probes.withCopies(inputs.site(), moved)));
        }
        RunProgress progress = new RunProgress(warnings, inputs, runs.size());
        List<Summary> all = Replicas.run(
                runs.size(),
                inputs.site(),
                index -> replay(
                        index == 0
                                ? inputs.simulation()
                                        .listener(schedule)
                                        .listener(starts)
                                        .warnings(warnings)
                                : runs.get(index).simulation().warnings(Warnings.IGNORE),
                        focus,
                        progress));
        replays = all.subList(0, seeds);
        inRecordedOrder = ordered.map(run -> all.get(seeds));
        nodesMoved = moved.size();
        withFewerNodes = moved.stream().findAny().map(any -> all.get(all.size() - 2));
        withMoreNodes = moved.stream().findAny().map(any -> all.get(all.size() - 1));
        horizons = Horizons.measure(inputs, jobs, restarts);
        int[] counted = jobs.comparable()
                .filter(job -> whole.counted().contains(jobs.records().get(job).submit()) && !starts.wasRefused(job))
                .toArray();
        realWaits = Arrays.stream(counted)
                .mapToLong(job -> jobs.records().get(job).waitSeconds())
                .sorted()
                .toArray();
        replayedWaits =
                Arrays.stream(counted).mapToLong(starts::waitOf).sorted().toArray();
        firstReplay = new Side(replays.get(0), schedule);
        window = firstReplay.summary().scope().window();
        Schedule happened = new Schedule(whole.counted());
        real = new Side(
                RealHistory.summary(history, inputs.site(), window, whole.until(), focus, happened::recorded),
                happened);
        diagnosis = new Diagnosis(inputs, jobs.columns(), real, firstReplay);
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

    /** The share of the gap in the mean wait that the recorded order removes; NaN without such an order, or without a gap. */
    double gapClosedByOrder() {
        Gap wait = gap(Group.ALL, Metric.MEAN_WAIT);
        return inRecordedOrder
                .filter(any -> !wait.isWithinSpread())
                .map(ordered -> 1
                        - Math.abs(ordered.total().get(Metric.MEAN_WAIT) - wait.real())
                                / Math.abs(wait.replayed() - wait.real()))
                .orElse(Double.NaN);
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
