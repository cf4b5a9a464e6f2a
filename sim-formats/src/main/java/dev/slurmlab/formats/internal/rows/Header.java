package dev.slurmlab.formats.internal.rows;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.slurmlab.formats.text.InputLimits;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.Spelling;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The head of a table.
 *
 * @param delimiter what stands between cells; empty if the columns have fixed widths
 * @param line the number of the header's line, or 0 if the file has none
 * @param ruler the line of dashes under a header of fixed widths, or empty
 * @param known how many of the names are known
 */
public record Header(List<String> names, String delimiter, long line, String text, String ruler, int known) {
    private static final int MOST_TITLE_LINES = 30;
    private static final int LONGEST = 1 << 16;
    private static final Pattern MARKS = Pattern.compile("[^\\w \"/%().-]+");
    private static final Pattern RULER = Pattern.compile(" *+-[- ]*");
    private static final Pattern DASHES = Pattern.compile("-+");
    private static final CharMatcher SPACING = CharMatcher.inRange('\0', ' ').or(CharMatcher.anyOf("-_"));

    /** The header for a file that has none. */
    public static Header given(List<String> names, String delimiter) {
        return new Header(names, delimiter, 0, "", "", names.size());
    }

    /** Finds the line near the top with the most known names, at least two. It may have a title above it. */
    public static Optional<Header> find(TextFile file, Predicate<String> isKnown) {
        Header best = null;
        try (Lines lines = file.open()) {
            String line = lines.nextRecord("");
            for (int seen = 0; line != null && seen < MOST_TITLE_LINES; seen++) {
                long number = lines.number();
                String below = lines.nextRecord("");
                for (Header header : readings(line, below == null ? "" : below, number, isKnown)) {
                    if (header.known > (best == null ? 1 : best.known)) {
                        best = header;
                    }
                }
                line = below;
            }
        }
        return Optional.ofNullable(best);
    }

    /** A column's name in lower case, without spaces, dashes and underscores. */
    public static String fold(String name) {
        return SPACING.removeFrom(Spelling.fold(name));
    }

    /** Where each column of fixed width begins. */
    static int[] starts(String ruler) {
        return DASHES.matcher(ruler).results().mapToInt(MatchResult::start).toArray();
    }

    /** The ways in which a line can be read as a header. */
    public static List<Header> readings(String line, String below, long number, Predicate<String> isKnown) {
        if (line.length() > LONGEST || below.length() > InputLimits.RECORD_BYTES) {
            return List.of();
        }
        if (RULER.matcher(below).matches() && below.strip().contains(" ")) {
            List<String> names = Cells.atWidths(line, starts(below)).stream()
                    .map(String::strip)
                    .toList();
            return List.of(new Header(names, "", number, line, below, count(names, isKnown)));
        }
        Set<String> delimiters = new LinkedHashSet<>();
        Matcher marks = MARKS.matcher(line);
        if (marks.find()) {
            delimiters.add(marks.group());
        }
        delimiters.addAll(List.of("|", ",", ";", "\t"));
        List<Header> readings = new ArrayList<>();
        for (String delimiter : delimiters) {
            List<String> names = Splitter.on(delimiter)
                    .splitToStream(line)
                    .map(name -> name.replace("\"", "").strip())
                    .toList();
            readings.add(new Header(names, delimiter, number, line, "", count(names, isKnown)));
        }
        return readings;
    }

    private static int count(List<String> names, Predicate<String> isKnown) {
        return (int) names.stream().distinct().filter(isKnown).count();
    }
}
