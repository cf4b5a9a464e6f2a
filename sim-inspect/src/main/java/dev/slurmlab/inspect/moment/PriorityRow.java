package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.plugin.PriorityTerm;
import dev.slurmlab.api.result.JobRecord;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One row of sprio.
 *
 * @param terms none where the parts of the priority are unknown
 */
public record PriorityRow(JobRecord job, String partition, long priority, List<PriorityTerm> terms) {
    public Optional<PriorityTerm> term(String name) {
        return terms.stream().filter(term -> term.name().equals(name)).findFirst();
    }

    /** The weighted term, rounded as sprio rounds it; 0 if there is none. */
    public long points(String name) {
        return term(name).map(term -> (long) Math.rint(term.value())).orElse(0L);
    }

    /** The priority before it was truncated, where it is still the sum of its terms. */
    public double exactPriority() {
        double sum = terms.stream().mapToDouble(PriorityTerm::value).sum();
        return (long) sum == priority ? sum : (double) priority;
    }

    public long nice() {
        return -points("nice");
    }

    /** The terms of the TRES that the job asks for, named without their prefix. */
    public List<PriorityTerm> tresTerms() {
        String prefix = "tres/";
        return terms.stream()
                .filter(term -> term.name().startsWith(prefix) && term.value() != 0)
                .map(term -> new PriorityTerm(
                        term.name().substring(prefix.length()).toLowerCase(Locale.ROOT), term.weight(), term.factor()))
                .toList();
    }

    /** The TRES column: {@code cpu=160,gres/gpu=400}. */
    public String tresPoints() {
        return tresTerms().stream()
                .map(term -> term.name() + "=" + (long) Math.rint(term.value()))
                .collect(Collectors.joining(","));
    }
}
