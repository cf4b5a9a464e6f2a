package dev.slurmlab.analysis.validate;

import dev.slurmlab.analysis.metrics.JobRecords;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Summary;
import dev.slurmlab.analysis.report.RunSeries;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.settings.Finding;
import dev.slurmlab.formats.settings.SettingsReview;
import dev.slurmlab.formats.settings.Support;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks for what the replay was not told. Its findings are leads for someone who knows the site, not proofs. */
final class Diagnosis {
    private static final int NAMED = 3;
    private static final double CHANCE_SHORTFALL = 0.05;
    /** Idleness counts from this share of the machine, and only if the replay has less than half as much. */
    private static final double NOTABLE_SHARE = 0.01;

    /** A likely cause of a gap; {@code kind} is its name in JSON. */
    record Cause(String kind, String text) {}

    private final Site site;
    private final Schedule real;
    private final Schedule replay;
    private final List<Cause> causes = new ArrayList<>();
    private List<IdleNodes.Span> idle = List.of();

    Diagnosis(RunInputs inputs, Columns columns, Validation.Side real, Validation.Side replay) {
        this.site = inputs.site();
        this.real = real.schedule();
        this.replay = replay.schedule();
        jobsNotRun(
                real.summary(),
                replay.summary(),
                inputs.workload().window().orElseThrow().stop() < Times.NEVER);
        List<Ceiling> ceilings = Ceiling.find(this.real, this.replay);
        ceilings.stream().limit(NAMED).forEach(this::limit);
        if (columns.has("NodeList")) {
            idleNodes(limitedGroups(ceilings, columns.has("Reason")));
        } else {
            idleCpus();
        }
        if (!columns.losses().isEmpty()) {
            add("missing_columns", "The export lacks " + String.join("; ", columns.losses()) + ".");
        }
        if (this.real.inReservations > 0 && this.replay.inReservations == 0) {
            add(
                    "reservations",
                    Figures.count(this.real.inReservations, "job")
                            + " ran in reservations that no file defines, and had to compete with the others in the replay.");
        }
        settings(inputs.plugins());
    }

    List<Cause> causes() {
        return causes;
    }

    List<IdleNodes.Span> idle() {
        return idle;
    }

    private void jobsNotRun(Summary history, Summary replayed, boolean stops) {
        replayed.rejections().stream()
                .limit(NAMED)
                .forEach(refusal -> add(
                        "rejected",
                        "The replay refused " + Figures.count(refusal.jobs(), "job")
                                + " that the site accepted, such as " + refusal.example() + ": " + refusal.cause()
                                + "."));
        double started = history.total().get(Metric.STARTED);
        // A replay that stops at the export leaves a few jobs waiting that had just started.
        if (started - replayed.total().get(Metric.STARTED) - replayed.total().get(Metric.REJECTED)
                <= (stops ? CHANCE_SHORTFALL * started : 0)) {
            return;
        }
        replayed.neverStartedReasons().stream()
                .filter(reason -> !reason.cause().matches("CANCELLED|JobHeldUser")
                        && !reason.cause().equals(JobRecords.LEFT))
                .limit(NAMED)
                .forEach(reason -> add(
                        "never_started",
                        "The replay never started " + Figures.count(reason.jobs(), "job") + ", such as "
                                + reason.example() + ": " + reason.cause() + "."));
    }

    private void limit(Ceiling ceiling) {
        add(
                "missing_limit",
                "A limit may be missing: " + ceiling.group() + " never had more than "
                        + Figures.count((double) ceiling.level()) + " " + ceiling.unit()
                        + " running, and stood there for "
                        + Figures.duration((double) ceiling.seconds()) + " with more waiting. The replay went up to "
                        + Figures.count((double) ceiling.replayed()) + ".");
    }

    /** Those whose waits say nothing about nodes. Without real reasons, the replay's tell whom a known limit holds. */
    private Set<String> limitedGroups(List<Ceiling> ceilings, boolean hasReasons) {
        Stream<String> held =
                replay.runs.stream().filter(run -> run.excused() && !hasReasons).map(run -> "user " + run.user());
        return Stream.concat(ceilings.stream().map(Ceiling::group), held).collect(Collectors.toSet());
    }

    private void idleNodes(Set<String> limited) {
        Predicate<Schedule.Run> free = run -> Collections.disjoint(Ceiling.groupsOf(run), limited);
        idle = IdleNodes.find(site.cluster(), real, replay.withheld, free);
        double seconds = IdleNodes.nodeSeconds(idle);
        double replayed = IdleNodes.nodeSeconds(IdleNodes.find(site.cluster(), replay, replay.withheld, free));
        double whole = (double) site.cluster().size() * real.bins.span().length();
        if (isNotable(seconds / whole, replayed / whole)) {
            IdleNodes.Span largest = Collections.max(
                    idle, Comparator.comparingLong(span -> span.time().length() * span.nodes()));
            add(
                    "idle_nodes",
                    "Nodes stood idle for " + Figures.count(seconds / 3600) + " node-hours ("
                            + Figures.percent(seconds / whole) + " of the machine, against "
                            + Figures.percent(replayed / whole)
                            + " in the replay) while jobs waited that would have fitted, most of all "
                            + largest.nodeList()
                            + " from " + Times.format(largest.time().start(), site.zone()) + " for "
                            + Figures.duration((double) largest.time().length())
                            + ". An outage or a reservation may be missing; --idle-events FILE writes the spans.");
        }
    }

    private void idleCpus() {
        double share = idleShare(real);
        double replayed = idleShare(replay);
        if (isNotable(share, replayed)) {
            add(
                    "idle_nodes",
                    Figures.percent(share) + " of the CPU time stood idle while a job waited that was small"
                            + " enough for it, against " + Figures.percent(replayed)
                            + " in the replay. An outage, a reservation or a limit may be missing.");
        }
    }

    private double idleShare(Schedule schedule) {
        Set<String> used = replay.runs.stream().map(Schedule.Run::partition).collect(Collectors.toSet());
        NodeMask nodes = site.cluster()
                .mask(site.cluster().partitions().stream()
                        .filter(partition -> used.contains(partition.name()))
                        .flatMap(partition -> partition.nodes().stream())
                        .toList());
        long capacity = site.cluster().total(nodes).get(Tres.CPU);
        double[] busy = schedule.series.means(RunSeries.Quantity.CPUS);
        double[] idleShares = new double[busy.length];
        schedule.forEachStep(IdleNodes.LEAST_WAIT, (waiting, step) -> {
            double free = capacity - busy[step];
            idleShares[step] = waiting.stream().anyMatch(run -> run.cpus() <= free) ? free / capacity : 0;
        });
        return Arrays.stream(idleShares).average().orElse(0);
    }

    private static boolean isNotable(double share, double replayed) {
        return share >= NOTABLE_SHARE && share > 2 * replayed;
    }

    private void settings(List<Plugin> plugins) {
        List<String> names = SettingsReview.of(site, plugins).stream()
                .filter(finding -> finding.support() == Support.NOT_MODELLED)
                .map(Finding::name)
                .toList();
        if (!names.isEmpty()) {
            add("not_modelled", "These settings are not modelled: " + String.join(", ", names) + ".");
        }
    }

    private void add(String kind, String text) {
        causes.add(new Cause(kind, text));
    }
}
