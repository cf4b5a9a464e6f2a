package dev.slurmlab.inspect.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * The one way to repeat a run. Slurm is chaotic, and a seed alone moves too little to show it: a site may fix its timers,
 * and a trace's seconds are an accident. So every replica but the first is also shaken.
 */
public final class Replicas {
    /** The longest period of Slurm's timers by default. */
    private static final int LONGEST_PERIOD = 300;

    private static final int LONGEST_DELAY = 2;
    private static final long BYTES_PER_RUN = 16 << 20;
    private static final long BYTES_PER_NODE = 4000;
    private static final long LONGEST_LIKELY_QUEUE = 100_000;

    /** A rough size of one job in memory, whether as an event or in the queue. */
    public static final long BYTES_PER_JOB = 1000;

    private Replicas() {}

    /** Replica {@code index}, from 0, of a run. Equal seeds shake alike, so that variants can be paired. */
    public static RunInputs of(RunInputs first, int index) {
        if (index == 0) {
            return first;
        }
        long seed = first.seed() + index;
        Site site = first.site();
        Settings settings = site.settings().with("TimerOffset", Long.toString(draw(seed, -1, LONGEST_PERIOD)));
        Site shaken = site.toBuilder().settings(settings).build();
        return new RunInputs(shaken, delayed(first.workload(), seed), seed, first.plugins());
    }

    /** Moves each second's events up to two seconds later, in their order, and none across an edge of the window. */
    private static Workload delayed(Workload workload, long seed) {
        long origin = workload.origin().orElse(0);
        Window window = workload.window().orElse(new Window(-Times.NEVER, -Times.NEVER, Times.NEVER, Times.NEVER));
        return workload.withEvents(() -> {
            long[] latest = {Long.MIN_VALUE};
            return workload.events().map(event -> {
                long time = origin + event.time();
                long edge = time < window.from()
                        ? time
                        : time < window.until() ? window.until() - 1 : Math.max(time, window.stop());
                latest[0] = Math.max(latest[0], Math.min(edge, time + draw(seed, event.time(), LONGEST_DELAY + 1)));
                return JobEvents.moved(event, latest[0] - time);
            });
        });
    }

    private static long draw(long seed, long key, int bound) {
        return new SplittableRandom(new SplittableRandom(seed).nextLong() ^ key).nextInt(bound);
    }

    /** As many threads as there are cores, or fewer if the heap would not hold that many runs of this size. */
    public static int threads(int cores, long heap, int nodes, long jobs) {
        long perRun = BYTES_PER_RUN + nodes * BYTES_PER_NODE + Math.min(jobs, LONGEST_LIKELY_QUEUE) * BYTES_PER_JOB;
        return (int) Math.max(1, Math.min(cores, heap * 3 / 4 / perRun));
    }

    /** Does runs on all the cores that a site of this size leaves memory for. */
    public static <T> List<T> run(int count, Site site, IntFunction<T> task) {
        int cores = Runtime.getRuntime().availableProcessors();
        int threads =
                threads(cores, Runtime.getRuntime().maxMemory(), site.cluster().size(), 0);
        List<T> results = new ArrayList<>();
        run(count, threads, task, results::add);
        return results;
    }

    /**
     * Does runs on some threads, and hands their results over in order, on this thread. A run that finds no memory beside
     * the others is tried again alone. The first failure ends all.
     */
    public static <T> void run(int count, int threads, IntFunction<T> task, Consumer<T> results) {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        Deque<Future<T>> ahead = new ArrayDeque<>();
        try {
            for (int done = 0; done < count; done++) {
                // Results are held until their turn, so the threads may not get far ahead.
                while (ahead.size() < 4 * threads && done + ahead.size() < count) {
                    int index = done + ahead.size();
                    ahead.add(pool.submit(() -> task.apply(index)));
                }
                results.accept(await(ahead, done, task));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InputException("the runs were interrupted", "repeat the command");
        } finally {
            pool.shutdownNow();
        }
    }

    private static <T> T await(Deque<Future<T>> ahead, int index, IntFunction<T> task) throws InterruptedException {
        try {
            return ahead.remove().get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof OutOfMemoryError)) {
                Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
                throw new IllegalStateException(e);
            }
            for (Future<T> other : ahead) {
                try {
                    other.get();
                } catch (ExecutionException later) {
                    // It is dealt with in its turn.
                }
            }
            return task.apply(index);
        }
    }
}
