package dev.slurmlab.analysis.internal.study;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.math3.util.MathArrays;

/** A variant against its baseline: every metric of the chosen groups, and who gains and who loses. */
public final class Comparison {
    /** The share of false findings allowed once a variant has shown an effect; until then, far less. */
    private static final double LEVEL = 0.05;

    private static final double STRICT_LEVEL = 0.005;

    /** What the headline means for the choice. */
    public enum Judgement {
        BETTER,
        WORSE,
        /** No better on the headline, but it does work that the baseline loses. */
        TRADE_OFF,
        /** Real, on a metric with no better way. */
        DIFFERENT,
        NEGLIGIBLE,
        UNSETTLED;

        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Takes the pairs of replicas, in order. */
    public static final class Builder {
        private final Question question;
        private final int replicas;
        private final boolean sameJobs;
        private final Accidents accidents;
        private final Samples before;
        private final Samples after;
        private final Samples weeksBefore;
        private final Samples weeksAfter;
        private final LostWork losses;

        /** {@code sameJobs} says whether every replica has the same workload. */
        public Builder(Question question, int replicas, boolean sameJobs) {
            this.sameJobs = sameJobs;
            this.question = question;
            this.replicas = replicas;
            before = new Samples(question.chosen()::contains, replicas);
            after = new Samples(question.chosen()::contains, replicas);
            weeksBefore = new Samples(week -> true, replicas);
            weeksAfter = new Samples(week -> true, replicas);
            losses = new LostWork(replicas);
            accidents = new Accidents(before, sameJobs);
        }

        public void add(Pair pair) {
            before.add(pair.before().groups());
            after.add(pair.after().groups());
            weeksBefore.add(pair.before().weeks());
            weeksAfter.add(pair.after().weeks());
            losses.add(pair);
        }

        /** {@code sameWeeks} says whether the two have the same workload, so that their weeks can be compared. */
        public Comparison build(String baseline, String variant, boolean sameWeeks) {
            return new Comparison(this, baseline, variant, sameWeeks && sameJobs);
        }

        private Change change(Group group, Metric metric, double leastSpread) {
            return Change.of(
                    metric,
                    before.values(group, metric),
                    after.values(group, metric),
                    Change.Tolerance.of(metric),
                    metric.isOfStartedJobs() ? leastSpread : 0,
                    accidents.scatters(group, metric));
        }
    }

    public final String baseline;
    public final String variant;

    /** Those of which there is a {@link #change}. */
    public final List<Metric> metrics;

    private final Question question;
    private final int replicas;
    private final Map<Group, Map<Metric, Change>> chosen = new LinkedHashMap<>();
    private final Map<Group, LostWork.Loss> losses;

    private final Optional<WeekByWeek> weeks;
    private final Map<Group, LostWork.Loss> restored;
    private final double stranded;
    private final double ran;
    private final double[] headlines;
    private final Metric ofGroups;
    private final GroupChanges groups;

    private Comparison(Builder pairs, String baseline, String variant, boolean sameWeeks) {
        this.baseline = baseline;
        this.variant = variant;
        question = pairs.question;
        replicas = pairs.replicas;
        losses = pairs.losses.lost(pairs.before);
        restored = pairs.losses.won(pairs.after);
        stranded = pairs.losses.stranded();
        ran = pairs.losses.ran();
        headlines = pairs.after.values(question.group(), question.metric());
        weeks = sameWeeks ? WeekByWeek.of(question.metric(), pairs.weeksBefore, pairs.weeksAfter) : Optional.empty();
        ofGroups =
                hidesDelay(pairs, Group.ALL) || hidesDelay(pairs, question.group()) ? Metric.DELAY : Metric.MEAN_WAIT;

        groups = new GroupChanges(pairs.before, pairs.after, ofGroups, pairs.accidents, question.chosen());
        metrics = Metric.allWith(
                Streams.concat(pairs.before.ofPlugins(), pairs.after.ofPlugins(), Stream.of(question.metric())));
        for (Group group : question.chosen()) {
            chosen.put(group, Maps.toMap(metrics, metric -> pairs.change(group, metric, groups.leastSpread(group))));
        }
    }

    /** Allows for how many variants, metrics and groups were compared. It is called once, with all of a study's. */
    public static void screen(List<Comparison> all) {
        int replicas = all.isEmpty() ? 0 : all.get(0).replicas;
        Change.screened(Maps.toMap(all, Comparison::headline), LEVEL, replicas).forEach(Comparison::screen);
    }

