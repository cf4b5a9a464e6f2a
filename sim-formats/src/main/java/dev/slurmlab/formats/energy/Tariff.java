package dev.slurmlab.formats.energy;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.formats.internal.rows.Cells;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.DayOrder;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.InputFiles;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.TextFile;
import java.io.File;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A price or a carbon intensity for each kWh: a constant, or a series in which each value holds until the next. A site
 * keeps a series in its setting, as {@code TIME:VALUE,...,END:0}, so that it is stored with the site.
 */
public final class Tariff {
    static final String PRICE = "EnergyPrice";
    static final String CARBON = "CarbonIntensity";

    private static final int MOST_ROWS = 40_000;
    private static final double LARGEST = 1e9;
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d*[.,]?\\d+(?:[eE][-+]?\\d{1,2})?");
    private static final Pattern KEPT = Pattern.compile("\\d++:[-+\\d.,:eE]++");

    /** A step this many times the shortest is a gap, and no value that holds. */
    private static final int GAP = 3;

    private final Setting setting;
    private final long[] times;
    private final double[] values;

    /** The integral up to each time. */
    private final double[] sums;

    Tariff(Setting setting) {
        this.setting = setting;
        if (!KEPT.matcher(setting.value()).matches()) {
            times = new long[0];
            values = new double[] {setting.asDouble(0, LARGEST)};
            sums = new double[0];
            return;
        }
        List<String[]> steps = Splitter.on(',')
                .splitToStream(setting.value())
                .map(step -> step.split(":", -1))
                .toList();
        try {
            times = steps.stream().mapToLong(step -> Long.parseLong(step[0])).toArray();
            values = steps.stream()
                    .mapToDouble(step -> Double.parseDouble(step[step.length - 1]))
                    .toArray();
        } catch (NumberFormatException e) {
            throw setting.invalid("is neither a number nor a file", "give one of those");
        }
        sums = new double[times.length];
        for (int at = 1; at < times.length; at++) {
            sums[at] = sums[at - 1] + values[at - 1] * (double) (times[at] - times[at - 1]);
        }
    }

    /** The settings, with each series read from the file that it names, which stands beside the file that names it. */
    public static Settings withSeries(Settings settings, ZoneId zone) {
        Settings all = settings;
        for (String key : List.of(PRICE, CARBON)) {
            Setting named = settings.get(key).orElse(null);
            if (named != null
                    && !NUMBER.matcher(named.value()).matches()
                    && !KEPT.matcher(named.value()).matches()) {
                File file = new File(named.value()).isAbsolute()
                        ? new File(named.value())
                        : new File(new File(named.location().source()).getParentFile(), named.value());
                if (!file.isFile()) {
                    throw named.invalid(
                            "is neither a number nor a file",
                            "give a number, or a CSV with a time and a value in each row");
                }
                all = all.with(
                        new Setting(named.key(), read(new InputFiles().open(file.toPath()), zone), named.location()));
            }
        }
        return all;
    }

    private record Step(long time, double value, Location where) {}

    private static String read(TextFile file, ZoneId zone) {
        List<Step> steps = new ArrayList<>();
        DateReader dates = new DateReader(zone, new DayOrder(file), true, Tally.silent());
        try (Lines lines = file.open()) {
            boolean first = true;
            for (String line = lines.nextRecord("#"); line != null; line = lines.nextRecord("#"), first = false) {
                List<String> cells = cells(line);
                String value = cells.size() == 2 ? cells.get(1) : "";
                if (NUMBER.matcher(value).matches()) {
                    steps.add(step(dates, cells.get(0), value, steps, lines.location()));
                } else if (!cells.isEmpty() && (!first || cells.size() != 2)) {
                    throw new InputException(
                            lines.location(),
                            "the row is not a time and a number, and no more",
                            "write it like 2025-03-03T00:00,0.21");
                }
            }
        }
        if (steps.size() < 2) {
            throw new InputException(
                    file.location(), "a series needs two rows or more", "add rows, or give the one value in sim.conf");
        }
        long[] lengths = IntStream.range(1, steps.size())
                .mapToLong(at -> steps.get(at).time - steps.get(at - 1).time)
                .toArray();
        long shortest = Arrays.stream(lengths).min().orElseThrow();
        // A tariff that gives only its changes has steps of all lengths; a regular series has nearly all alike.
        boolean regular =
                Arrays.stream(lengths).filter(length -> length == shortest).count() >= 0.9 * lengths.length;
        for (int at = 0; regular && at < lengths.length; at++) {
            if (lengths[at] >= GAP * shortest) {
                throw new InputException(
                        steps.get(at + 1).where,
                        "the series has no value from " + Times.format(steps.get(at).time + shortest, zone) + " to "
                                + Times.format(steps.get(at + 1).time, zone),
                        "add rows for that time");
            }
        }
        return steps.stream()
                        .map(step -> step.time + ":" + (float) step.value + ",")
                        .collect(Collectors.joining())
                + (steps.get(steps.size() - 1).time + lengths[lengths.length - 1]) + ":0";
    }

    /** Those that hold anything, with a date first. */
    private static List<String> cells(String line) {
        List<String> cells =
                Cells.split(line.strip(), line.contains(";") ? ";" : line.contains("\t") ? "\t" : ",").stream()
                        .map(cell -> CharMatcher.anyOf("\" ").trimFrom(cell))
                        .filter(cell -> !cell.isEmpty())
                        .toList();
        return cells.size() == 2
                        && NUMBER.matcher(cells.get(0)).matches()
                        && cells.get(1).contains(":")
                ? Lists.reverse(cells)
                : cells;
    }

    private static Step step(DateReader dates, String moment, String value, List<Step> earlier, Location where) {
        long before = earlier.isEmpty() ? 0 : earlier.get(earlier.size() - 1).time;
        long time;
        try {
            time = dates.parse(moment, before + 1, where);
        } catch (InputException e) {
            throw e.at(where);
        }
        double amount = Double.parseDouble(value.replace(',', '.'));
        if (time <= before || Math.abs(amount) > LARGEST) {
            throw new InputException(
                    where,
                    time <= before ? "the time is not after that of the row before" : "the value is out of range",
                    "sort the rows, and give each time once with a plain number");
        }
        if (earlier.size() >= MOST_ROWS) {
            throw new InputException(
                    where,
                    "the series is past the limit of 40,000 rows",
                    "keep only the period of the run, or use longer steps");
        }
        return new Step(time, amount, where);
    }

    /** The integral over a span, of which any part that the series lacks counts as 0. */
    double over(TimeSpan span) {
        return times.length == 0 ? values[0] * (double) span.length() : upTo(span.end()) - upTo(span.start());
    }

    private double upTo(long time) {
        int found = Arrays.binarySearch(times, time);
        int at = found >= 0 ? found : -found - 2;
        return at < 0 ? 0 : sums[at] + values[at] * (double) (time - times[at]);
    }

    void requireCovers(TimeSpan span, ZoneId zone) {
        if (times.length == 0
                || span.length() == 0
                || (times[0] <= span.start() && span.end() <= times[times.length - 1])) {
            return;
        }
        boolean early = span.start() < times[0];
        long from = early ? span.start() : Math.max(span.start(), times[times.length - 1]);
        long to = early ? Math.min(span.end(), times[0]) : span.end();
        throw new InputException(
                setting.location(),
                "the series of " + setting.key() + " has no value from " + Times.format(from, zone) + " to "
                        + Times.format(to, zone),
                "add rows so that it covers the run, which lasts until " + Times.format(span.end(), zone));
    }
}
