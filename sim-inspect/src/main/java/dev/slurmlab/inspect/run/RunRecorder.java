package dev.slurmlab.inspect.run;

import dev.slurmlab.engine.Simulation;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.output.Output;
import java.nio.file.Path;
import java.util.List;

/**
 * Stores one simulation with all that a replay needs: build {@link #simulation}, run it, and {@link #commit}. Closing
 * without a commit leaves nothing behind.
 */
public final class RunRecorder implements AutoCloseable {
    private final RunStore.Writer store;
    private final RunInputs inputs;
    private final CopiedWorkload workload;

    /** Claims {@code dir}, as {@link RunStore#create} does. */
    public RunRecorder(Path dir, Output output, RunInputs inputs) {
        this.inputs = inputs;
        store = RunStore.create(dir, output);
        workload = new CopiedWorkload(inputs.workload(), () -> store.input(RunInputs.WORKLOAD));
    }

    /** Notes how the run was asked for. */
    public RunRecorder describe(String version, List<String> overrides, boolean exhaustive) {
        store.meta(RunInputs.VERSION, version);
        store.meta(RunInputs.OVERRIDES, String.join("\n", overrides));
        if (exhaustive) {
            store.meta(RunInputs.EXHAUSTIVE, "true");
        }
        return this;
    }

    /** A builder whose simulation is stored. Build it once. */
    public Simulation.Builder simulation() {
        return inputs.withWorkload(workload).simulation().listener(store);
    }

    /** For further facts, and for the folder in which further files of the run go. */
    public RunStore.Writer store() {
        return store;
    }

    /** Makes the run's folder appear, once the simulation has ended. */
    public void commit(Simulation simulation) {
        workload.finish();
        RunInputs.saveSite(inputs.site(), store);
        store.meta(RunInputs.SEED, Long.toString(inputs.seed()));
        store.meta(RunInputs.PLUGINS, String.join("\n", simulation.pluginNames()));
        store.commit();
    }

    @Override
    public void close() {
        try {
            workload.close();
        } finally {
            store.close();
        }
    }
}
