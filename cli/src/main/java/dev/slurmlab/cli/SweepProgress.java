package dev.slurmlab.cli;

import dev.slurmlab.analysis.sweep.Sweep;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Progress;
import java.io.PrintWriter;

/** A bar on a terminal; in a log, a line at most every ten seconds. */
final class SweepProgress implements Sweep.Progress, AutoCloseable {
    private static final long LINE_NANOS = 10_000_000_000L;

    private final PrintWriter err;
    private final Progress bar;
    private long lastLine = System.nanoTime();
    private long warmAt;
    private int warmRuns;
    private int atFirst = -1;
    private int inLastLine = -1;

    SweepProgress(PrintWriter err, Progress bar) {
        this.err = err;
        this.bar = bar;
    }

    @Override
    public void finished(int runs, int total) {
        atFirst = atFirst < 0 ? runs : atFirst;
        long now = System.nanoTime();
        String text = runs + " of " + total + " runs";
        // The first runs carry start-up and the time in Slurm's queue, and would inflate the estimate.
        if (warmRuns == 0 && runs > atFirst) {
            warmAt = now;
            warmRuns = runs;
        } else if (warmRuns > 0 && runs > warmRuns + total / 20 && runs < total) {
            text += ", about " + Figures.duration((now - warmAt) / 1e9 / (runs - warmRuns) * (total - runs)) + " left";
        }
        if (bar.isWatched()) {
            Progress.Stage stage = new Progress.Stage((double) runs / total, text);
            bar.show(() -> stage);
        } else if (runs != inLastLine && (now - lastLine > LINE_NANOS || runs == total)) {
            err.println(text);
            lastLine = now;
            inLastLine = runs;
        }
    }

    @Override
    public void note(String message) {

        err.println(message);
    }

    @Override
    public void close() {
        bar.show(() -> Progress.Stage.WORKING);
    }
}
