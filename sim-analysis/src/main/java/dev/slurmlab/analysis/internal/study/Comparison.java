package dev.slurmlab.analysis.internal.study;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.slurmlab.analysis.internal.metrics.Dimension;
import dev.slurmlab.analysis.internal.metrics.Group;
import dev.slurmlab.analysis.internal.metrics.Metric;
import dev.slurmlab.inspect.internal.output.Percentiles;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A variant against its baseline: every metric of the chosen groups, and who gains and who loses. */
public final class Comparison {
    /** The share of false findings allowed beside a headline that is real; with no such sign of an effect, far less. */
    private static final double LEVEL = 0.05;

    private static final double STRICT_LEVEL = 0.005;

    /** What the headline means for the choice. */
    public enum Judgement {
        BETTER,
        WORSE,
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

        private Change change(Group group, Metric metric, Change.Tolerance tolerance, double leastSpread) {
            return Change.of(
                    metric,
                    before.values(group, metric),
                    after.values(group, metric),
                    tolerance,
                    leastSpread,
                    sameJobs ? Change.ACCIDENT : 0);
        }
    }

    public final String baseline;
    public final String variant;
    private final Question question;
    private final int replicas;
    private final Map<Group, Map<Metric, Change>> chosen = new LinkedHashMap<>();
    private final Map<Group, LostWork.Loss> losses;
    private final Set<Group> repeats = new HashSet<>();
    private final Optional<WeekByWeek> weeks;
    private final double freed;
    private final double[] headlines;
    private final Metric ofGroups;
    private final Accidents accidents;
    private Map<Group, Change> groups = new LinkedHashMap<>();

    private Comparison(Builder pairs, String baseline, String variant, boolean sameWeeks) {
        this.baseline = baseline;
        this.variant = variant;
        question = pairs.question;
        replicas = pairs.replicas;
        losses = pairs.losses.real(pairs.before);
        freed = pairs.losses.freed();
        headlines = pairs.after.values(question.group(), question.metric());
        weeks = sameWeeks ? WeekByWeek.of(question.metric(), pairs.weeksBefore, pairs.weeksAfter) : Optional.empty();
        ofGroups = holdsJobs(pairs) ? Metric.SUBMIT_TO_START : Metric.MEAN_WAIT;
        accidents = new Accidents(pairs.before, pairs.after, ofGroups, pairs.sameJobs);
        double ofOneJob = spreadOfOneJob(pairs);
        ToDoubleFunction<Group> leastSpread = group -> group.equals(Group.ALL)
                ? 0
                : ofOneJob / Math.sqrt(Math.max(1, pairs.before.mean(group, Metric.STARTED)));
        for (Group group : question.chosen()) {
            Function<Metric, Change> change = metric -> metric.isOfStartedJobs()
                    ? accidents.screened(
                            group,
                            pairs.change(group, metric, Change.Tolerance.of(metric), leastSpread.applyAsDouble(group)),
                            Accidents.IF_CHOSEN)
                    : pairs.change(group, metric, Change.Tolerance.of(metric), 0);
            chosen.put(group, Maps.toMap(Metric.ALL, change::apply));
        }
        for (Group group : pairs.before.groups()) {
            if (!chosen.containsKey(group)) {
                groups.put(
                        group,
                        pairs.change(
                                group, ofGroups, Change.Tolerance.OF_GROUP_WAIT, leastSpread.applyAsDouble(group)));
            }
        }
        findRepeats(pairs.before);
    }

    /** Allows for how many variants, metrics and groups were compared. It is called once, with all of a study's. */
    public static void screen(List<Comparison> all) {
        int replicas = all.isEmpty() ? 0 : all.get(0).replicas;
        Change.screened(Maps.toMap(all, Comparison::headline), LEVEL, replicas).forEach(Comparison::screen);
    }

