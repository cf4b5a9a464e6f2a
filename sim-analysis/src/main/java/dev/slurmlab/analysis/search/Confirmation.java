package dev.slurmlab.analysis.search;

import com.google.common.collect.Lists;
import dev.slurmlab.analysis.internal.study.Change;
import dev.slurmlab.analysis.internal.study.Comparison;
import dev.slurmlab.analysis.internal.study.Question;
import dev.slurmlab.analysis.sweep.SweepJson;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Json;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** What the confirming runs say of one variant against the aim. */
final class Confirmation {
    /** The standard errors by which an estimate must clear its bound, so that most repeats would settle it too. */
    private static final double ERRORS_NEEDED = 1.5;

    enum Standing {
        KEPT,
        BROKEN,
        UNSETTLED
    }

    final String name;
    final List<String> changes;
    final Comparison comparison;

    private final Aim aim;
    private final int replicas;

    Confirmation(Aim aim, String name, List<String> changes, Comparison comparison, int replicas) {
        this.aim = aim;
        this.name = name;
        this.changes = changes;
        this.comparison = comparison;
        this.replicas = replicas;
    }

    Change of(Question figure) {
        return comparison.change(figure.group(), figure.metric());
    }

    boolean gains(Aim.Goal goal) {
        return of(goal.figure()).verdict().isReal()
                && goal.sign() * of(goal.figure()).difference() < 0;
    }

    private boolean loses(Aim.Goal goal) {
        return of(goal.figure()).verdict().isReal() && !gains(goal);
    }

    /** How far inside its bound a figure lies, at a difference from today's. */
    private double room(Aim.Keep keep, double difference) {
        double before = of(keep.figure()).before();
        return keep.sign() * (keep.limit(before) - before - difference);
    }

    /** Whether the bound holds on average. */
    boolean keeps(Aim.Keep keep) {
        return room(keep, of(keep.figure()).difference()) >= 0;
    }

    Standing standing(Aim.Keep keep) {
        Change change = of(keep.figure());
        double low = room(keep, change.low());
        double high = room(keep, change.high());
        return Math.min(low, high) >= 0
                ? Standing.KEPT
                : Math.max(low, high) < 0 ? Standing.BROKEN : Standing.UNSETTLED;
    }

    /** About how many replicas would show on which side of its bound a figure lies. */
    long replicasToSettle(Aim.Keep keep) {
        Change change = of(keep.figure());
        double ratio = ERRORS_NEEDED * (change.high() - change.low()) / 2 / Math.abs(room(keep, change.difference()));
        return (long) Math.min(100_000, Math.ceil(replicas * ratio * ratio));
    }

    /** Why it is not to be chosen; empty if it is. Where today breaks a bound, keeping it is gain enough. */
    Optional<String> objection() {
        if (comparison.losesWork()) {
            return Optional.of("it loses work that runs today");
        }
        if (comparison.onlyMovesDelay()) {
            return Optional.of("it only holds or suspends jobs in place of their waiting");
        }
        Optional<String> broken = aim.keeps().stream()
                .filter(keep -> !keeps(keep))
                .findFirst()
                .map(keep -> "it does not keep the " + keep.figure().noun() + " " + keep.bounded()
                        + (standing(keep) == Standing.UNSETTLED
                                ? "; that may be noise, and about " + Figures.count(replicasToSettle(keep), "replica")
                                        + " would settle it"
                                : ""));
        if (broken.isPresent() || aim.keeps().stream().anyMatch(keep -> room(keep, 0) < 0)) {
            return broken;
        }
        return aim.goals().stream()
                .filter(this::loses)
                .findFirst()
                .map(goal -> "it worsens the " + goal.figure().noun())
                .or(() -> aim.goals().stream().anyMatch(this::gains) ? Optional.empty() : Optional.of(noGain()));
    }

    private String noGain() {
        OptionalLong needed = aim.goals().stream()
                .filter(goal -> goal.sign() * of(goal.figure()).difference() < 0)
                .mapToLong(goal -> of(goal.figure()).replicasNeeded())
                .filter(count -> count > 0)
                .min();
        return needed.isPresent()
                ? "its gain may be noise; about " + Figures.count(needed.getAsLong(), "replica") + " would settle it"
                : "its gain was luck, or is negligible";
    }

    Json json() {
        return Json.object()
                .put("variant", name)
                .put("changes", changes)
                .put("objection", objection().orElse(null))
                .put(
                        "goals",
                        Lists.transform(aim.goals(), goal -> json(goal.figure()).put("improves", gains(goal))))
                .put(
                        "constraints",
                        Lists.transform(
                                aim.keeps(),
                                keep -> json(keep.figure())
                                        .put(
                                                "bound",
                                                keep.limit(of(keep.figure()).before()))
                                        .put("standing", standing(keep).name().toLowerCase(Locale.ROOT))
                                        .put(
                                                "replicas_needed",
                                                standing(keep) == Standing.UNSETTLED ? replicasToSettle(keep) : 0)));
    }

    private Json json(Question figure) {
        return SweepJson.change(of(figure)).put("metric", figure.key());
    }
}
