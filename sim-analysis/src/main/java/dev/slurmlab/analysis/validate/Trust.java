package dev.slurmlab.analysis.validate;

import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.formats.history.Histories;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a replay can be trusted for, and the one step that would improve it most.
 *
 * @param level {@code waits}, {@code comparisons}, {@code load} or {@code nothing}
 */
record Trust(String level, String verdict, String nextStep) {
    private static final double CLOSE = 0.25;
    private static final double ROUGH = 2;
    private static final double CLOSE_USE = 0.1;

    /** Waits that differ by less are the same to anyone who waits. */
    private static final double SAME_SECONDS = 60;

    /** A group is judged from this share of the jobs on. */
    private static final double LARGE_GROUP = 0.1;

    static Trust of(Validation validation) {
        Gap mean = validation.gap(Group.ALL, Metric.MEAN_WAIT);
        String step = nextStep(validation, mean);
        if (Double.isNaN(mean.real()) || Double.isNaN(mean.replayed())) {
            return new Trust(
                    "nothing",
                    "No job started in " + (Double.isNaN(mean.real()) ? "the history" : "the replay") + ".",
                    step);
        }
        Gap tail = validation.gap(Group.ALL, Metric.P90_WAIT);
        Gap median = validation.gap(Group.ALL, Metric.MEDIAN_WAIT);
        if (isClose(mean) && isClose(tail) && isRough(median)) {
            List<String> strays = strayGroups(validation);
            return new Trust(
                    "waits",
                    "Trust this replay for the size of waits and of changes to them"
                            + (strays.isEmpty()
                                    ? "."
                                    : ", but not for " + String.join(" or ", strays)
                                            + ", where it is out by more than half or double."),
                    strays.isEmpty() ? "None is needed." : step);
        }
        if (isRough(mean) && isRough(tail)) {
            return new Trust(
                    "comparisons",
                    "Trust this replay for which way a change moves waits, but not for how long they are.",
                    step);
        }
        return Math.abs(validation.gap(Group.ALL, Metric.UTILIZATION).error()) <= CLOSE_USE
                ? new Trust("load", "Trust this replay for how busy the machine is, but not for waits.", step)
                : new Trust(
                        "nothing",
                        "Do not trust this replay: neither its waits nor its use of the machine are the real ones.",
                        step);
    }

    private static boolean isClose(Gap gap) {
        return Math.abs(gap.error()) <= CLOSE
                || gap.isWithinSpread()
                || Math.abs(gap.replayed() - gap.real()) <= SAME_SECONDS;
    }

    private static boolean isRough(Gap gap) {
        return isClose(gap) || (gap.replayed() <= ROUGH * gap.real() && gap.real() <= ROUGH * gap.replayed());
    }

    private static List<String> strayGroups(Validation validation) {
        double least = LARGE_GROUP * (double) validation.started(Group.ALL);
        return validation.groups().entrySet().stream()
                .filter(groups -> groups.getKey() != Dimension.WEEK)
                .flatMap(groups -> groups.getValue().stream())
                .filter(group ->
                        validation.started(group) >= least && !isRough(validation.gap(group, Metric.MEAN_WAIT)))
                .map(Group::title)
                .limit(3)
                .toList();
    }

    private static String nextStep(Validation validation, Gap mean) {
        Set<String> kinds = validation.diagnosis.causes().stream()
                .map(Diagnosis.Cause::kind)
                .collect(Collectors.toSet());
        double lost = 1 - validation.gap(Group.ALL, Metric.STARTED).replayed() / (double) validation.started(Group.ALL);
        if (lost > 0.02 && (kinds.contains("rejected") || kinds.contains("never_started"))) {
            return "Give the configuration the nodes, partitions and features of the jobs that the replay could not run.";
        }
        if (validation.gapClosedByOrder() >= 0.5) {
            return "The order of the queue is what is missing. Add the site's priority settings and shares, or let 'slurmlab fit' infer them.";
        }
        if (kinds.contains("missing_limit")) {
            return "Add the site's limits, from 'sacctmgr show qos' and 'sacctmgr show assoc', or let 'slurmlab fit' infer them.";
        }
        if (kinds.contains("idle_nodes") && mean.replayed() < mean.real()) {
            return "Add the site's outages and reservations, which the script of 'slurmlab init' exports, or let 'slurmlab fit' infer them.";
        }
        if (kinds.contains("missing_columns")) {
            return "Export the history again, with the columns that it lacks: " + Histories.EXPORT_COMMAND;
        }
        return "Let 'slurmlab fit' look for what the files leave out.";
    }
}
