package dev.slurmlab.cli;

import java.io.PrintWriter;
import java.util.function.LongSupplier;

/** One line of progress on standard error. It is drawn only on a terminal, and only for work that takes a while. */
final class ProgressBar implements AutoCloseable {
    private static final long PERIOD_NANOS = 200_000_000;
    private static final int WIDTH = 30;
    private static final String CLEAR_LINE = "\033[K";

    private final PrintWriter err;
    private final boolean shown;
    private final LongSupplier nanoClock;
    private long nextDrawing;
    private boolean drawn;

    ProgressBar(PrintWriter err) {
        // The launcher sets this, since Java cannot tell.
        this(err, Boolean.getBoolean("slurmlab.terminal"), System::nanoTime);
    }

    ProgressBar(PrintWriter err, boolean shown, LongSupplier nanoClock) {
        this.err = err;
        this.shown = shown;
        this.nanoClock = nanoClock;
        nextDrawing = nanoClock.getAsLong() + 2 * PERIOD_NANOS;
    }

    boolean isShown() {
        return shown;
    }

    /** Whether it is time to {@link #draw} again. */
    boolean isDue() {
        return shown && nanoClock.getAsLong() - nextDrawing >= 0;
    }

    void draw(double done, String text) {
        int filled = (int) (WIDTH * Math.min(1, done));
        // The cursor goes back to the margin, so that a warning overwrites the bar.
        err.print("[" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + text + CLEAR_LINE + "\r");
        err.flush();
        drawn = true;
        nextDrawing = nanoClock.getAsLong() + PERIOD_NANOS;
    }

    /** Wipes the line, to make room for other text. */
    void clear() {
        if (drawn) {
            err.print(CLEAR_LINE);
            err.flush();
            drawn = false;
        }
    }

    @Override
    public void close() {
        clear();
    }
}
