package dev.slurmlab.testkit;

import java.util.function.Consumer;
import net.jqwik.api.Arbitrary;

/** Tries a property on generated cases from any test or program, without jqwik's own test engine. */
public final class Check {
    private Check() {}

    /**
     * Tries cases until {@code property} throws, then shrinks that case for as long as the same class is thrown. The same
     * seed gives the same cases.
     *
     * @throws AssertionError with the smallest failing case in its message, and what the property threw as its cause
     */
    public static <T> void forAll(Arbitrary<T> cases, long seed, int tries, Consumer<T> property) {
        Search.counterExample(cases, seed, tries, property).ifPresent(found -> {
            throw new AssertionError(found.problem() + "\n" + found.value(), found.failure());
        });
    }
}
