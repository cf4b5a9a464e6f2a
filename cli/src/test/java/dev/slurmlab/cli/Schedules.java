package dev.slurmlab.cli;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.engine.Simulation;
import java.util.ArrayList;
import java.util.List;

/** Runs simulations for the sake of their records. */
public final class Schedules {
    private Schedules() {}

    public static List<JobRecord> of(Simulation.Builder simulation) {
        List<JobRecord> records = new ArrayList<>();
        simulation
                .listener(new RunListener() {
                    @Override
                    public void recorded(JobRecord record) {
                        records.add(record);
                    }
                })
                .run();
        return records;
    }
}
