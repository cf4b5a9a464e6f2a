package dev.slurmlab.formats.sdiag;

import com.google.common.primitives.Doubles;
import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.internal.rows.Header;
import dev.slurmlab.formats.internal.rows.Rows;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The counters of one call of sdiag, by the names of their columns in the UB simulator's sdiag.csv. */
public final class SdiagSample {
    public static final String TIME = "sdiag_output_time_ts";
    public static final String LAST_WHEN = "backfil_stats__last_cycle_when_ts";
    public static final String LAST_MICROS = "backfil_stats__last_cycle";
    public static final String LAST_TESTED = "backfil_stats__last_depth_cycle_try_sched";
    public static final String MEAN_MICROS = "backfil_stats__mean_cycle";
    public static final String MEAN_TESTED = "backfil_stats__depth_mean_try_depth";

    private static final String RPC = "rpc_stats_by_msg_type__";
    private static final Map<String, String> BACKFILL_LINES = Map.of(
            "Last cycle when", LAST_WHEN,
            "Last cycle", LAST_MICROS,
            "Last depth cycle (try sched)", LAST_TESTED,
            "Mean cycle", MEAN_MICROS,
            "Depth Mean (try depth)", MEAN_TESTED);
    private static final Pattern EPOCH = Pattern.compile("\\((\\d{1,11})\\)$");
    private static final Pattern CALLS = Pattern.compile(
            "((?:REQUEST|DBD)_\\w+)\\s*\\(\\s*\\d+\\)\\s*count:(\\d+)\\s+ave_time:\\d+\\s+total_time:(\\d+).*");

    private final Map<String, Double> values = new HashMap<>();
    private boolean inBackfill;
    private boolean midCycle;

    /** Reads the output of any number of calls, or a table with one call in each row. */
    public static List<SdiagSample> read(TextFile file) {
        try (Lines lines = file.open()) {
            String first = lines.nextRecord("#");
            List<SdiagSample> samples =
                    first != null && first.contains(LAST_MICROS) ? readTable(file) : readText(first, lines);
            samples.removeIf(sample -> sample.values.isEmpty());
            if (samples.isEmpty()) {
                throw new InputException(
                        file.location(),
                        "the file holds no output of sdiag",
                        "collect some with: while sleep 300; do sdiag; done > sdiag.txt");
            }
            return samples;
        }
    }

    /** A counter, or NaN if it was not shown. */
    public double get(String name) {
        return values.getOrDefault(name, Double.NaN);
    }

    /** The sum over some kinds of RPC of their {@code count} or their {@code total_time}. */
    public double calls(List<String> kinds, String counter) {
        return kinds.stream()
                .mapToDouble(kind -> values.getOrDefault(RPC + kind + "__" + counter, 0.0))
                .sum();
    }

    /** Whether a cycle was under way, so that the last depth is not that of the last cycle. */
    public boolean isMidCycle() {
        return midCycle;
    }

    private static List<SdiagSample> readTable(TextFile file) {
        List<SdiagSample> samples = new ArrayList<>();
        Header.find(file, name -> name.equals(TIME) || name.contains("__")).ifPresent(header -> {
            try (Stream<Rows.Line> rows = new Rows(file, header, Rows.Origin.CSV, Tally.silent()).stream()) {
                rows.forEach(row -> samples.add(ofRow(header.names(), row)));
            }
        });
        return samples;
    }

    private static SdiagSample ofRow(List<String> names, Rows.Line row) {
        List<String> cells = row.cells();
        if (cells.size() != names.size()) {
            throw new InputException(
                    row.location(),
                    "the row has " + cells.size() + " cells, and the header " + names.size(),
                    "mend the row or remove it");
        }
        SdiagSample sample = new SdiagSample();
        for (int i = 0; i < cells.size(); i++) {
            sample.put(names.get(i), cells.get(i));
        }
        return sample;
    }

    private static List<SdiagSample> readText(@Nullable String first, Lines lines) {
        SdiagSample sample = new SdiagSample();
        List<SdiagSample> samples = new ArrayList<>(List.of(sample));
        for (String line = first; line != null; line = lines.next()) {
            if (line.startsWith("sdiag output at")) {
                sample = new SdiagSample();
                samples.add(sample);
            }
            sample.readLine(line.strip());
        }
        return samples;
    }

    private void readLine(String line) {
        Matcher calls = CALLS.matcher(line);
        Matcher epoch = EPOCH.matcher(line);
        String label = line.substring(0, Math.max(0, line.indexOf(':')));
        String value = epoch.find()
                ? epoch.group(1)
                : line.substring(line.indexOf(':') + 1).strip();
        if (calls.matches()) {
            put(RPC + calls.group(1) + "__count", calls.group(2));
            put(RPC + calls.group(1) + "__total_time", calls.group(3));
        } else if (line.startsWith("sdiag output at")) {
            put(TIME, value);
        } else if (line.startsWith("Backfilling stats")) {
            inBackfill = true;
            midCycle = line.contains("WARNING");
        } else if (inBackfill && BACKFILL_LINES.containsKey(label)) {
            put(BACKFILL_LINES.get(label), value);
        }
    }

    /** Dates and NA are not counters. */
    private void put(String name, String text) {
        Double number = Doubles.tryParse(text.strip());
        if (number != null && number >= 0 && Double.isFinite(number)) {
            values.putIfAbsent(name, number);
        }
    }
}
