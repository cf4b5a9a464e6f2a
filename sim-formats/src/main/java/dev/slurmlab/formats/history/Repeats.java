package dev.slurmlab.formats.history;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.formats.internal.rows.Cursor;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * What rows that share an id are to each other: runs of a requeued job, or one run exported twice. Memory follows the
 * ids that repeat, and a bit for each other.
 */
final class Repeats {
    /** What is known of one row. */
    record Verdict(boolean superseded, int restarts, boolean requeued) {
        static final Verdict ALONE = new Verdict(false, 0, false);
    }

    private record Sighting(long key, int owner, long submit, long start, long end, long row) {
        boolean isSameJob(Sighting other) {
            return key == other.key && owner == other.owner;
        }

        /** Rows that began together and ended apart are jobs that share an id, not one run seen twice. */
        boolean isSiblingOf(Sighting next) {
            return submit == next.submit && start == next.start && end != Times.UNKNOWN && end != next.end;
        }
    }

    private static final int INDEX_BITS = 22;
    private static final int PAGE_BITS = 9;
    private static final int MOST_CLUSTERS = 1000;

    private final ColumnLayout layout;
    private final Map<Long, Verdict> verdicts = new HashMap<>();
    private final Map<Long, Long> components = new HashMap<>();
    private final Set<String> clusters = new TreeSet<>();

    Repeats(ColumnLayout layout, Supplier<Cursor<Row>> rows, DateReader moments) {
        this.layout = layout;
        if (!layout.hasSacctIds() && !layout.has(Column.CLUSTER)) {
            return;
        }
        Set<Long> repeated = repeatedKeys(rows);
        if (layout.hasSacctIds() && !repeated.isEmpty()) {
            judge(sightings(rows, repeated, moments));
        }
    }

    /** {@code row} counts from 0, steps included. */
    Verdict of(long row) {
        return verdicts.isEmpty() ? Verdict.ALONE : verdicts.getOrDefault(row, Verdict.ALONE);
    }

    /** The clusters that the rows name, in lower case. */
    Set<String> clusters() {
        return clusters;
    }

    /** How many components the heterogeneous job has. */
    long components(long leader) {
        return components.getOrDefault(leader, 1L);
    }

    private Set<Long> repeatedKeys(Supplier<Cursor<Row>> opener) {
        Map<Long, BitSet> pages = new HashMap<>();
        Set<Long> repeated = new HashSet<>();
        try (Cursor<Row> rows = opener.get()) {
            for (Row row = rows.next(); row != null; row = rows.next()) {
                JobId id = JobId.parse(layout.displayId(row));
                if (id.number() < 0) {
                    continue;
                }
                if (clusters.size() < MOST_CLUSTERS) {
                    clusters.add(Spelling.fold(row.cell(layout.index(Column.CLUSTER))));
                }
                if (id.component() > 0) {
                    components.merge(id.number(), id.component() + 1, Math::max);
                }
                long key = key(row, id);
                BitSet page = pages.computeIfAbsent(key >>> PAGE_BITS, absent -> new BitSet());
                int bit = (int) (key & ((1 << PAGE_BITS) - 1));
                if (page.get(bit)) {
                    repeated.add(key);
                }
                page.set(bit);
            }
        }
        return repeated;
    }

    private long key(Row row, JobId id) {
        long raw = Numbers.digits(row.cell(layout.index(Column.JOB_ID_RAW)));
        long index = Math.max(id.task(), id.component());
        return raw >= 0 ? raw : index < 0 ? id.number() : ~((id.number() << INDEX_BITS) + index);
    }

    private List<Sighting> sightings(Supplier<Cursor<Row>> opener, Set<Long> repeated, DateReader moments) {
        List<Sighting> sightings = new ArrayList<>();
        try (Cursor<Row> rows = opener.get()) {
            long number = 0;
            for (Row row = rows.next(); row != null; row = rows.next(), number++) {
                String text = layout.displayId(row);
                JobId id = JobId.parse(text);
                if (id.number() >= 0 && repeated.contains(key(row, id))) {
                    int owner = Objects.hash(
                            text, row.cell(layout.index(Column.CLUSTER)), row.cell(layout.index(Column.USER)));
                    long start = moment(row, Column.START, moments);
                    long submit = layout.has(Column.SUBMIT) ? moment(row, Column.SUBMIT, moments) : start;
                    long end = moment(row, Column.END, moments);
                    sightings.add(new Sighting(key(row, id), owner, submit, start, end, number));
                }
            }
        }
        return sightings;
    }

    private long moment(Row row, Column column, DateReader moments) {
        try {
            return moments.parse(row.cell(layout.index(column)), 0, row.location());
        } catch (InputException e) {
            if (!e.location().equals(Location.NONE)) {
                throw e;
            }
            // The row is reported when it is read in full.
            return Times.UNKNOWN;
        }
    }

    private void judge(List<Sighting> sightings) {
        sightings.sort(Comparator.comparingLong(Sighting::key)
                .thenComparingInt(Sighting::owner)
                .thenComparingLong(Sighting::submit)
                .thenComparingLong(Sighting::start)
                .thenComparingLong(Sighting::end));
        int restarts = 0;
        for (int at = 0; at < sightings.size(); at++) {
            Sighting row = sightings.get(at);
            Sighting next = sightings.get(Math.min(at + 1, sightings.size() - 1));
            boolean more = at + 1 < sightings.size() && row.isSameJob(next) && !row.isSiblingOf(next);
            boolean superseded =
                    more && row.submit == next.submit && (row.start == next.start || row.start == Times.UNKNOWN);
            verdicts.put(row.row, new Verdict(superseded, restarts, more));
            restarts = more ? restarts + (superseded ? 0 : 1) : 0;
        }
    }
}
