package dev.slurmlab.analysis.validate;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * A level that a group's running jobs never passed while more of them waited, and that the replay did pass: the mark of a
 * limit that the configuration lacks.
 *
 * @param group such as {@code user alice}
 * @param unit {@code jobs} or {@code CPUs}
 * @param seconds how long the group stood at that level with jobs waiting
 */
record Ceiling(String group, String unit, long level, long replayed, long seconds) {
    private static final long LEAST_SECONDS = 30 * 60;
    /** Jobs of several sizes seldom fill a limit to the last CPU. */
    private static final double NEARLY = 0.95;
    /** Chance alone takes a replay a little higher. */
    private static final double CLEARLY_HIGHER = 1.2;

    /** A group's highest level, how long it stood there with jobs waiting, and how long any of them waited. */
    private record Peak(long level, long secondsWaiting, long allSecondsWaiting) {}

    private record Step(long time, long running, int waiting) {}

    /** The longest felt first. */
    static List<Ceiling> find(Schedule real, Schedule replay) {
        ListMultimap<String, Schedule.Run> replayed = byGroup(replay);
        List<Ceiling> found = new ArrayList<>();
        Multimaps.asMap(byGroup(real)).forEach((group, runs) -> {
            List<Schedule.Run> others = replayed.get(group);
            of(group, "jobs", runs, others, run -> 1)
                    .or(() -> of(group, "CPUs", runs, others, Schedule.Run::cpus))
                    .ifPresent(found::add);
        });
        found.sort(Comparator.comparingLong(Ceiling::seconds).reversed());
        return found;
    }

    /** The groups to which a limit might hold a job. */
    static List<String> groupsOf(Schedule.Run run) {
        List<String> groups = new ArrayList<>();
        if (!run.user().isEmpty()) {
            groups.add("user " + run.user());
        }
        if (!run.user().isEmpty() && !run.qos().isEmpty() && !run.qos().equals("normal")) {
            groups.add("user " + run.user() + " in QOS " + run.qos());
        }
        if (!run.account().isEmpty()) {
            groups.add("account " + run.account());
        }
        if (!run.qos().isEmpty()) {
            groups.add("QOS " + run.qos());
        }
        return groups;
    }

    private static Optional<Ceiling> of(
            String group,
            String unit,
            List<Schedule.Run> real,
            List<Schedule.Run> replay,
            ToLongFunction<Schedule.Run> size) {
        Peak peak = peak(real, size);
        if (peak.secondsWaiting() < Math.max(LEAST_SECONDS, peak.allSecondsWaiting() / 3)) {
            return Optional.empty();
        }
        long replayed = peak(replay, size).level();
        return replayed > CLEARLY_HIGHER * peak.level()
                ? Optional.of(new Ceiling(group, unit, peak.level(), replayed, peak.secondsWaiting()))
                : Optional.empty();
    }

    private static ListMultimap<String, Schedule.Run> byGroup(Schedule schedule) {
        ListMultimap<String, Schedule.Run> groups =
                MultimapBuilder.treeKeys().arrayListValues().build();
        schedule.runs.forEach(run -> groupsOf(run).forEach(group -> groups.put(group, run)));
        return groups;
    }

    private static Peak peak(List<Schedule.Run> runs, ToLongFunction<Schedule.Run> size) {
        List<Step> steps = new ArrayList<>();
        for (Schedule.Run run : runs) {
            steps.add(new Step(run.queued().start(), 0, 1));
            steps.add(new Step(run.running().start(), size.applyAsLong(run), -1));
            steps.add(new Step(run.running().end(), -size.applyAsLong(run), 0));
        }
        steps.sort(Comparator.comparingLong(Step::time));
        NavigableMap<Long, Long> waitingAtLevel = new TreeMap<>();
        long highest = 0;
        long level = 0;
        int waiting = 0;
        for (int i = 0; i + 1 < steps.size(); i++) {
            level += steps.get(i).running();
            waiting += steps.get(i).waiting();
            long seconds = steps.get(i + 1).time() - steps.get(i).time();
            highest = seconds > 0 ? Math.max(highest, level) : highest;
            waitingAtLevel.merge(level, waiting > 0 ? seconds : 0, Long::sum);
        }
        return new Peak(highest, sum(waitingAtLevel.tailMap((long) Math.ceil(NEARLY * highest))), sum(waitingAtLevel));
    }

    private static long sum(Map<Long, Long> seconds) {
        return seconds.values().stream().mapToLong(Long::longValue).sum();
    }
}
