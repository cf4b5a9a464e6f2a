package dev.slurmlab.analysis.internal.study;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import dev.slurmlab.analysis.metrics.Amount;
import dev.slurmlab.analysis.metrics.Breakdown;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.JobOutcome;
import dev.slurmlab.analysis.metrics.Measures;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Sums;
import dev.slurmlab.api.Times;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One replica of a variant beside the same replica of its baseline. Waits are of the same jobs on both sides, so that
 * turning jobs away cannot shorten them.
 *
 * @param lost how many jobs of each group did their work only in the baseline, by the variant's cause
 * @param won the reverse, by the baseline's cause
 * @param ran how many jobs the baseline started, in the window or outside it
 */
public record Pair(
        Reading.Table before,
        Reading.Table after,
        Multiset<LostWork.Kind> lost,
        Multiset<LostWork.Kind> won,
        long ran) {
    /** Under one limit, the moment at which a job is killed moves by up to this much with the controller's timers. */
    private static final long KILL_SLACK = 120;

    /** {@code sameWorkload} says whether the two runs had the same jobs before any rule. */
    public static Pair of(Reading baseline, Reading variant, Question question, boolean sameWorkload) {
        Multiset<LostWork.Kind> lost = LinkedHashMultiset.create();
        Multiset<LostWork.Kind> won = LinkedHashMultiset.create();
        if (sameWorkload && baseline.jobs().isPresent() && variant.jobs().isPresent()) {
            Reading.Jobs one = baseline.jobs().get();
            Reading.Jobs other = variant.jobs().get();
            if (!one.setbacks().isEmpty() || !other.setbacks().isEmpty()) {
                Reading.Counter before = new Reading.Counter(question);
                Reading.Counter after = new Reading.Counter(question);
                match(one, other, before, after, lost);
                match(other, one, after, before, won);
                return new Pair(
                        merged(baseline.table(), before.table(one.scope())),
                        merged(variant.table(), after.table(other.scope())),
                        lost,
                        won,
                        baseline.ran());
            }
        } else if (sameWorkload) {
            countStarts(baseline, variant, lost, won);
        } else {
            countNotRun(variant, lost);
            countNotRun(baseline, won);
        }
        return new Pair(baseline.table(), variant.table(), lost, won, baseline.ran());
    }

    /** Follows the jobs that started on one side to the other. Work is lost whether or not its job is in the window. */
    private static void match(
            Reading.Jobs side,
            Reading.Jobs other,
            Reading.Counter own,
            Reading.Counter others,
            Multiset<LostWork.Kind> lost) {
        JobFile.read(side.file(), row -> {
            JobOutcome job = row.job();
            if (!job.ran()) {
                return;
            }
            Reading.Setback there = other.of(row.keys().get(0));
            Fate.Kind kind = there == null ? Fate.Kind.RAN : there.fate().kind();
            if (kind != Fate.Kind.BLOCKED) {
                own.add(job);
            }
            if (there != null && kind == Fate.Kind.LATE && job.started() && !there.ran()) {
                others.add(stillWaiting(job, there));
            }
            if (there != null && (kind != Fate.Kind.KILLED || didLess(there, row))) {
                own.groups.groupsOf(job.asked()).forEach(group -> lost.add(new LostWork.Kind(group, there.fate())));
            }
        });
    }

    /** A job that had not started yet counts with its wait so far, and never as a gain. */
    private static JobOutcome stillWaiting(JobOutcome started, Reading.Setback late) {
        long waited = Math.max(started.waited(), late.waited());
        Sums amounts = new Sums(Times.UNKNOWN)
                .add(Amount.STARTED, 1)
                .add(Amount.HELD, Math.max(started.amounts().get(Amount.HELD), (double) (late.sinceSubmit() - waited)));
        return new JobOutcome(started.asked(), "", waited, started.runTime(), started.span(), amounts);
    }

    private static boolean didLess(Reading.Setback killed, JobFile.Row here) {
        long shortfall = here.job().runTime() - killed.runTime();
        boolean tighter = killed.timeLimit() < here.timeLimit();
        if (here.fate().kind() != Fate.Kind.RAN) {
            return shortfall > (tighter ? 0 : KILL_SLACK);
        }
        return tighter || Math.abs(shortfall) > KILL_SLACK || killed.runTime() < killed.timeLimit();
    }

    private static Reading.Table merged(Reading.Table all, Reading.Table same) {
        Map<Group, Measures> groups = new LinkedHashMap<>();
        all.groups().forEach((group, figures) -> {
            Measures matched = same.groups().getOrDefault(group, Measures.UNKNOWN);
            groups.put(
                    group,
                    new Measures(
                            figures.ofPlugins(), metric -> (metric.isOfStartedJobs() ? matched : figures).get(metric)));
        });
        return new Reading.Table(groups, same.weeks());
    }

    /** Without the jobs themselves, a loss shows only as fewer starts. */
    private static void countStarts(
            Reading baseline, Reading variant, Multiset<LostWork.Kind> lost, Multiset<LostWork.Kind> won) {

        baseline.groups().forEach((group, figures) -> {
            long fewer = figures.count(Metric.STARTED)
                    - variant.groups().getOrDefault(group, Measures.UNKNOWN).count(Metric.STARTED);
            (fewer > 0 ? lost : won).add(new LostWork.Kind(group, Fate.UNRECORDED), (int) Math.abs(fewer));
        });
    }

    /** Other jobs cannot be matched, but a side can still be seen to turn more of its own away. */
    private static void countNotRun(Reading run, Multiset<LostWork.Kind> counts) {
        run.jobs().ifPresent(jobs -> {
            Breakdown groups = new Breakdown(Reading.DIMENSIONS, List.of());
            JobFile.read(jobs.file(), row -> {
                if (row.fate().kind() == Fate.Kind.BLOCKED) {
                    groups.groupsOf(row.job().asked())
                            .forEach(group -> counts.add(new LostWork.Kind(group, row.fate()), (int)
                                    row.job().jobs()));
                }
            });
        });
    }
}
