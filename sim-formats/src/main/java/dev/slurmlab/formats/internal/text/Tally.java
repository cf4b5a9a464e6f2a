package dev.slurmlab.formats.internal.text;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Counts what a reader drops, guesses at or leaves out, so that each kind is one warning however many rows have it. */
public final class Tally {
    private static final int MOST_KINDS = 200;

    private static final class Count {
        final Location first;
        long rows;

        Count(Location first) {
            this.first = first;
        }
    }

    private final Map<String, Count> counts = new LinkedHashMap<>();
    private final boolean strict;
    private final Warnings warnings;

    public Tally(ReadOptions options) {
        this(options.strict(), options.warnings());
    }

    public Tally(boolean strict, Warnings warnings) {
        this.strict = strict;
        this.warnings = warnings;
    }

    /** For a further pass over a file whose warnings were given. */
    public static Tally silent() {
        return new Tally(false, Warnings.IGNORE);
    }

    /** Counts a row that is read rightly but loses something in the model. */
    public void note(Location where, String message) {
        boolean room = counts.size() < MOST_KINDS || counts.containsKey(message);
        counts.computeIfAbsent(room ? message : "further kinds of fault", kind -> new Count(where)).rows++;
    }

    /** Counts a row that is dropped or guessed at, or refuses it if reading is strict. */
    public void guess(Location where, String cause, String consequence) {
        if (strict) {
            throw new InputException(where, cause, "mend the row, or read without --strict: " + consequence);
        }
        note(where, cause + "; " + consequence);
    }

    /** Gives one warning for each kind, placed at its first row. */
    public void report() {
        counts.forEach((message, count) -> warnings.warn(
                count.first,
                count.rows == 1
                        ? message + " (1 row)"
                        : String.format(Locale.ROOT, "%s (%,d rows, the first here)", message, count.rows)));
        counts.clear();
    }
}
