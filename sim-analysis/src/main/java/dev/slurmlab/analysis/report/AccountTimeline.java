package dev.slurmlab.analysis.report;

import dev.slurmlab.analysis.metrics.JobRecords;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.result.JobRecord;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Each account's waits, and its share of what was billed, over the time of a run. */
final class AccountTimeline {
    /** Finer steps would hold too few of an account's jobs for a mean. */
    private static final int MOST_BINS = 50;

    private final class Account {
        final Load billed = new Load(bins);
        final double[] waited = new double[bins.count() + 1];
        final double[] started = new double[waited.length];
    }

    private final Bins bins;
    private final Load billed;
    private final Map<String, Account> accounts = new TreeMap<>();

    AccountTimeline(TimeSpan span) {
        bins = Bins.atMost(MOST_BINS, span);
        billed = new Load(bins);
    }

    void add(JobRecord job) {
        if (!job.started()) {
            return;
        }
        Account account = account(job.account());
        for (TimeSpan span : JobRecords.running(job, bins.span().end())) {
            account.billed.add(span, (double) JobRecords.billing(job));
            billed.add(span, (double) JobRecords.billing(job));
        }
        if (bins.span().contains(job.submit())) {
            account.waited[bins.of(job.submit())] += (double) job.waitSeconds();
            account.started[bins.of(job.submit())]++;
        }
    }

    Bins bins() {
        return bins;
    }

    Set<String> names() {
        return accounts.keySet();
    }

    /** Of the jobs submitted in each step; NaN where there are none. */
    double[] meanWaits(String name) {
        Account account = accounts.getOrDefault(name, new Account());
        return IntStream.range(0, bins.count())
                .mapToDouble(bin -> account.waited[bin] / account.started[bin])
                .toArray();
    }

    /** NaN where nothing ran. */
    double[] shares(String name) {
        double[] own = accounts.getOrDefault(name, new Account()).billed.means();
        double[] all = billed.means();
        return IntStream.range(0, all.length)
                .mapToDouble(bin -> own[bin] / all[bin])
                .toArray();
    }

    private Account account(String name) {
        return accounts.computeIfAbsent(name, absent -> new Account());
    }
}
