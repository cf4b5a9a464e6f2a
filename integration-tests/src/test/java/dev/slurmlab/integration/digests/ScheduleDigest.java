package dev.slurmlab.integration.digests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.cli.Schedules;
import dev.slurmlab.engine.Simulation;
import java.util.Comparator;
import java.util.function.Supplier;

/** What some simulations did, in one line. */
final class ScheduleDigest {
    private static final long LOOK_EVERY = 300;
    private static final int LOOKS = 40;

    private final Hasher schedule = Hashing.sha256().newHasher();
    private final Hasher reasons = Hashing.sha256().newHasher();
    private int records;
    private int started;

    ScheduleDigest add(Supplier<Simulation.Builder> simulation) {
        Schedules.of(simulation.get()).forEach(this::addRecord);
        addReasons(simulation.get());
        return this;
    }

    private void addRecord(JobRecord job) {
        records++;
        started += job.started() ? 1 : 0;
        schedule.putString(
                "%s %s %s %s %s %s\n"
                        .formatted(job.displayId(), job.start(), job.end(), job.nodeList(), job.state(), job.reason()),
                UTF_8);
    }

    /** A record keeps only a job's last reason, so the queue is looked at in the first hours too. */
    private void addReasons(Simulation.Builder builder) {
        try (Simulation simulation = builder.exhaustive(true).build()) {
            for (int look = 1; look <= LOOKS && simulation.runUntil(simulation.origin() + look * LOOK_EVERY); look++) {
                ClusterState state = simulation.state();
                state.jobs().stream()
                        .sorted(Comparator.comparingLong(Job::id))
                        .forEach(job -> reasons.putString(job.id() + " " + state.reason(job) + "\n", UTF_8));
            }
        }
    }

    /** Ends the digest. */
    String line(String name) {
        return "%-28s %7s %7s  %.16s  %.16s".formatted(name, records, started, schedule.hash(), reasons.hash());
    }
}
