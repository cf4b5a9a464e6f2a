package dev.slurmlab.engine.internal.terms;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Limit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The limits on the jobs of one association, QOS and partition, with precedence settled, in Slurm's order. */
public final class LimitRules {
    public static final LimitRules NONE = new LimitRules(List.of(), List.of(), false);

    /** Every counter in which such a job counts. */
    public final List<LimitUsage> counters;

    public final LimitCheck[] atSubmission;
    public final LimitCheck[] beforeSelection;
    public final LimitCheck[] afterSelection;
    public final @Nullable LimitCheck accrual;
    public final OptionalLong priorityThreshold;
    public final boolean denyOnLimit;
    /** The most nodes that any limit would let one job have. */
    public final int mostNodes;

    /** The counters that steer a job to the nodes that they count already: the first node limit of each kind. */
    public final List<LimitUsage> nodeCounters;

    public LimitRules(List<LimitUsage> counters, List<LimitCheck> checks, boolean denyOnLimit) {
        this.counters = List.copyOf(counters);
        this.denyOnLimit = denyOnLimit;
        atSubmission = LimitCheck.Stage.SUBMISSION.among(checks);
        beforeSelection = LimitCheck.Stage.BEFORE_SELECTION.among(checks);
        afterSelection = LimitCheck.Stage.AFTER_SELECTION.among(checks);
        LimitCheck[] accruals = LimitCheck.Stage.ACCRUAL.among(checks);
        accrual = accruals.length == 0 ? null : accruals[0];
        priorityThreshold = Stream.of(LimitCheck.Stage.BACKFILL.among(checks))
                .mapToLong(LimitCheck::value)
                .findFirst();
        Map<List<Object>, LimitUsage> first = new HashMap<>();
        checks.stream()
                .filter(LimitCheck::countsDistinctNodes)
                .forEach(check -> first.putIfAbsent(List.of(check.limit(), check.reason()), check.usage()));
        nodeCounters = List.copyOf(first.values());
        mostNodes = (int) checks.stream()
                .filter(check -> check.countsDistinctNodes()
                        || (check.limit() == Limit.MAX_TRES_PER_JOB
                                && check.tres().equals(Tres.NODE)))
                .mapToLong(LimitCheck::value)
                .reduce(Integer.MAX_VALUE, Math::min);
    }

    /** The limit in seconds for a job that names none, or {@link Durations#UNLIMITED} if no rule gives one. */
    public long defaultTimeLimit(Tres requested) {
        long minutes = Long.MAX_VALUE;
        for (LimitCheck check : beforeSelection) {
            if (check.limit() == Limit.MAX_WALL || check.limit() == Limit.GRP_WALL) {
                minutes = Math.min(minutes, check.value());
            }
        }
        for (LimitCheck check : afterSelection) {
            long amount = requested.get(check.tres());
            if (denyOnLimit && amount > 0 && check.limit().slurmName().contains("Mins")) {
                minutes = Math.min(minutes, check.value() / amount);
            }
        }
        return minutes > Integer.MAX_VALUE ? Durations.UNLIMITED : 60 * Math.max(1, minutes);
    }
}
