package dev.slurmlab.formats.history;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.internal.rows.Cursor;
import dev.slurmlab.formats.internal.rows.Tally;
import org.jspecify.annotations.Nullable;

/** One pass over the job rows of a history. */
final class RecordPass implements Cursor<History.Placed> {
    private final Cursor<Row> rows;
    private final ColumnLayout layout;
    private final Repeats repeats;
    private final RecordParser parser;
    private final Tally tally;
    private final boolean hasIds;
    private long number;
    private boolean anyRead;
    private boolean anyJobRow;
    private @Nullable InputException firstFault;
    private Location location = Location.NONE;

    RecordPass(Cursor<Row> rows, ColumnLayout layout, Repeats repeats, RecordParser parser, Tally tally) {
        this.rows = rows;
        this.layout = layout;
        this.repeats = repeats;
        this.parser = parser;
        this.tally = tally;
        this.hasIds = layout.hasAny(Column.JOB_ID, Column.JOB_ID_RAW);
    }

    @Override
    public History.@Nullable Placed next() {
        for (Row row = rows.next(); row != null; row = rows.next()) {
            location = row.location();
            Repeats.Verdict verdict = repeats.of(number++);
            String id = hasIds ? layout.displayId(row) : Long.toString(number);
            boolean step = isStep(id);
            anyJobRow |= !step;
            if (verdict.superseded()) {
                tally.note(
                        location, "the same run of the job stands twice, as when exports overlap; the later is kept");
            } else if (!step) {
                JobRecord job = read(row, id, verdict);
                if (job != null) {
                    anyRead = true;
                    return new History.Placed(job, location);
                }
            }
        }
        if (!anyRead && firstFault != null) {
            throw firstFault;
        }
        if (number > 0 && !anyJobRow) {
            throw new InputException(
                    location,
                    "every row is a job step, for its id has a '.'",
                    "export the jobs with sacct -X; if a spreadsheet wrote 12 as 12.0, save the ids as whole numbers");
        }
        return null;
    }

    @Override
    public void close() {
        rows.close();
    }

    private @Nullable JobRecord read(Row row, String id, Repeats.Verdict verdict) {
        if (!hasIds) {
            tally.guess(location, "the export has no JobID", "rows are numbered, and steps count as jobs");
        }
        if (layout.isFixedWidth() && row.cells().stream().anyMatch(cell -> cell.endsWith("+"))) {
            tally.guess(location, "sacct cut a value short with '+' (sacct -P avoids this)", "what is left is used");
        }
        try {
            return parser.parse(row, id, verdict);
        } catch (InputException e) {
            if (!e.location().equals(Location.NONE)) {
                throw e;
            }
            InputException fault = new InputException(location, parser.failedColumn() + ": " + e.problem(), e.remedy());
            firstFault = firstFault == null ? fault : firstFault;
            if (JobId.parse(id).number() < 0
                    && layout.has(Column.SUBMIT)
                    && row.cell(layout.index(Column.SUBMIT)).isEmpty()) {
                // Such as a spreadsheet's total.
                tally.leaveOut(location, "no job", fault);
            } else {
                tally.drop(location, parser.failedColumn(), fault);
            }
            return null;
        }
    }

    static boolean isStep(String id) {
        int dot = id.indexOf('.');
        return dot > 0 && Character.isDigit(id.charAt(0)) && !id.startsWith("...", dot);
    }
}
