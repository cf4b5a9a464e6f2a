package dev.slurmlab.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.Progress;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Standard output and standard error as every command gets them. No control code passes, and on a terminal one line of
 * progress is drawn whenever a command is silent for a while.
 */
final class Terminal implements Progress, AutoCloseable {
    private static final long PERIOD_MILLIS = 200;
    private static final int WIDTH = 30;
    private static final int BLOCK = 4;
    private static final String CLEAR_LINE = "\033[K";

    final PrintWriter out;
    final PrintWriter err;

    private final PrintWriter rawErr;
    private final boolean watched;
    private final Set<String> printed = Collections.synchronizedSet(new HashSet<>());
    private volatile Supplier<Stage> stage = () -> Stage.WORKING;
    private long ticks;
    private int silentTicks;
    private boolean drawn;
    private boolean over;

    /** @param outIsFile whether results go to a file, and so cannot mix with the bar */
    Terminal(PrintWriter out, PrintWriter err, boolean watched, boolean outIsFile) {
        this.rawErr = err;
        this.watched = watched;
        this.out = new PrintWriter(new Guarded(out, outIsFile ? () -> {} : this::close));
        this.err = new PrintWriter(new Guarded(err, this::makeRoom), true);
    }

    static Terminal open(PrintWriter out, PrintWriter err) {
        // The launcher sets this, since Java cannot tell.
        boolean watched = Boolean.getBoolean("slurmlab.terminal");
        Terminal terminal = new Terminal(out, err, watched, watched && Files.isRegularFile(Path.of("/dev/stdout")));
        if (watched) {
            Thread clock = new Thread(terminal::keepDrawing, "progress");
            clock.setDaemon(true);
            clock.start();
        }
        return terminal;
    }

    /** Prints each warning and notice once, however many parts of the program give it. */
    @Override
    public void notice(Location location, String message) {
        String line = location.prefix(message);
        if (printed.add(line)) {
            err.println(line);
        }
    }

    @Override
    public void warn(Location location, String message) {
        notice(location, "warning: " + message);
    }

    @Override
    public boolean isWatched() {
        return watched;
    }

    @Override
    public void show(Supplier<Stage> next) {
        stage = next;
    }

    /** Lets one period pass, and says whether more will be drawn. */
    synchronized boolean tick() {
        ticks++;
        if (!over && ++silentTicks > 2) {
            Stage now = stage.get();
            boolean known = !Double.isNaN(now.done());
            int from = known ? 0 : (int) (ticks % (WIDTH - BLOCK + 1));
            int filled = known ? (int) (WIDTH * Math.min(1, now.done())) : BLOCK;
            String text = known ? now.text() : now.text() + ", " + ticks * PERIOD_MILLIS / 1000 + " s";
            rawErr.print("[" + ".".repeat(from) + "#".repeat(filled) + ".".repeat(WIDTH - from - filled) + "] " + text
                    + CLEAR_LINE + "\r");
            rawErr.flush();
            drawn = true;
        }
        return !over;
    }

    @Override
    public synchronized void close() {
        over = true;
        makeRoom();
    }

    private void keepDrawing() {
        do {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(PERIOD_MILLIS));
        } while (tick());
    }

    private void makeRoom() {
        silentTicks = 0;
        if (drawn) {
            rawErr.print(CLEAR_LINE);
            rawErr.flush();
            drawn = false;
        }
    }

    private final class Guarded extends Writer {
        private final PrintWriter target;
        private final Runnable onWrite;

        Guarded(PrintWriter target, Runnable onWrite) {
            this.target = target;
            this.onWrite = onWrite;
        }

        @Override
        public void write(char[] text, int offset, int length) {
            write(new String(text, offset, length), 0, length);
        }

        @Override
        public void write(String text, int offset, int length) {
            synchronized (Terminal.this) {
                onWrite.run();
                target.write(Harmless.text(text.substring(offset, offset + length)));
            }
        }

        @Override
        public void flush() {
            target.flush();
        }

        @Override
        public void close() {
            flush();
        }
    }
}
