package dev.slurmlab.testkit;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@link Fairness} found out about one property. */
public final class Verdict {
    /** How a check ended. */
    public enum Outcome {
        /** No case that met the conditions failed. That is evidence, not proof. */
        HOLDS,
        FAILS,
        /** No case met the conditions. */
        NOT_APPLICABLE
    }

    private final FairnessProperty property;
    private final Outcome outcome;
    private final String detail;
    private final @Nullable Scenario counterExample;

    Verdict(FairnessProperty property, Outcome outcome, String detail, @Nullable Scenario counterExample) {
        this.property = property;
        this.outcome = outcome;
        this.detail = detail;
        this.counterExample = counterExample;
    }

    public FairnessProperty property() {
        return property;
    }

    public Outcome outcome() {
        return outcome;
    }

    /** For people: how many cases held, what went wrong, or which condition was not met. */
    public String detail() {
        return detail;
    }

    /** The smallest failing scenario that was found; present exactly when the property fails. */
    public Optional<Scenario> counterExample() {
        return Optional.ofNullable(counterExample);
    }

    @Override
    public String toString() {
        return property + " " + outcome + ": " + detail + (counterExample == null ? "" : "\n" + counterExample);
    }
}
