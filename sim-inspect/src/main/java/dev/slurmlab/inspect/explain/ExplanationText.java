package dev.slurmlab.inspect.explain;

import com.google.common.base.Joiner;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.TextTable;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** An explanation for people, with each list cut to its most telling rows. */
public record ExplanationText(
        Explanation explanation, Suspensions suspensions, ZoneId zone, int mostRows, PrintWriter out) {

    public void print() {
        JobRecord job = explanation.job();
        line(request(job, "asked")
                + (job.restarts() == 0
                        ? "."
                        : ". This is its run after " + Figures.count(job.restarts(), "requeue") + "."));
        line("Submitted " + time(job.submit()) + ", eligible " + time(job.eligible()) + ", started " + time(job.start())
                + ". It waited " + duration(explanation.waited()) + " while eligible.");
        line(explanation.outcome().text());
        suspensions().text().ifPresent(this::line);
        causes();
        section(
                "Over time",
                explanation.spells(),
                TextTable.of("From", "For", "Reason", "Meaning"),
                spell -> List.of(
                        time(spell.from()), duration(spell.to() - spell.from()), spell.reason(), spell.detail()));
        section(
                "Priority",
                explanation.standings(),
                TextTable.of("At", "Rank", "Priority", "Parts"),
                place -> List.of(
                        time(place.time()),
                        place.rank() + " of " + place.queued() + " in " + place.partition(),
                        place.priority(),
                        Joiner.on(", ").withKeyValueSeparator(' ').join(place.parts())));
        for (Explanation.Role role : Explanation.Role.values()) {
            section(
                    "In its way: " + role.text,
                    explanation.obstacles().stream()
                            .filter(one -> one.role() == role)
                            .toList(),
                    TextTable.of("Job", "User", "For"),
                    one -> List.of(one.jobId(), one.user(), duration(one.seconds())));
        }
        section(
                "Overtaken by " + Figures.count(explanation.overtakers().size(), "job") + " (" + overtakersByCause()
                        + ")",
                explanation.overtakers(),
                TextTable.of("Job", "User", "Started", "Why"),
                other -> List.of(other.jobId(), other.user(), time(other.start()), other.detail()));
    }

    private void causes() {
        double pending = (double) (explanation.until() - explanation.job().submit());
        section(
                "Time pending, by cause",
                List.copyOf(explanation.secondsByReason().entrySet()),
                TextTable.of("Reason", "Time", "Share"),
                total -> List.of(
                        total.getKey(), duration(total.getValue()), Figures.percent(total.getValue() / pending)));
    }

    private String overtakersByCause() {
        Map<Explanation.Cause, Integer> counts = new EnumMap<>(Explanation.Cause.class);
        explanation.overtakers().forEach(other -> counts.merge(other.cause(), 1, Integer::sum));
        return counts.entrySet().stream()
                .map(count -> ExplanationJson.lower(count.getKey()).replace('_', ' ') + ": " + count.getValue())
                .collect(Collectors.joining(", "));
    }

    private <T> void section(String title, List<T> items, TextTable table, Function<T, List<?>> row) {
        new Sections(mostRows, out).section(title, items, table, row);
    }

    private void line(String text) {
        new Sections(mostRows, out).line(text);
    }

    static String request(JobRecord job, String verb) {
        return "Job " + job.displayId() + (job.name().isEmpty() ? "" : " (" + job.name() + ")") + " of " + job.user()
                + " " + verb + " for " + job.requested() + " for " + Durations.format(job.timeLimit())
                + (job.partition().isEmpty() ? "" : " in partition " + job.partition());
    }

    private String time(long time) {
        return time == Times.UNKNOWN ? "never" : Times.format(time, zone);
    }

    private static String duration(long seconds) {
        return Figures.duration((double) seconds);
    }
}
