package dev.slurmlab.testkit;

import java.util.Iterator;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.sessions.JqwikSession;
import org.jspecify.annotations.Nullable;

/** Looks for a case that fails a property, and shrinks it. */
final class Search<T> {
    private static final int GENERATION_SIZE = 1000;
    private static final int MAX_SHRINKING_TRIES = 5000;

    /** A failing case, and what it made the property throw. */
    record Found<T>(T value, Throwable failure) {
        String problem() {
            return failure instanceof AssertionError ? String.valueOf(failure.getMessage()) : failure.toString();
        }
    }

    private final Consumer<T> property;
    private int triesLeft = MAX_SHRINKING_TRIES;

    private Search(Consumer<T> property) {
        this.property = property;
    }

    static <T> Optional<Found<T>> counterExample(Arbitrary<T> cases, long seed, int tries, Consumer<T> property) {
        boolean ownSession = !JqwikSession.isActive();
        if (ownSession) {
            JqwikSession.start();
        }
        try {
            return new Search<>(property).find(cases.generator(GENERATION_SIZE), new Random(seed), tries);
        } finally {
            if (ownSession) {
                JqwikSession.finish();
            }
        }
    }

    private Optional<Found<T>> find(RandomGenerator<T> generator, Random random, int tries) {
        for (int i = 0; i < tries; i++) {
            Shrinkable<T> candidate = generator.next(random);
            Found<T> found = failure(candidate.value());
            if (found != null) {
                return Optional.of(shrink(candidate, found));
            }
        }
        return Optional.empty();
    }

    /** After a success it goes on from the same place among the candidates, as those before it have just failed. */
    private Found<T> shrink(Shrinkable<T> original, Found<T> first) {
        Shrinkable<T> smallest = original;
        Found<T> found = first;
        long skipped = 0;
        while (triesLeft > 0) {
            Iterator<Shrinkable<T>> candidates =
                    smallest.shrink().skip(skipped).limit(triesLeft).iterator();
            long place = skipped;
            boolean shrunk = false;
            while (!shrunk && candidates.hasNext()) {
                Shrinkable<T> candidate = candidates.next();
                triesLeft--;
                Found<T> again = failure(candidate.value());
                shrunk = again != null
                        && again.failure().getClass() == first.failure().getClass();
                if (again != null && shrunk) {
                    smallest = candidate;
                    found = again;
                } else {
                    place++;
                }
            }
            if (!shrunk && skipped == 0) {
                break;
            }
            skipped = shrunk ? place : 0;
        }
        return found;
    }

    private @Nullable Found<T> failure(T value) {
        try {
            property.accept(value);
            return null;
        } catch (AssertionError | RuntimeException failure) {
            return new Found<>(value, failure);
        }
    }
}
