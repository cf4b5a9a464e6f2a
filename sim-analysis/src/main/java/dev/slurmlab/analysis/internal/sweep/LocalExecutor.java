package dev.slurmlab.analysis.internal.sweep;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.IntConsumer;

/** Does runs on this machine's cores. A run that finds no memory beside the others is tried again alone. */
record LocalExecutor(SweepFolder folder, Function<RunId, RunResult> runner) {
    private static final long BYTES_PER_RUN = 16 << 20;
    private static final long BYTES_PER_NODE = 4000;
    private static final long LONGEST_LIKELY_QUEUE = 100_000;

    /** As many threads as there are cores, or fewer if the heap would not hold that many runs. */
    static int threads(Manifest manifest, int cores, long heap) {
        long perRun = manifest.runs().stream()
                .map(manifest::inputs)
                .mapToLong(inputs -> BYTES_PER_RUN
                        + inputs.nodes() * BYTES_PER_NODE
                        + Math.min(inputs.jobs(), LONGEST_LIKELY_QUEUE) * Runner.BYTES_PER_JOB)
                .max()
                .orElse(BYTES_PER_RUN);
        return (int) Math.max(1, Math.min(cores, heap * 3 / 4 / perRun));
    }

    void execute(List<RunId> runs, int threads, IntConsumer finished) throws InterruptedException {
        List<RunId> starved = new ArrayList<>();
        int done = 0;
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            CompletionService<Optional<RunId>> completions = new ExecutorCompletionService<>(pool);
            for (RunId run : runs) {
                var unused = completions.submit(() -> attempt(run) ? Optional.empty() : Optional.of(run));
            }
            for (int i = 0; i < runs.size(); i++) {
                completions.take().get().ifPresent(starved::add);
                done = i + 1 - starved.size();
                finished.accept(done);
            }
        } catch (ExecutionException e) {
            com.google.common.base.Throwables.throwIfInstanceOf(
                    requireNonNull(e.getCause()), UncheckedIOException.class);
            throw new IllegalStateException(e);
        } finally {
            pool.shutdownNow();
        }
        for (RunId run : starved) {
            if (!attempt(run)) {
                folder.save(
                        run,
                        RunResult.failure(
                                "the run ran out of memory\n  give it more, for example with JAVA_OPTS=-Xmx8g", false));
            }
            finished.accept(++done);
        }
    }

    private boolean attempt(RunId run) {
        try {
            folder.save(run, runner.apply(run));
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }
}
