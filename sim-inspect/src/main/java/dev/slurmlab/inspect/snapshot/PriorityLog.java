package dev.slurmlab.inspect.snapshot;

import dev.slurmlab.formats.output.Csv;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.moment.PriorityRow;
import java.io.Writer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** sprio.csv: a row for each row of each sprio snapshot. */
final class PriorityLog {
    private static final List<String> TERMS = List.of("age", "fairshare", "jobsize", "partition", "qos");

    private final ZoneId zone;
    private final Csv csv;

    PriorityLog(ZoneId zone, Writer out) {
        this.zone = zone;
        csv = new Csv(out);
        csv.row("jobid", "t", "user", "priority", "age", "fairshare", "jobsize", "partition", "qos", "nice", "tres");
        csv.close();
    }

    void add(Moment moment) {
        String time = Stamps.tabular(moment.now(), zone);
        for (PriorityRow row : moment.priorities()) {
            List<Object> cells =
                    new ArrayList<>(List.of(row.job().id(), time, row.job().user(), row.priority()));
            TERMS.forEach(term -> cells.add(row.points(term)));
            cells.add(row.nice());
            cells.add(row.tresPoints());
            csv.row(cells);
        }
        // This only flushes.
        csv.close();
    }
}
