package dev.slurmlab.inspect.client;

import dev.slurmlab.api.result.JobState;
import dev.slurmlab.inspect.moment.CycleTotals;
import dev.slurmlab.inspect.moment.JobView;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.moment.Statistics;
import java.util.List;
import java.util.Map;

/** Slurm's sdiag. What measures the controller's host, such as threads and remote calls, is 0 or empty. */
public final class Sdiag {
    private static final String STARS = "*".repeat(55);

    private final Moment moment;
    private final Statistics statistics;
    private final Screen screen;

    private Sdiag(Moment moment, Screen screen) {
        this.moment = moment;
        this.screen = screen;
        statistics = moment.statistics();
    }

    public static void print(Moment moment, Screen screen) {
        Sdiag sdiag = new Sdiag(moment, screen);
        sdiag.head();
        sdiag.jobs();
        sdiag.mainScheduler();
        sdiag.backfill();
        screen.line("""
                Latency for 1000 calls to gettimeofday(): 0 microseconds

                Remote Procedure Call statistics by message type

                Remote Procedure Call statistics by user

                Pending RPC statistics
                \tNo pending RPCs""");
    }

    private void head() {
        screen.line(STARS);
        screen.line("sdiag output at " + stamp(moment.now()));
        screen.line("Data since      " + stamp(statistics.since()));
        screen.line(STARS);
        screen.line("Server thread count:  0");
        if (moment.hasNewerLayouts()) {
            screen.line("RPC queue enabled:    0");
        }
        screen.line("""
                Agent queue size:     0
                Agent count:          0
                Agent thread count:   0
                DBD Agent queue size: 0
                """);
    }

    private void jobs() {
        List<JobView> jobs = moment.jobs();
        screen.line("Jobs submitted: " + statistics.count("submitted"));
        screen.line("Jobs started:   " + statistics.count("started"));
        screen.line("Jobs completed: " + statistics.count("completed"));
        screen.line("Jobs canceled:  " + statistics.count("cancelled"));
        screen.line("Jobs failed:    " + statistics.count("failed") + "\n");
        screen.line("Job states ts:  " + stamp(moment.now()));
        screen.line("Jobs pending:   " + count(jobs, JobState.PENDING));
        screen.line("Jobs running:   " + count(jobs, JobState.RUNNING) + "\n");
    }

    private static long count(List<JobView> jobs, JobState state) {
        return jobs.stream()
                .filter(job -> job.record().state() == state)
                .mapToLong(JobView::count)
                .sum();
    }

    private void mainScheduler() {
        long cycles = statistics.count("mainCycles");
        long minutes = (moment.now() - statistics.since()) / 60;
        screen.line("Main schedule statistics (microseconds):");
        item("Last cycle:   ", 0);
        item("Max cycle:    ", 0);
        item("Total cycles: ", cycles);
        if (cycles > 0) {
            item("Mean cycle:   ", 0);
            item("Mean depth cycle:  ", statistics.count("mainDepth") / cycles);
        }
        if (minutes > 0) {
            item("Cycles per minute: ", cycles / minutes);
        }
        item("Last queue length: ", statistics.count("mainQueueLength"));
        if (moment.hasNewerLayouts()) {
            long depth = statistics.count("mainHitDepth");
            long starts = statistics.count("mainHitStarts");
            long licenses = statistics.count("mainHitLicenses");
            screen.line("\nMain scheduler exit:");
            exit("End of job queue", cycles - depth - starts - licenses);
            exit("Hit default_queue_depth", depth);
            exit("Hit sched_max_job_start", starts);
            exit("Blocked on licenses", licenses);
            exit("Hit max_rpc_cnt", 0);
            exit("Timeout (max_sched_time)", 0);
        }
    }

    private void backfill() {
        CycleTotals cycles = statistics.cycles();
        screen.line("\nBackfilling stats");
        item("Total backfilled jobs (since last slurm start): ", statistics.allBackfilled());
        item("Total backfilled jobs (since last stats cycle start): ", statistics.count("backfilled"));
        item("Total backfilled heterogeneous job components: ", statistics.count("backfilledComponents"));
        item("Total cycles: ", cycles.count());
        screen.line("\tLast cycle when: "
                + (cycles.last().queueLength() == 0
                        ? ValueText.NOT_APPLICABLE
                        : stamp(cycles.last().time())));
        item("Last cycle: ", microseconds(cycles.last().seconds()));
        item("Max cycle:  ", microseconds(cycles.longestSeconds()));
        mean("Mean cycle: ", microseconds(cycles.sums().seconds()));
        item("Last depth cycle: ", cycles.last().depth());
        item("Last depth cycle (try sched): ", cycles.last().tested());
        mean("Depth Mean: ", cycles.sums().depth());
        mean("Depth Mean (try depth): ", cycles.sums().tested());
        item("Last queue length: ", cycles.last().queueLength());
        mean("Queue length mean: ", cycles.sums().queueLength());
        item("Last table size: ", cycles.last().tableSize());
        mean("Mean table size: ", cycles.sums().tableSize());
        if (moment.hasNewerLayouts()) {
            backfillExits(cycles);
        }
        screen.line("");
    }

    private void backfillExits(CycleTotals cycles) {
        Map<String, Long> cut = cycles.cutShort();
        screen.line("\nBackfill exit");
        exit(
                "End of job queue",
                cycles.count()
                        - cut.values().stream().mapToLong(Long::longValue).sum());
        exit("Hit " + CycleTotals.STARTS, cut.getOrDefault(CycleTotals.STARTS, 0L));
        exit("Hit " + CycleTotals.TESTS, cut.getOrDefault(CycleTotals.TESTS, 0L));
        exit("System state changed", 0);
        exit("Hit table size limit (" + CycleTotals.TABLE + ")", cut.getOrDefault(CycleTotals.TABLE, 0L));
        exit("Timeout (bf_max_time)", 0);
    }

    private void item(String label, long value) {
        screen.line("\t" + label + value);
    }

    private void mean(String label, long sum) {
        if (statistics.cycles().count() > 0) {
            item(label, sum / statistics.cycles().count());
        }
    }

    private void exit(String label, long count) {
        item(label + (count < 10 ? ": " : ":"), count);
    }

    private String stamp(long time) {
        return ValueText.banner(time, screen.zone()) + " (" + time + ")";
    }

    private static long microseconds(double seconds) {
        return Math.round(seconds * 1e6);
    }
}