    private void screen(Change headline) {
        boolean hasEffect = headline.verdict().isReal() || losesWork() || groups.anyStandsAlone(STRICT_LEVEL, replicas);
        double level = hasEffect ? LEVEL : STRICT_LEVEL;
        groups.screen(hasEffect, level, replicas, losses.keySet());
        chosen.replaceAll((group, raw) -> {
            // A group that was chosen beforehand was not picked from many.
            Map<Metric, Change> changes = Change.screened(raw, level, replicas);
            if (!group.equals(question.group()) && !group.equals(Group.ALL)) {
                Stream.of(question.metric(), Metric.MEAN_WAIT, Metric.SUBMIT_TO_START, Metric.DELAY)
                        .forEach(metric -> changes.put(metric, requireNonNull(raw.get(metric))));
            }
            if (group.equals(question.group())) {
                changes.put(question.metric(), headline);
            }
            changes.replaceAll((metric, change) -> losesWork()
                            && (change.improves(metric)
                                    || (change.equals(headline)
                                            && metric.equals(question.metric())
                                            && !change.harms(metric)))
                    ? change.with(Change.Verdict.LOSES_WORK, 0)
                    : change);
            return changes;
        });
    }

    /** Whether the variant adds time in which jobs are held or suspended, which a wait leaves out. */
    private static boolean hidesDelay(Builder pairs, Group group) {
        Function<Samples, double[]> hidden =
                side -> MathArrays.ebeSubtract(side.values(group, Metric.DELAY), side.values(group, Metric.MEAN_WAIT));
        Change change = Change.of(Metric.DELAY, hidden.apply(pairs.before), hidden.apply(pairs.after));
        double ofWait = pairs.after.mean(group, Metric.MEAN_WAIT) - pairs.before.mean(group, Metric.MEAN_WAIT);
        return change.verdict() == Change.Verdict.HIGHER && change.difference() > Math.abs(ofWait) / 2;
    }

    public Change headline() {
        return change(question.group(), question.metric());
    }

    /** For all jobs, the headline's group or one in focus. */
    public Change change(Group group, Metric metric) {
        return requireNonNull(requireNonNull(chosen.get(group)).get(metric));
    }

    public Judgement judgement() {
        Metric metric = onlyMovesDelay() ? Metric.DELAY : question.metric();
        Change change = change(question.group(), metric);
        if (!losesWork() && !restored.isEmpty() && !change.improves(metric)) {
            return Judgement.TRADE_OFF;
        }
        if (losesWork() || change.harms(metric)) {
            return Judgement.WORSE;
        }
        if (change.verdict().isReal()) {
            return change.improves(metric) ? Judgement.BETTER : Judgement.DIFFERENT;
        }
        return change.negligible() ? Judgement.NEGLIGIBLE : Judgement.UNSETTLED;
    }

    /** Whether waiting turns into being held or suspended, and jobs gain nothing by it. The delay then decides. */
    public boolean onlyMovesDelay() {
        Metric metric = question.metric();
        return ofGroups.equals(Metric.DELAY)
                && (metric.isOfStartedJobs() || metric.equals(Metric.QUEUE_LENGTH))
                && !headline().harms(metric)
                && !change(question.group(), Metric.DELAY).improves(Metric.DELAY);
    }

    public boolean losesWork() {
        return !losses.isEmpty();
    }

    public Optional<LostWork.Loss> loss(Group group) {
        return Optional.ofNullable(losses.get(group));
    }

    public double lostJobs(Group group) {
        return loss(group).map(LostWork.Loss::jobs).orElse(0.0);
    }

    /** How many jobs the baseline runs, in the window or outside it. */
    public double ran() {
        return ran;
    }

    /** The work that the variant does and the baseline does not. */
    public Optional<LostWork.Loss> restored(Group group) {
        return Optional.ofNullable(restored.get(group));
    }

    /** How many more jobs are surely left waiting when a history stops, be they too few to count as lost work. */
    double stranded() {
        return stranded;
    }

    public Optional<WeekByWeek> weeks() {
        return weeks;
    }

    /** The metric by which groups gain and lose: the mean wait, or the whole delay if the variant holds or suspends jobs. */
    public Metric ofGroups() {
        return ofGroups;
    }

    /** The change of every user, account and so on. */
    public Map<Group, Change> groups() {
        return groups.all();
    }

    /** Those who get work done that the baseline loses, the most first, and then those who wait less. */
    public List<Group> gainers() {
        return groups.ranked(Maps.filterKeys(restored, group -> !losses.containsKey(group)), Change.Verdict.LOWER);
    }

    /** Those who lose work, the most first, and then those who wait longer. */
    public List<Group> losers() {
        return groups.ranked(losses, Change.Verdict.HIGHER);
    }

    /** Whether the replicas tell this variant's headline from another's. */
    boolean differsFrom(Comparison other) {
        return Change.of(question.metric(), headlines, other.headlines)
                .verdict()
                .isReal();
    }
}
