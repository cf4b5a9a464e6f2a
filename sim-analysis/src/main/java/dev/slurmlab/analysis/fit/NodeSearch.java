package dev.slurmlab.analysis.fit;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.inspect.run.JobEvents;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the {@link UsableNodes} of each pool into drains and maintenance. */
final class NodeSearch {
    private static final double LEAST_GAIN = 0.1;

    /** With no more than this share of its nodes, a pool is under maintenance. */
    private static final double STOPPED = 0.05;

    /** The last part of the history, whose highest level goes on after it: an outage does not. */
    private static final double RECENT = 0.2;

    private static final long DAY = 86_400;
    private static final long NOTICE = 30 * DAY;

    private final Evidence evidence;
    private final NodePool pool;
    private final UsableNodes usable;
    private final int size;

    NodeSearch(Evidence evidence, NodePool pool) {
        this.evidence = evidence;
        this.pool = pool;
        usable = new UsableNodes(pool);
        size = pool.nodes.count();
        long over = pool.step
                * Arrays.stream(pool.busy).filter(busy -> busy > size + 0.5).count();
        if (over >= 3600 && evidence.stated.commands().isEmpty()) {
            evidence.contradictions.add("The files give " + String.join(", ", pool.partitions) + " "
                    + Figures.count(size, "node") + ", but for " + Figures.duration((double) over)
                    + " the jobs filled more, up to "
                    + Figures.count(Math.ceil(Arrays.stream(pool.busy).max().orElseThrow())) + ".");
        }
    }

    /** A span in which only so many nodes were usable. */
    private record Shortage(TimeSpan span, int nodes) {}

    /**
     * One for each shortage. An outage can be seen only where it lies, so each set of stretches is learnt from in turn, and
     * checked on the other.
     */
    List<Inference> inferences() {
        Folds folds = evidence.folds;
        List<Shortage> all = curve(folds.span()::contains);
        List<Shortage> learnt = curve(folds::learns);
        List<Shortage> others = curve(folds::checks);
        long recent =
                folds.span().end() - (long) (RECENT * (double) folds.span().length());
        Optional<Shortage> standing = all.stream()
                .filter(one -> one.span.end() > recent && !isStopped(one))
                .max(Comparator.comparingInt(Shortage::nodes).thenComparingLong(one -> one.span.start()));
        return all.stream()
                .filter(one -> one.nodes < size)
                .map(one -> {
                    boolean stays = standing.equals(Optional.of(one));
                    TimeSpan felt = new TimeSpan(one.span.start() - DAY, one.span.end() + DAY);
                    return new Inference(
                            "nodes",
                            what(one, stays),
                            "Jobs kept to that level, although for "
                                    + Figures.duration((double) usable.secondsWitnessed(
                                            pool.stepAt(one.span.start()), pool.stepAt(one.span.end())))
                                    + " those of several users waited that would have fitted on the other nodes.",
                            change(List.of(one), stays),
                            List.of(
                                    new Inference.Check(change(within(one, learnt), false), folds::checks),
                                    new Inference.Check(change(within(one, others), false), folds::learns)),
                            job -> felt.contains(job.submit())
                                    && (job.partition().isEmpty() || pool.partitions.contains(job.partition())),
                            LEAST_GAIN);
                })
                .toList();
    }

    private List<Shortage> curve(LongPredicate learns) {
        List<UsableNodes.Level> levels = usable.curve(learns);
        return IntStream.range(0, levels.size())
                .mapToObj(i -> new Shortage(
                        new TimeSpan(
                                pool.time(levels.get(i).from()),
                                pool.time(
                                        i + 1 < levels.size()
                                                ? levels.get(i + 1).from()
                                                : pool.busy.length)),
                        levels.get(i).nodes()))
                .toList();
    }

    /** What another curve has in the span of a shortage. */
    private List<Shortage> within(Shortage one, List<Shortage> curve) {
        return curve.stream()
                .filter(other -> other.nodes < size && other.span.overlaps(one.span))
                .map(other -> new Shortage(
                        new TimeSpan(
                                Math.max(one.span.start(), other.span.start()),
                                Math.min(one.span.end(), other.span.end())),
                        other.nodes))
                .toList();
    }

    private String what(Shortage one, boolean stays) {
        return (isStopped(one) ? "Maintenance on the " : one.nodes + " usable of the ") + Figures.count(size, "node")
                + " of " + String.join(", ", pool.partitions) + " from " + evidence.date(one.span.start()) + " to "
                + evidence.date(one.span.end()) + (stays ? ", and after the history" : "");
    }

    private boolean isStopped(Shortage one) {
        return one.nodes <= STOPPED * size;
    }

    private UnaryOperator<Site> change(List<Shortage> shortages, boolean stays) {
        List<AdminCommand> commands = new ArrayList<>();
        long end = pool.time(pool.busy.length);
        for (Shortage one : shortages) {
            if (isStopped(one)) {
                commands.add(maintenance(one.span));
                continue;
            }
            String nodes = evidence.stated.cluster().hostList(pool.leastUsed(size - one.nodes, one.span));
            Settings drain = Settings.of("State=DRAIN", "Reason=inferred");
            commands.add(JobEvents.nodeUpdate(one.span.start(), nodes, drain));
            if (!stays || one.span.end() < end) {
                commands.add(JobEvents.nodeUpdate(one.span.end(), nodes, Settings.of("State=RESUME")));
            }
            if (stays && one.span.end() < end) {
                commands.add(JobEvents.nodeUpdate(end, nodes, drain));
            }
        }
        // Where one shortage follows another, the first must end before the second begins.
        Comparator<AdminCommand> order = Comparator.comparingLong(AdminCommand::time)
                .thenComparing(command -> command.options().text("Reason", "").equals("inferred"));
        return site -> site.toBuilder()
                .commands(Stream.concat(site.commands().stream(), commands.stream())
                        .sorted(order)
                        .toList())
                .build();
    }

    /** It is announced, so that the machine drains beforehand. */
    private AdminCommand maintenance(TimeSpan span) {
        Settings options = Settings.of(
                "StartTime=" + evidence.date(span.start()),
                "EndTime=" + evidence.date(span.end()),
                "Nodes=" + evidence.stated.cluster().hostList(pool.nodes),
                "Users=root",
                "Flags=MAINT,IGNORE_JOBS");
        return new AdminCommand(
                Math.max(0, span.start() - NOTICE),
                AdminCommand.Verb.CREATE_RESERVATION,
                List.of("inferred_" + pool.nodes.next(0) + "_" + span.start()),
                options,
                Location.NONE);
    }
}
