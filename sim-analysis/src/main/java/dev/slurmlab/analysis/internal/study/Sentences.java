package dev.slurmlab.analysis.internal.study;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.formats.output.Figures;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Puts comparisons into sentences, for the terminal and the page alike. */
public final class Sentences {
    /** Stands for a variant that is clear from the context. */
    public static final String THE_CHANGE = "the change";

    private static final int NAMED = 4;
    private static final int FEW_WEEKS = 10;
    private static final List<Metric> SIDE_EFFECTS = List.of(
            Metric.DELAY,
            Metric.MEAN_WAIT,
            Metric.MEDIAN_WAIT,
            Metric.P95_WAIT,
            Metric.SLOWDOWN,
            Metric.UTILIZATION,
            Metric.GPU_UTILIZATION,
            Metric.MAKESPAN,
            Metric.TIMEOUTS,
            Metric.PREEMPTIONS,
            Metric.SUSPENSIONS,
            Metric.ENERGY,
            Metric.CO2,
            Metric.COST);

    private final Question question;
    private final Metric metric;

    public Sentences(Question question) {
        this.question = question;
        metric = question.metric();
    }

    public String question(Decision decision) {
        int count = decision.options().size();
        return "What " + (count == 1 ? "does " + decision.subject().variant : "do " + count + " variants")
                + " do to the " + question.noun() + ", against " + decision.baseline() + "?";
    }

    public String answer(Decision decision) {
        Comparison one = decision.subject();
        boolean alone = decision.options().size() == 1;
        String lead = switch (one.judgement()) {
            case BETTER -> "Choose " + one.variant + ". ";
            case DIFFERENT -> "";
            case TRADE_OFF ->
                "A trade-off: " + one.baseline + " loses "
                        + jobs(one.restored(Group.ALL).orElseThrow().jobs()) + " ("
                        + one.restored(Group.ALL).orElseThrow().reason() + ") that " + one.variant + " runs. ";
            case UNSETTLED -> "Unsettled. ";
            case WORSE, NEGLIGIBLE ->
                "Keep " + one.baseline
                        + (alone ? ", not " + one.variant + ". " : ": no variant is shown to improve on it. ");
        };
        String others = some(decision.asGood(), other -> other.variant, NAMED / 2, "; ");
        return lead
                + finding(one, alone || one.judgement() == Comparison.Judgement.BETTER ? THE_CHANGE : one.variant)
                + (others.isEmpty() ? "" : " The replicas do not tell it from " + others + ".");
    }

    /** What happens to the headline. */
    public String finding(Comparison one, String name) {
        Change change = one.headline();
        String subject = "With " + name + ", the " + question.noun();
        Optional<LostWork.Loss> loss = one.loss(Group.ALL);
        if (loss.isPresent()) {
            return "With " + name + ", " + Metric.JOBS.format(loss.get().jobs()) + " of the "
                    + Figures.count(one.ran()) + " jobs that now run "
                    + (loss.get().jobs() == 1 ? "is" : "are") + " lost ("
                    + loss.get().reason() + "), so no gain in the " + question.noun() + " counts"
                    + (Double.isNaN(change.difference()) ? "." : "; its change is " + change.format(metric) + ".");
        }
        if (one.onlyMovesDelay()) {
            return "With " + name + ", jobs are held back or suspended, which a wait leaves out. The "
                    + Metric.DELAY.noun() + course(one.change(question.group(), Metric.DELAY), Metric.DELAY);
        }
        if (Double.isNaN(change.before())) {
            return subject + " is unknown, for the runs have no such figure.";
        }
        return subject + course(change, metric);
    }

    public static String course(Change change, Metric metric) {
        String stays = " stays at about " + metric.format(change.before());
        return switch (change.verdict()) {
            case LOWER -> " falls " + fromTo(change, metric) + ".";
            case HIGHER, LOSES_WORK -> " rises " + fromTo(change, metric) + ".";
            case IDENTICAL -> " is identical in every replica.";
            case NEGLIGIBLE -> stays + ": the change is negligible, " + change.format(metric) + ".";
            case WITHIN_NOISE ->
                change.negligible()
                        ? stays + ": the change is within noise and at most negligible, " + change.format(metric) + "."
                        : " goes " + fromTo(change, metric)
                                + (change.holdsZero() ? ", which is within noise. " : ", which may yet be noise. ")
                                + (change.replicasNeeded() > 0
                                        ? "About " + Figures.count((double) change.replicasNeeded())
                                                + " replicas would settle a change of that size."
                                        : "An accident of these jobs can do as much, so more replicas will not tell, but --resample or --generate may.");
            case UNKNOWN ->
                " goes " + fromTo(change, metric) + ", but without two replicas that cannot be told from noise.";
        };
    }

    /** The verdict in a word or two, for a table. */
    public static String verdict(Change change, Metric metric) {
        if (change.improves(metric) || change.harms(metric)) {
            return change.improves(metric) ? "better" : "worse";
        }
        return switch (change.verdict()) {
            case UNKNOWN -> Double.isNaN(change.before()) ? "unknown" : "too few replicas";
            case WITHIN_NOISE ->
                (change.holdsZero() ? "within noise" : "may be noise")
                        + (change.negligible()
                                ? ", negligible"
                                : change.replicasNeeded() > 0
                                        ? "; try " + Figures.count((double) change.replicasNeeded()) + " replicas"
                                        : "");
            default -> change.verdict().key().replace('_', ' ');
        };
    }

