package dev.slurmlab.inspect.snapshot;

import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.formats.output.Csv;
import java.io.Writer;
import java.time.ZoneId;

/** simstat_backfill.csv: a row for each backfill cycle that had a queue. */
final class CycleLog implements RunListener {
    private final ZoneId zone;
    private final Csv csv;
    private long beganNanos;

    CycleLog(ZoneId zone, Writer out) {
        this.zone = zone;
        csv = new Csv(out);
        csv.row(
                "t",
                "last_depth_cycle",
                "last_depth_cycle_try_sched",
                "last_queue_length",
                "run_sim_time",
                "run_real_time",
                "last_table_size",
                "jobs_started");
    }

    @Override
    public void cycleBegins(long time) {
        beganNanos = System.nanoTime();
    }

    @Override
    public void cycle(CycleStats cycle) {
        double realSeconds = (System.nanoTime() - beganNanos) / 1e9;
        if (cycle.queueLength() > 0) {
            csv.row(
                    Stamps.tabular(cycle.time(), zone),
                    cycle.depth(),
                    cycle.tested(),
                    cycle.queueLength(),
                    cycle.seconds(),
                    realSeconds,
                    cycle.tableSize(),
                    cycle.started());
        }
    }

    @Override
    public void ended(long time) {
        csv.close();
    }
}
