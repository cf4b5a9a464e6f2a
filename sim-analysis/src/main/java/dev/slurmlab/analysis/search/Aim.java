package dev.slurmlab.analysis.search;

import dev.slurmlab.analysis.internal.study.Question;
import dev.slurmlab.analysis.metrics.Asked;
import dev.slurmlab.analysis.metrics.Defaults;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.inspect.run.JobEvents;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a search is for: figures to move, and figures to keep within bounds. */
public record Aim(List<Goal> goals, List<Keep> keeps) {
    private static final Pattern KEEP =
            Pattern.compile("\\s*([\\w.]+\\s*(?:\\[.*])?)\\s*([<>])=?\\s*([+-]?)(\\d[\\d.:-]*)\\s*(%?)\\s*");
    private static final int MOST_FIGURES = 10;

    /** A figure to lower, with a sign of 1, or to raise, with -1. */
    public record Goal(Question figure, int sign) {
        String words() {
            return (sign > 0 ? "lower the " : "raise the ") + figure.noun();
        }
    }

    /**
     * A bound on a figure.
     *
     * @param sign 1 for an upper bound, -1 for a lower
     * @param relative whether {@code bound} is a share of today's figure by which it may change
     */
    public record Keep(Question figure, int sign, double bound, boolean relative) {
        double limit(double today) {
            return relative ? today * (1 + bound) : bound;
        }

        String bounded() {
            return (sign > 0 ? "at most " : "at least ")
                    + (relative
                            ? Figures.signed(Figures.percent(bound))
                            : figure.metric().format(bound));
        }
    }

    public static Aim parse(List<String> minimize, List<String> maximize, List<String> keep) {
        List<Goal> goals = new ArrayList<>();
        minimize.forEach(text -> goals.add(new Goal(figure("--minimize", text), 1)));
        maximize.forEach(text -> goals.add(new Goal(figure("--maximize", text), -1)));
        if (goals.isEmpty() || goals.size() + keep.size() > MOST_FIGURES) {
            throw new InputException(
                    goals.isEmpty()
                            ? "the search has no goal"
                            : "the search has more than " + MOST_FIGURES + " goals and constraints",
                    goals.isEmpty()
                            ? "give one, such as --minimize mean_wait_s or --maximize utilization"
                            : "give fewer");
        }
        if (goals.stream().map(Goal::figure).distinct().count() < goals.size()) {
            throw new InputException(
                    "one figure is a goal twice", "name it once, with either --minimize or --maximize");
        }
        List<Keep> keeps = keep.stream().map(Aim::keep).toList();
        for (Keep upper : keeps) {
            if (keeps.stream()
                    .anyMatch(lower -> upper.sign > lower.sign
                            && upper.figure.equals(lower.figure)
                            && upper.relative == lower.relative
                            && upper.bound <= lower.bound)) {
                throw new InputException(
                        Location.of("--keep"),
                        "no " + upper.figure.noun() + " lies within both of its bounds",
                        "widen one, or leave it out");
            }
        }
        return new Aim(goals, keeps);
    }

    private static Question figure(String option, String text) {
        try {
            return Question.parse(text, List.of());
        } catch (InputException e) {
            throw e.at(Location.of(option));
        }
    }

    private static Keep keep(String text) {
        Location where = Location.of("--keep");
        Matcher parts = KEEP.matcher(text);
        if (!parts.matches()) {
            throw new InputException(
                    where,
                    "'" + text + "' is not a constraint",
                    "write one like 'p95_wait_s[cpus>=64]<=+10%' or 'utilization>=0.8', in quotes");
        }
        Question figure = figure("--keep", parts.group(1));
        Metric.Unit unit = figure.metric().unit();
        boolean percent = !parts.group(5).isEmpty();
        boolean relative = !parts.group(3).isEmpty();
        if (relative ? !percent : percent && unit != Metric.Unit.SHARE) {
            throw new InputException(
                    where,
                    "'" + text + "' could be a level or a change",
                    "write a change with a sign and %, such as +10%, or a level with neither");
        }
        Setting number = new Setting(figure.key(), parts.group(4), where);
        double amount =
                unit == Metric.Unit.SECONDS && !relative && parts.group(4).matches(".*[:-].*")
                        ? (double) number.asDuration()
                        : number.asDouble() / (percent ? 100 : 1);
        Keep keep = new Keep(
                figure, parts.group(2).equals("<") ? 1 : -1, parts.group(3).equals("-") ? -amount : amount, relative);
        if (keep.bound < -1 || (!relative && unit == Metric.Unit.SHARE && amount > 1)) {
            throw new InputException(
                    where,
                    "no " + figure.noun() + " can be " + parts.group(3) + parts.group(4) + parts.group(5),
                    relative ? "give a fall of at most 100%" : "give a share from 0 to 1, or one with %");
        }
        return keep;
    }

    /** Those of the goals, and then those of the constraints. */
    List<Question> figures() {
        return Stream.concat(goals.stream().map(Goal::figure), keeps.stream().map(Keep::figure))
                .toList();
    }

    /** The first goal as the headline, with every other group in focus. */
    Question question() {
        Question first = goals.get(0).figure;
        return new Question(
                first.metric(),
                first.group(),
                figures().stream()
                        .map(Question::group)
                        .filter(group -> !group.equals(Group.ALL))
                        .distinct()
                        .toList());
    }

    String words() {
        return "Which settings " + goals.stream().map(Goal::words).collect(Collectors.joining(" and "))
                + keeps.stream()
                        .map(keep -> "the " + keep.figure.noun() + " " + keep.bounded())
                        .collect(Collectors.joining(" and ", keeps.isEmpty() ? "" : ", with ", ""))
                + "?";
    }

    /** Refuses a group that has no jobs, before any run is spent on it. */
    void check(Site site, Workload workload) {
        Defaults defaults = new Defaults(site);
        for (Group group : question().focus()) {
            Predicate<Asked> test = group.test();
            try (Stream<Submission> jobs = JobEvents.submissions(workload)) {
                if (jobs.noneMatch(
                        job -> IntStream.rangeClosed(0, job.components().size())
                                .anyMatch(part -> test.test(defaults.complete(job, part, ""))))) {
                    throw new InputException(
                            "no job of the workload is among " + group.label(),
                            "correct the conditions; 'slurmlab run --focus' counts a group's jobs");
                }
            }
        }
    }
}
