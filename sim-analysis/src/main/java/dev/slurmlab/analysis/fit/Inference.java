package dev.slurmlab.analysis.fit;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Site;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Something that the history suggests and the files do not say.
 *
 * @param kind its name in JSON
 * @param what the setting, as a person would write it
 * @param change makes it, from all that is known
 * @param checks it is kept if it helps in any of these; the first is checked on the checking stretches
 * @param concerns the jobs by which it is judged
 * @param leastGain the share of their error that must go
 */
record Inference(
        String kind,
        String what,
        String evidence,
        UnaryOperator<Site> change,
        List<Check> checks,
        Predicate<JobRecord> concerns,
        double leastGain) {
    /** The change as it is learnt from some stretches, and the moments of submission that it was not learnt from. */
    record Check(UnaryOperator<Site> change, LongPredicate heldOut) {}

    /** Priorities decide the order alone. Judged by the length of waits, they would be blamed for whatever else is missing. */
    double error(Closeness closeness) {
        return kind.equals("priority") ? closeness.jobError() : closeness.error();
    }

    /** One that was learnt from the learning stretches alone, and concerns every job. */
    static Inference of(
            String kind, String what, String evidence, UnaryOperator<Site> change, Folds folds, double leastGain) {
        return new Inference(
                kind, what, evidence, change, List.of(new Check(change, folds::checks)), job -> true, leastGain);
    }
}
