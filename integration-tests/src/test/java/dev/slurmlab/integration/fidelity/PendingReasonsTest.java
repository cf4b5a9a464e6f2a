package dev.slurmlab.integration.fidelity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.cli.Recording;
import dev.slurmlab.engine.Simulation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the reasons that squeue would show to the recorded snapshots. */
class PendingReasonsTest {
    /** A reason changes at a pass, whose second is not reproducible, so ours may be this much earlier or later. */
    private static final int JITTER = 15;

    static Stream<Recording> withSnapshots() throws IOException {
        return FidelityTest.small()
                .filter(recording -> !recording.lines("snapshots/squeue.txt").isEmpty());
    }

    @ParameterizedTest
    @MethodSource("withSnapshots")
    void pendingJobsShowTheRecordedReasons(Recording recording) {
        NavigableMap<Long, Map<String, String>> real = snapshots(recording);
        NavigableMap<Long, Map<String, String>> ours = new TreeMap<>();
        try (Simulation simulation = recording.simulation().exhaustive(true).build()) {
            for (long time = simulation.origin(); time <= real.lastKey() + JITTER; time++) {
                simulation.runUntil(time);
                ours.put(time, reasons(simulation.state()));
            }
        }

        List<String> differences = new ArrayList<>();
        real.forEach((time, jobs) -> jobs.forEach((job, reason) -> {
            Set<String> near = ours.subMap(time - JITTER, time + JITTER).values().stream()
                    .map(shown -> shown.getOrDefault(job, "not pending"))
                    .collect(Collectors.toCollection(TreeSet::new));
            if (!near.contains(reason)) {
                differences.add(job + " at " + (time - ours.firstKey()) + ": Slurm " + reason + ", slurmlab " + near);
            }
        }));
        assertThat(differences).as("reasons in %s", recording).isEmpty();
    }

    private static Map<String, String> reasons(ClusterState state) {
        Map<String, String> reasons = new HashMap<>();
        state.jobs().stream()
                .filter(job -> job.state() == JobState.PENDING)
                .forEach(job ->
                        reasons.putIfAbsent(Recording.key(job.request().name(), job.displayId()), state.reason(job)));
        return reasons;
    }

    /** The pending jobs of each snapshot. Those that no pass can have seen yet are left out, as their reason is provisional. */
    private static NavigableMap<Long, Map<String, String>> snapshots(Recording recording) {
        NavigableMap<Long, Map<String, String>> snapshots = new TreeMap<>();
        Map<String, Recording.Run> runs = recording.real();
        for (String line : recording.lines("snapshots/squeue.txt")) {
            String[] cells = line.split("\\|", -1);
            if (line.startsWith("## ")) {
                snapshots.put(Recording.epoch(line.substring(3, 22)), new TreeMap<>());
            } else if (cells[3].equals("PENDING")
                    && !cells[4].equals("None")
                    && !justSubmitted(runs.get(cells[1] + "#1"), snapshots.lastKey())) {
                snapshots.lastEntry().getValue().putIfAbsent(Recording.key(cells[1], cells[0]), cells[4]);
            }
        }
        return snapshots;
    }

    private static boolean justSubmitted(Recording.Run run, long time) {
        return run != null && time - run.submit() < 3;
    }
}