    private void screen(Change headline) {
        boolean hasEffect = headline.verdict().isReal() || losesWork();
        double level = hasEffect ? LEVEL : STRICT_LEVEL;
        groups = Change.screened(groups, level, replicas);
        groups.replaceAll((group, change) ->
                accidents.screened(group, change, hasEffect ? Accidents.BESIDE_AN_EFFECT : Accidents.OTHERWISE));
        groups.replaceAll((group, change) -> losses.containsKey(group) && change.verdict() != Change.Verdict.HIGHER
                ? change.with(Change.Verdict.LOSES_WORK, 0)
                : change);
        chosen.replaceAll((group, raw) -> {
            // A group that was chosen beforehand was not picked from many.
            Map<Metric, Change> changes = Change.screened(raw, level, replicas);
            if (!group.equals(question.group()) && !group.equals(Group.ALL)) {
                Stream.of(question.metric(), Metric.MEAN_WAIT, Metric.SUBMIT_TO_START)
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

    /** Whether the variant adds time before jobs become eligible, which a wait leaves out. */
    private static boolean holdsJobs(Builder pairs) {
        Function<Samples, double[]> held = side -> IntStream.range(0, pairs.replicas)
                .mapToDouble(i ->
                        side.values(Group.ALL, Metric.SUBMIT_TO_START)[i] - side.values(Group.ALL, Metric.MEAN_WAIT)[i])
                .toArray();
        Change hold = Change.of(Metric.SUBMIT_TO_START, held.apply(pairs.before), held.apply(pairs.after));
        double waitChange =
                pairs.after.mean(Group.ALL, Metric.MEAN_WAIT) - pairs.before.mean(Group.ALL, Metric.MEAN_WAIT);
        return hold.verdict() == Change.Verdict.HIGHER && hold.difference() > Math.abs(waitChange) / 2;
    }

    /**
     * How much chance moves one job's wait, as a share of it, judged from all users. One user's few replicas may agree by
     * luck, and among many users some will.
     */
    private static double spreadOfOneJob(Builder pairs) {
        List<Double> spreads = pairs.before.groups().stream()
                .filter(group -> group.isOf(Dimension.USER))
                .map(user -> pairs.change(user, Metric.MEAN_WAIT, Change.Tolerance.OF_GROUP_WAIT, 0)
                                .spread()
                        * Math.sqrt(pairs.before.mean(user, Metric.STARTED)))
                .filter(Double::isFinite)
                .sorted()
                .toList();
        return spreads.isEmpty() ? 0 : Percentiles.of(spreads, 50);
    }

    /** A group of all jobs says nothing, and an account of one user says the same as the user. */
    private void findRepeats(Samples before) {
        Function<Group, List<Double>> likeness = group -> List.of(
                before.mean(group, Metric.JOBS),
                before.mean(group, Metric.MEAN_WAIT),
                before.mean(group, Metric.CPU_SECONDS));
        Set<List<Double>> users = groups.keySet().stream()
                .filter(group -> group.isOf(Dimension.USER))
                .map(likeness)
                .collect(Collectors.toSet());
        for (Group group : groups.keySet()) {
            boolean whole = before.mean(group, Metric.STARTED) == before.mean(Group.ALL, Metric.STARTED)
                    && !(group.isOf(Dimension.USER) && losses.containsKey(group));
            if (whole || (group.isOf(Dimension.ACCOUNT) && users.contains(likeness.apply(group)))) {
                repeats.add(group);
            }
        }
    }

    public Change headline() {
        return change(question.group(), question.metric());
    }

    /** For all jobs, the headline's group or one in focus. */
    public Change change(Group group, Metric metric) {
        return requireNonNull(requireNonNull(chosen.get(group)).get(metric));
    }

    public Judgement judgement() {
        Change change = headline();
        if (losesWork() || change.harms(question.metric()) || onlyHolds()) {
            return Judgement.WORSE;
        }
        if (change.verdict().isReal()) {
            return change.improves(question.metric()) ? Judgement.BETTER : Judgement.DIFFERENT;
        }
        return change.negligible() ? Judgement.NEGLIGIBLE : Judgement.UNSETTLED;
    }

    /** Whether jobs start later after their submission, whatever their wait says. */
    public boolean onlyHolds() {
        return ofGroups.equals(Metric.SUBMIT_TO_START)
                && question.metric().isOfStartedJobs()
                && !headline().harms(question.metric())
                && change(question.group(), Metric.SUBMIT_TO_START).harms(Metric.SUBMIT_TO_START);
    }

    public boolean losesWork() {
        return !losses.isEmpty();
    }

    public Optional<LostWork.Loss> loss(Group group) {
        return Optional.ofNullable(losses.get(group));
    }

    /** How many jobs the variant runs that the baseline refuses or can never start. */
    public double freed() {
        return freed;
    }

    public Optional<WeekByWeek> weeks() {
        return weeks;
    }

    /** The metric by which groups gain and lose: the mean wait, with the time before it if the variant holds jobs back. */
    public Metric ofGroups() {
        return ofGroups;
    }

    /** The change of every user, account and so on. */
    public Map<Group, Change> groups() {
        return groups;
    }

    /** The largest change first. */
    public List<Group> gainers() {
        return ranked(Change.Verdict.LOWER).toList();
    }

    /** Those who lose work, the most first, and then those who wait longer. */
    public List<Group> losers() {
        Stream<Group> ofWork = groups.keySet().stream()
                .filter(group -> losses.containsKey(group) && !repeats.contains(group))
                .sorted(Comparator.comparingDouble(
                        group -> -requireNonNull(losses.get(group)).jobs()));
        return Stream.concat(ofWork, ranked(Change.Verdict.HIGHER)).toList();
    }

    private Stream<Group> ranked(Change.Verdict verdict) {
        return groups.entrySet().stream()
                .filter(one -> one.getValue().verdict() == verdict
                        && !repeats.contains(one.getKey())
                        && !losses.containsKey(one.getKey()))
                .sorted(Comparator.comparingDouble(
                        one -> -Math.abs(one.getValue().difference())))
                .map(Map.Entry::getKey);
    }

    /** Whether the replicas tell this variant's headline from another's. */
    boolean differsFrom(Comparison other) {
        return Change.of(question.metric(), headlines, other.headlines)
                .verdict()
                .isReal();
    }
}
