package dev.slurmlab.analysis.fit;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.inspect.run.Replicas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the order of the queue. Weights that the history shows only roughly are tuned by replaying the learning stretches. */
final class PrioritySearch {
    private static final List<Long> HALF_LIVES =
            Stream.of(7L, 1L, 3L, 14L, 30L).map(days -> days * 86_400).toList();
    private static final double LEAST_GAIN = 0.03;

    /** What a tuned weight must gain, so that chance does not pick it. */
    private static final double LEAST_TUNING = 0.05;

    private final Evidence evidence;
    private final Referee referee;
    private final List<PriorityGuess> guesses = new ArrayList<>();

    PrioritySearch(Evidence evidence, Referee referee) {
        this.evidence = evidence;
        this.referee = referee;
        if (!evidence.mayAccount()) {
            return;
        }
        Settings settings = evidence.stated.settings();
        List<Long> halfLives = evidence.states("PriorityDecayHalfLife")
                ? List.of(settings.duration("PriorityDecayHalfLife", 0))
                : HALF_LIVES;
        int methods = evidence.states("PriorityFlags")
                        || !evidence.stated.release().has(Release.Behaviour.FAIR_TREE_BY_DEFAULT)
                ? 1
                : 2;
        PriorityTerms terms = new PriorityTerms(
                evidence,
                Replicas.run(
                        methods * halfLives.size(),
                        evidence.stated,
                        index -> new ShareSeries(
                                referee.inputs(),
                                evidence,
                                halfLives.get(index % halfLives.size()),
                                index >= halfLives.size())));
        terms.fromPriority().ifPresent(guesses::add);
        if (guesses.stream().noneMatch(PriorityGuess::exact)) {
            terms.fromOvertaking().ifPresent(guesses::add);
        }
        guesses.stream().filter(PriorityGuess::exact).forEach(this::compareWithFiles);
        // In a rough fit the other terms may stand for who the users are, so they must earn their place.
        guesses.stream()
                .filter(guess -> !guess.exact() && guess.fairShare() > 0)
                .findFirst()
                .ifPresent(guess -> guesses.add(0, guess.fairShareAlone()));
        if (!settings.text("PriorityType", "priority/multifactor").equalsIgnoreCase("priority/multifactor")) {
            guesses.stream()
                    .filter(guess -> guess.exact()
                            && guess.weights().values().stream()
                                            .filter(weight -> weight > 0)
                                            .count()
                                    > 1)
                    .forEach(guess -> evidence.contradictions.add(
                            "The files give " + settings.get("PriorityType").orElseThrow()
                                    + ", but the recorded Priority follows the terms of priority/multifactor."));
            guesses.clear();
        }
    }

    private void compareWithFiles(PriorityGuess guess) {
        double largest = (double) Collections.max(guess.weights().values());
        guess.weights().forEach((key, weight) -> {
            double stated = (double) PriorityGuess.statedWeight(evidence, key);
            if (evidence.states(key)
                    && weight > 0.1 * largest
                    && (weight > 2 * stated || stated > 2 * (double) weight)) {
                evidence.contradictions.add("The files give " + key + "=" + Math.round(stated)
                        + ", but the recorded Priority shows about " + weight + ".");
            }
        });
    }

    Optional<Inference> inference(Site current) {
        int[] jobs = referee.sample(evidence.folds::learns, job -> true, referee.replay(current));
        // Only the order is judged here. Tuned to the length of waits, a weight would make up for whatever else is
        // missing.
        ToDoubleFunction<PriorityGuess> error =
                guess -> referee.closeness(referee.replay(guess.apply(current, evidence)), jobs)
                        .jobError();
        return guesses.stream()
                .findFirst()
                .map(first -> first.exact() ? first : tuned(better(first, guesses.stream(), error), error))
                .filter(guess -> !guess.apply(current, evidence).equals(Evidence.withAccounting(current)))
                .map(guess -> Inference.of(
                        "priority",
                        guess.lines(evidence).entrySet().stream()
                                .map(line -> line.getKey() + "=" + line.getValue())
                                .collect(Collectors.joining(" ")),
                        guess.evidence()
                                + (guess.exact() ? "" : " The weights of age and size were then tried in replays.")
                                + (evidence.guessesUsers && guess.fairShare() > 0
                                        ? " The export has no users, so each pair of time limit and CPUs stands for one."
                                        : ""),
                        site -> guess.apply(site, evidence),
                        evidence.folds,
                        LEAST_GAIN));
    }

    private static PriorityGuess tuned(PriorityGuess first, ToDoubleFunction<PriorityGuess> error) {
        double unit = first.fairShare() > 0
                ? first.fairShare()
                : (double) Collections.max(first.weights().values());
        PriorityGuess best = better(first, Stream.of(0.0, 0.3, 1.0).map(ratio -> first.withAge(ratio * unit)), error);
        return better(best, Stream.of(0.0, 0.4, 1.0, 2.5).map(ratio -> best.withSize(ratio * unit)), error);
    }

    private static PriorityGuess better(
            PriorityGuess present, Stream<PriorityGuess> others, ToDoubleFunction<PriorityGuess> error) {
        return others.min(Comparator.comparingDouble(error))
                .filter(other -> error.applyAsDouble(other) < (1 - LEAST_TUNING) * error.applyAsDouble(present))
                .orElse(present);
    }
}
