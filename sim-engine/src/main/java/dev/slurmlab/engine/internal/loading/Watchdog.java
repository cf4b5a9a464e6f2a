package dev.slurmlab.engine.internal.loading;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.plugin.PluginException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Names an outside plugin that does not return. Java cannot stop a thread, so the simulation runs on another while its
 * caller watches; one that hangs is interrupted, left behind, and fails at its next call.
 */
public final class Watchdog {
    private static final int DEFAULT_SECONDS = 60;
    private static final long POLL_MILLIS = 200;

    private static final ExecutorService THREADS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("simulation-%d")
            .build());

    /** A call that has not returned yet. Only the watcher counts its polls. */
    private static final class Call {
        final @Nullable Call outer;
        final String plugin;
        final String method;
        long polls;

        Call(@Nullable Call outer, String plugin, String method) {
            this.outer = outer;
            this.plugin = plugin;
            this.method = method;
        }
    }

    private final int seconds;
    private volatile @Nullable Call current;
    private volatile @Nullable Thread worker;
    private volatile boolean abandoned;
    private boolean anyGuarded;

    public Watchdog(Settings settings) {
        seconds = settings.count("PluginTimeout", DEFAULT_SECONDS);
    }

    void guarded() {
        anyGuarded = true;
    }

    void enter(String plugin, String method) {
        failIfAbandoned();
        current = new Call(current, plugin, method);
    }

    void leave() {
        current = requireNonNull(current).outer;
        failIfAbandoned();
    }

    private void failIfAbandoned() {
        if (abandoned) {
            throw new CancellationException("the simulation was given up");
        }
    }

    /** Does some work of the simulation; on this thread, if no outside plugin takes part. */
    public <T> T watch(Supplier<T> work) {
        if (!anyGuarded || seconds == 0) {
            return work.get();
        }
        Future<T> result = THREADS.submit(() -> {
            worker = Thread.currentThread();
            return work.get();
        });
        while (true) {
            try {
                return result.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                poll(result);
            } catch (ExecutionException e) {
                Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
                throw new IllegalStateException(e.getCause());
            } catch (InterruptedException e) {
                abandon(result);
                Thread.currentThread().interrupt();
                throw new CancellationException("the simulation was interrupted");
            }
        }
    }

    /** Of nested calls, the innermost that has taken nearly all the time is the one that hangs. */
    private void poll(Future<?> result) {
        Call suspect = null;
        long polls = 0;
        for (Call call = current; call != null; call = call.outer) {
            polls = ++call.polls;
            suspect = suspect == null && 2 * polls * POLL_MILLIS > 1000L * seconds ? call : suspect;
        }
        if (suspect != null && polls * POLL_MILLIS > 1000L * seconds) {
            String place = Guard.place(requireNonNull(worker).getStackTrace());
            abandon(result);
            throw new PluginException(
                    suspect.plugin,
                    "has not returned from " + suspect.method + "() after " + seconds + " s" + place
                            + "\n  if it needs longer, set PluginTimeout to more seconds, or to 0 for no limit");
        }
    }

    private void abandon(Future<?> result) {
        abandoned = true;
        result.cancel(true);
    }
}
