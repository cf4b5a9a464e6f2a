package dev.slurmlab.analysis.internal.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChangeTest {
    @Test
    void matchesStudentsOwnPairedExample() {
        // Student (1908), extra hours of sleep under two drugs: t = 4.06 on 9 degrees of freedom.
        Change change = Change.of(
                new double[] {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2},
                new double[] {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4});

        assertThat(change.difference().low()).isCloseTo(0.7001, within(1e-4));
        assertThat(change.difference().high()).isCloseTo(2.4599, within(1e-4));
        assertThat(change.difference().pValue()).isCloseTo(0.002833, within(1e-6));
        assertThat(change.verdict()).isEqualTo(Change.Verdict.HIGHER);
    }

    @Test
    void saysWhatTheReplicasCannotShow() {
        assertThat(Change.of(new double[] {5}, new double[] {1}).verdict()).isEqualTo(Change.Verdict.UNKNOWN);
        assertThat(Change.of(new double[] {5, 6}, new double[] {5, 6}).verdict())
                .isEqualTo(Change.Verdict.IDENTICAL);
        assertThat(Change.of(new double[] {5, 6}, new double[] {1, 7}).verdict())
                .isEqualTo(Change.Verdict.WITHIN_NOISE);
    }

    @Test
    void amongManyUsersChanceAloneNamesNobody() {
        Random random = new Random(1);
        Map<Integer, Change> users = new LinkedHashMap<>();
        for (int user = 0; user < 400; user++) {
            int effect = user == 0 ? 10 : 0;
            users.put(
                    user,
                    Change.of(
                            new double[10],
                            IntStream.range(0, 10)
                                    .mapToDouble(i -> effect + random.nextGaussian())
                                    .toArray()));
        }

        assertThat(users.values())
                .filteredOn(change -> change.verdict().isReal())
                .hasSizeGreaterThan(10);
        assertThat(Change.corrected(users).entrySet())
                .filteredOn(entry -> entry.getValue().verdict().isReal())
                .extracting(Map.Entry::getKey)
                .containsExactly(0);
    }
}