    public String verdict(Comparison one) {
        return one.judgement() == Comparison.Judgement.TRADE_OFF
                ? "trade-off: runs more"
                : one.losesWork()
                        ? "loses work"
                        : one.onlyMovesDelay() ? "only holds or suspends jobs" : verdict(one.headline(), metric);
    }

    public Optional<String> weeks(Comparison one) {
        return one.weeks()
                .filter(weeks -> !one.losesWork() && one.headline().verdict() != Change.Verdict.IDENTICAL)
                .map(weeks -> {
                    int count = weeks.weeks().size();
                    Change low = weeks.at(count < FEW_WEEKS ? 0 : 10);
                    Change high = weeks.at(count < FEW_WEEKS ? 100 : 90);
                    Change over = weeks.overWeeks();
                    boolean doubtful = one.headline().verdict().isReal() && over.holdsZero();
                    return "It falls in " + weeks.falls() + " of " + count + " weeks and rises in " + weeks.rises()
                            + "; " + (count < FEW_WEEKS ? "they" : "eight in ten") + " lie between "
                            + metric.formatChange(low.before(), low.difference()) + " and "
                            + metric.formatChange(high.before(), high.difference())
                            + ". An interval that covers the variation between weeks is " + over.interval(metric)
                            + (doubtful ? ", so other weeks may not show this change." : ".");
                });
    }

    public Optional<String> sideEffects(Comparison one) {
        List<String> effects = new ArrayList<>();
        one.restored(Group.ALL)
                .ifPresent(work -> effects.add("it runs " + jobs(work.jobs()) + " that " + one.baseline + " loses"));
        if (one.stranded() >= 1 && !one.losesWork()) {
            effects.add(jobs(one.stranded()) + " that ran are still waiting when the history stops");
        }
        // Where jobs are held or suspended, their waits look shorter than they are.
        boolean hides = one.ofGroups().equals(Metric.DELAY);
        for (Metric other : SIDE_EFFECTS) {
            Change change = one.change(Group.ALL, other);
            boolean isHeadline = other.equals(metric) && question.group().equals(Group.ALL);
            if (change.verdict().isReal()
                    && !isHeadline
                    && (!other.isOfStartedJobs() || other.equals(Metric.DELAY) == hides)) {
                effects.add(other.noun() + " " + other.formatChange(change.before(), change.difference()));
            }
        }
        return effects.isEmpty()
                ? Optional.empty()
                : Optional.of((question.group().equals(Group.ALL) ? "" : "for all jobs, ") + String.join("; ", effects)
                        + ".");
    }

    public String gainers(Comparison one) {
        return names(one, one.gainers(), one::restored, NAMED);
    }

    public String losers(Comparison one) {
        return names(one, one.losers(), one::loss, NAMED);
    }

    /** Only the first loser, for a table. */
    public String firstLoser(Comparison one) {
        List<Group> losers = one.losers();
        return one.losesWork() && !losers.isEmpty()
                ? names(one, losers, one::loss, 1)
                : some(ofEachKindFirst(losers), Group::label, 1, "");
    }

    private static String names(
            Comparison one, List<Group> groups, Function<Group, Optional<LostWork.Loss>> work, int most) {
        List<Group> ofWork =
                groups.stream().filter(group -> work.apply(group).isPresent()).toList();
        if (ofWork.isEmpty()) {
            return groups.isEmpty()
                    ? "nobody, beyond noise"
                    : some(ofEachKindFirst(groups), group -> waitOf(one, group), most, ", ");
        }
        List<Group> users =
                ofWork.stream().filter(group -> group.isOf(Dimension.USER)).toList();
        List<Group> named = users.isEmpty() ? ofWork : users;
        Function<Group, LostWork.Loss> lost = work.andThen(Optional::orElseThrow);
        return some(
                        named,
                        group -> group.label() + " (" + jobs(lost.apply(group).jobs()) + ")",
                        most,
                        ", ")
                + (one.loss(named.get(0)).isPresent() ? "; " : "; in the baseline ")
                + lost.apply(named.get(0)).reason();
    }

    private static String waitOf(Comparison one, Group group) {
        return group.label() + " ("
                + Figures.signed(
                        Figures.duration(requireNonNull(one.groups().get(group)).difference())) + ")";
    }

    /** Many users would otherwise crowd out the GPU jobs or the partition that they have in common. */
    private static List<Group> ofEachKindFirst(List<Group> groups) {
        Set<Group> first = new LinkedHashSet<>();
        for (Dimension dimension : List.of(Dimension.USER, Dimension.GPUS, Dimension.SIZE, Dimension.PARTITION)) {
            groups.stream().filter(group -> group.isOf(dimension)).findFirst().ifPresent(first::add);
        }
        first.addAll(groups);
        return List.copyOf(first);
    }

    /** The first few items in words, and how many more there are. */
    private static <T> String some(List<T> items, Function<T, String> name, int wanted, String separator) {
        int most = wanted > 1 && items.size() == wanted + 1 ? items.size() : wanted;
        return items.stream().limit(most).map(name).collect(Collectors.joining(separator))
                + (items.size() > most ? " and " + (items.size() - most) + " more" : "");
    }

    private static String fromTo(Change change, Metric metric) {
        return "from " + metric.format(change.before()) + " to " + metric.format(change.after()) + ", "
                + change.format(metric);
    }

    private static String jobs(double count) {
        return Metric.JOBS.format(count) + (count == 1 ? " job" : " jobs");
    }
}
