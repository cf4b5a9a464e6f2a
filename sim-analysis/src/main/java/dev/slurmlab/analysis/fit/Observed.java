package dev.slurmlab.analysis.fit;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.formats.history.RequestRecovery;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * A run of a job in the history, as the searches see it.
 *
 * @param since when it became eligible
 * @param nodes 0 if the export does not say
 * @param plain whether any node of its partition would have done, as far as the row shows
 */
record Observed(
        JobRecord row,
        String user,
        String account,
        String qos,
        String partition,
        long since,
        long start,
        long end,
        long limit,
        long nodes,
        long cpus,
        long gpus,
        boolean plain) {
    /** Slurm notices within this time that a job can start. */
    static final long PROMPT = 3 * 60;

    /** Only jobs that started count: one that never did may have been held all along. */
    static List<Observed> of(List<JobRecord> rows, String defaultPartition, long lastKnown) {
        return rows.stream()
                .filter(JobRecord::started)
                .map(row -> {
                    Tres held = row.allocated().isEmpty() ? row.requested() : row.allocated();
                    long end = Math.max(row.start(), row.end() == Times.UNKNOWN ? lastKnown : row.end());
                    return new Observed(
                            row,
                            RequestRecovery.userOf(row),
                            named(row.account(), Association.ROOT),
                            named(row.qos(), Qos.NORMAL),
                            row.partition().isEmpty() ? defaultPartition : row.partition(),
                            row.start() - row.waitSeconds(),
                            row.start(),
                            end,
                            row.timeLimit() > 0 ? Math.min(row.timeLimit(), Durations.YEAR) : end - row.start(),
                            held.get(Tres.NODE),
                            held.get(Tres.CPU),
                            held.get(Tres.GPU),
                            row.constraints().isEmpty() && row.reservation().isEmpty());
                })
                .sorted(Comparator.comparingLong(Observed::start))
                .toList();
    }

    private static String named(String name, String otherwise) {
        return name.isEmpty() ? otherwise : name.toLowerCase(Locale.ROOT);
    }

    boolean waited() {
        return start - since > PROMPT;
    }

    /** Empty if the export lacks them, or cut the list short. */
    List<String> nodeNames() {
        return HostList.expandOrEmpty(row.wholeNodeList());
    }
}
