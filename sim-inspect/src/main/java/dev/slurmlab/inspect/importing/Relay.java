package dev.slurmlab.inspect.importing;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Lets one thread consume a batch of a stream while the caller's produces the next. */
final class Relay {
    private static final int BATCH = 4096;

    private Relay() {}

    /** Like {@link Stream#forEachOrdered}: the action never runs twice at once, nor after this returns. */
    static <T> void forEach(Stream<T> items, Consumer<T> action) {
        CompletableFuture<?> consuming = CompletableFuture.completedFuture(null);
        try {
            for (Iterator<List<T>> batches = Iterators.partition(items.iterator(), BATCH); batches.hasNext(); ) {
                List<T> batch = batches.next();
                await(consuming);
                consuming = CompletableFuture.runAsync(() -> batch.forEach(action));
            }
        } finally {
            await(consuming);
        }
    }

    private static void await(CompletableFuture<?> task) {
        try {
            task.join();
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw e;
        }
    }
}
