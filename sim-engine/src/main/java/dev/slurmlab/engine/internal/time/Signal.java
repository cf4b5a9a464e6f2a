package dev.slurmlab.engine.internal.time;

import java.util.function.Consumer;

/** News for the packages above, which a lower one may not call. They hear it at once, in the order in which they connected. */
public final class Signal<T> {
    private Consumer<T> hearers = news -> {};
    private boolean connected;

    public void connect(Consumer<T> hearer) {
        hearers = connected ? hearers.andThen(hearer) : hearer;
        connected = true;
    }

    public void send(T news) {
        hearers.accept(news);
    }
}
