package dev.slurmlab.formats.internal.rows;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.text.ReadOptions;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Counts what a reader drops, guesses at or leaves out, so that each kind is one warning however many rows have it. */
public final class Tally {
    private static final int MOST_KINDS = 200;

    private static final class Count {
        final Location first;
        final String message;
        long rows;

        Count(Location first, String message) {
            this.first = first;
            this.message = message;
        }
    }

    private final Map<String, Count> counts = new LinkedHashMap<>();
    private final Map<String, Long> leftOut = new HashMap<>();
    private final ReadOptions options;

    public Tally(ReadOptions options) {
        this.options = options;
    }

    /** For a pass that loses no rows, or none that another has not counted. */
    public Tally(boolean strict, Warnings warnings) {
        this(ReadOptions.of(ZoneOffset.UTC, warnings).withStrict(strict).withSkipBadRows(true));
    }

    /** For a further pass over a file whose warnings were given. */
    public static Tally silent() {
        return new Tally(false, Warnings.IGNORE);
    }

    /** Counts a row that is read rightly but loses something in the model. */
    public void note(Location where, String message) {
        count(where, message, message);
    }

    /** Counts a row that is dropped or guessed at, or refuses it if reading is strict. */
    public void guess(Location where, String cause, String consequence) {
        if (options.strict()) {
            throw new InputException(where, cause, "mend the file, or leave out --strict, and then " + consequence);
        }
        note(where, cause + "; " + consequence);
    }

    /**
     * Refuses the row of a job for {@code fault}, since any job can change the answer, unless bad rows are to be
     * skipped. The warning for each kind quotes its first fault.
     */
    public void drop(Location where, String kind, InputException fault) {
        if (!options.strict() && !options.skipBadRows()) {
            throw new InputException(
                    where, fault.problem(), fault.remedy() + "; or give --skip-bad-rows to go on without such rows");
        }
        leaveOut(where, kind, fault);
    }

    /** Counts a row that is left out but holds no job that could run, or refuses it if reading is strict. */
    public void leaveOut(Location where, String kind, InputException fault) {
        if (options.strict()) {
            throw fault.at(where);
        }
        String inFile = kind + " in " + where.source();
        options.files().leftOut(inFile, leftOut.merge(inFile, 1L, Long::sum));
        count(where, kind, fault.problem() + "; such rows are left out");
    }

    /** Gives one warning for each kind, placed at its first row. */
    public void report() {
        for (Count count : counts.values()) {
            String rows =
                    count.rows == 1 ? "1 row" : String.format(Locale.ROOT, "%,d rows, the first here", count.rows);
            options.warnings().warn(count.first, count.message + " (" + rows + ")");
        }
        counts.clear();
    }

    private void count(Location where, String kind, String message) {
        Count count = counts.get(kind);
        if (count == null) {
            boolean room = counts.size() < MOST_KINDS;
            count = counts.computeIfAbsent(room ? kind : "", key -> new Count(where, room ? message : "other faults"));
        }
        count.rows++;
    }
}
