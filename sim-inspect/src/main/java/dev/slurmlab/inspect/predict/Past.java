package dev.slurmlab.inspect.predict;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.inspect.run.JobEvents;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * All that was known at one moment. Nothing later is in it, so no prediction can use the future.
 *
 * @param inputs the site, seed and plugins; their workload is {@code events}
 * @param finished recent jobs that are left out of the events, and only stand in for later ones
 * @param origin the epoch second from which event times count
 * @param since the time before which finished jobs may be missing
 * @param now the last second that is known
 * @param unfinished the submissions whose run time is still unknown, by their position among the submissions
 * @param pending the positions of the submissions of waiting jobs, by JobID
 * @param warmStarted whether the past is placed as recorded, so that any seed reproduces it
 */
record Past(
        RunInputs inputs,
        List<WorkloadEvent> events,
        List<Submission> finished,
        long origin,
        long since,
        long now,
        Map<Integer, Unfinished> unfinished,
        Map<String, Integer> pending,
        RunTimes runTimes,
        boolean warmStarted,
        SlurmsWord word) {
    /** A job that has run for {@code elapsed} seconds so far, or -1 if it has not started. */
    record Unfinished(JobRecord job, long elapsed) {}

    RunInputs with(List<WorkloadEvent> others, long seed) {
        return new RunInputs(inputs.site(), inputs.workload().withEvents(others::stream), seed, inputs.plugins());
    }

    /** Events up to {@code now}, with as much of a history's window as had passed. */
    static Workload workload(List<WorkloadEvent> events, long origin, Optional<Window> window, long now) {
        return Workload.of(
                events::stream,
                OptionalLong.of(origin),
                window.map(whole -> new Window(
                        Math.min(whole.since(), now + 1), Math.min(whole.from(), now + 1), Times.NEVER, Times.NEVER)));
    }

    /** Drops the outages and repairs that were yet to come, and the end of the simulation. */
    static Site knownAt(Site site, long now) {
        return site.toBuilder()
                .settings(site.settings().with("TimeStop", "0"))
                .commands(site.commands().stream()
                        .filter(command -> command.time() <= now || command.verb() != AdminCommand.Verb.UPDATE_NODE)
                        .toList())
                .build();
    }

    /** The same moment, at which settings change, or nodes are taken out or resumed. */
    Past changed(List<String> assignments, Warnings warnings) {
        List<WorkloadEvent> more = new ArrayList<>(events);
        List<String> settings = new ArrayList<>();
        // This also refuses what makes no sense.
        SlurmFiles.override(inputs.site(), assignments, warnings);
        for (String word : assignments) {
            Matcher state =
                    Pattern.compile("(?i)NodeName\\.(.+)\\.State=(\\w+)").matcher(word);
            if (state.matches()) {
                Cluster cluster = inputs.site().cluster();
                String nodes = state.group(1).equalsIgnoreCase("ALL")
                        ? cluster.hostList(NodeMask.all(cluster.size()))
                        : state.group(1);
                String wanted = state.group(2).equalsIgnoreCase("UP") ? "RESUME" : state.group(2);
                more.add(JobEvents.nodeUpdate(
                        now + 1 - origin, nodes, Settings.of("State=" + wanted, "Reason=what-if")));
            } else {
                settings.add(word);
            }
        }
        RunInputs edited =
                with(more, inputs.seed()).withSite(SlurmFiles.override(inputs.site(), settings, Warnings.IGNORE));
        Refusals refusals = new Refusals();
        try (Simulation simulation =
                edited.simulation().warnings(Warnings.IGNORE).listener(refusals).build()) {
            simulation.runUntil(now);
        }
        refusals.warn(warnings);
        return new Past(edited, more, finished, origin, since, now, unfinished, pending, runTimes, warmStarted, word);
    }
}
