package dev.slurmlab.formats.internal.rows;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.TextFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells whether a file's dates such as 3/4/2025 put the day first, from one that can be read only one way. */
public final class DayOrder {
    private static final Pattern DATE =
            Pattern.compile("(?<![\\w/.:-])(\\d\\d?)([/-])(\\d\\d?)\\2(?:\\d\\d){1,2}(?![\\d/.-])");

    private final TextFile file;
    private @Nullable Boolean dayFirst;

    public DayOrder(TextFile file) {
        this.file = file;
    }

    /** Searches the file at the first call. {@code date}, found at {@code where}, is the one in doubt. */
    synchronized boolean isDayFirst(String date, Location where) {
        if (dayFirst == null) {
            dayFirst = search(date, where);
        }
        return dayFirst;
    }

    private boolean search(String doubtful, Location where) {
        try (Lines lines = file.open()) {
            for (String line = lines.nextRecord(""); line != null; line = lines.nextRecord("")) {
                for (Matcher date = DATE.matcher(line); date.find(); ) {
                    boolean firstIsDay = Integer.parseInt(date.group(1)) > 12;
                    boolean secondIsDay = Integer.parseInt(date.group(3)) > 12;
                    if (firstIsDay != secondIsDay) {
                        return firstIsDay;
                    }
                }
            }
        }
        throw new InputException(
                where,
                "the date " + Excerpts.quote(doubtful) + " is ambiguous: day and month could be either way round",
                "save dates as YYYY-MM-DD, or use the export as sacct wrote it");
    }
}
