package dev.slurmlab.formats.internal.rows;

import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Items read one at a time from something that must be closed. */
public interface Cursor<T> extends AutoCloseable {
    /** The next item, or null at the end. */
    @Nullable
    T next();

    @Override
    void close();

    /** The items that {@code next} gives until it gives null. */
    static <T> Cursor<T> of(Supplier<@Nullable T> next, Runnable close) {
        return new Cursor<>() {
            @Override
            public @Nullable T next() {
                return next.get();
            }

            @Override
            public void close() {
                close.run();
            }
        };
    }

    /** The remaining items. Closing the stream closes this. */
    default Stream<T> stream() {
        Spliterator<T> items = new Spliterators.AbstractSpliterator<T>(Long.MAX_VALUE, Spliterator.ORDERED) {
            @Override
            public boolean tryAdvance(Consumer<? super T> action) {
                T item = next();
                if (item != null) {
                    action.accept(item);
                }
                return item != null;
            }
        };
        return StreamSupport.stream(items, false).onClose(this::close);
    }
}
