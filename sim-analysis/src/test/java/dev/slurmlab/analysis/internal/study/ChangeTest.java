package dev.slurmlab.analysis.internal.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.slurmlab.analysis.metrics.Metric;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChangeTest {
    private static Change waits(double[] baseline, double[] variant) {
        return Change.of(Metric.MEAN_WAIT, baseline, variant);
    }

    private static double[] noisy(Random random, int count, double mean, double spread) {
        return IntStream.range(0, count)
                .mapToDouble(i -> mean * Math.exp(spread * random.nextGaussian()))
                .toArray();
    }

    @Test
    void aChangeFromNextToNoTimeIsGivenAsATime() {
        assertThat(Metric.MEDIAN_WAIT.formatChange(0.1, 300)).isEqualTo("+5m 00s");
        assertThat(Metric.MEDIAN_WAIT.formatChange(100, 300)).isEqualTo("+300.0%");
    }

    @Test
    void matchesStudentsOwnPairedExample() {
        // Student (1908), extra hours of sleep under two drugs, with 10 added to all.
        Change change =
                Change.of(Metric.JOBS, new double[] {10.7, 8.4, 9.8, 8.8, 9.9, 13.4, 13.7, 10.8, 10, 12}, new double[] {
                    11.9, 10.8, 11.1, 10.1, 9.9, 14.4, 15.5, 11.6, 14.6, 13.4
                });

        assertThat(change.low()).isCloseTo(0.7001, within(1e-4));
        assertThat(change.high()).isCloseTo(2.4599, within(1e-4));
        assertThat(change.verdict()).isEqualTo(Change.Verdict.HIGHER);
    }

    @Test
    void saysWhatTheReplicasCannotShow() {
        assertThat(waits(new double[] {500}, new double[] {100}).verdict()).isEqualTo(Change.Verdict.UNKNOWN);
        assertThat(waits(new double[] {500, 600}, new double[] {500, 600}).verdict())
                .isEqualTo(Change.Verdict.IDENTICAL);
        assertThat(waits(new double[] {500, 600}, new double[] {100, 700}).verdict())
                .isEqualTo(Change.Verdict.WITHIN_NOISE);
    }

    @Test
    void aRealButTinyChangeIsNegligibleAndKeepsADigit() {
        Change change = waits(new double[] {100_000, 110_000, 120_000}, new double[] {99_970, 109_967, 119_964});

        assertThat(change.verdict()).isEqualTo(Change.Verdict.NEGLIGIBLE);
        assertThat(change.format(Metric.MEAN_WAIT)).startsWith("-0.03% (");
        assertThat(waits(new double[] {2, 2, 2}, new double[] {4, 4, 4}).verdict())
                .isEqualTo(Change.Verdict.NEGLIGIBLE);
    }

    @Test
    void theIntervalOfARatioCoversItAndNeverPassesAll() {
        Random random = new Random(1);
        int covered = 0;
        for (int trial = 0; trial < 1000; trial++) {
            double[] luck = noisy(random, 8, 1, 0.5);
            double[] own = noisy(random, 8, 1, 0.3);
            Change change = waits(
                    Arrays.stream(luck).map(one -> 10_000 * one).toArray(),
                    IntStream.range(0, 8)
                            .mapToDouble(i -> 1000 * luck[i] * own[i])
                            .toArray());
            double truth = 0.1 * Math.exp(0.3 * 0.3 / 2) - 1;
            covered += change.relative(change.low()) <= truth && truth <= change.relative(change.high()) ? 1 : 0;
            assertThat(change.relative(change.low())).isGreaterThan(-1);
        }

        assertThat(covered).isBetween(900, 970);
    }

    @Test
    void theReplicasThatItAsksForUsuallySettleAChangeOfThatSize() {
        Random random = new Random(2);
        int asked = 0;
        int settled = 0;
        for (int trial = 0; trial < 300; trial++) {
            Change few = waits(noisy(random, 6, 1000, 0.1), noisy(random, 6, 930, 0.1));
            int needed = (int) few.replicasNeeded();
            if (needed > 0) {
                double spread = few.spread() / Math.sqrt(2);
                asked++;
                settled +=
                        waits(noisy(random, needed, few.before(), spread), noisy(random, needed, few.after(), spread))
                                                .replicasNeeded()
                                        == 0
                                ? 1
                                : 0;
            }
        }

        assertThat(asked).isGreaterThan(200);
        assertThat((double) settled / asked).isGreaterThan(0.7);
    }

    @Test
    void noNumberOfReplicasMakesAnAccidentOfOneTraceReal() {
        Random random = new Random(3);
        double[] baseline = noisy(random, 2000, 1000, 0.1);
        double[] variant = noisy(random, 2000, 950, 0.1);
        Change ofOneTrace =
                Change.of(Metric.MEAN_WAIT, baseline, variant, Change.Tolerance.of(Metric.MEAN_WAIT), 0, 0.5);

        assertThat(waits(baseline, variant).verdict()).isEqualTo(Change.Verdict.LOWER);
        assertThat(ofOneTrace.verdict()).isEqualTo(Change.Verdict.WITHIN_NOISE);
        assertThat(ofOneTrace.replicasNeeded()).isZero();
        assertThat(ofOneTrace.negligible()).isFalse();
    }

    @Test
    void amongManyUsersChanceAloneNamesNobody() {
        Random random = new Random(1);
        Map<Integer, Change> users = new LinkedHashMap<>();
        for (int user = 0; user < 1000; user++) {
            users.put(user, waits(noisy(random, 10, 1000, 0.3), noisy(random, 10, user == 0 ? 10_000 : 1000, 0.3)));
        }

        assertThat(users.values())
                .filteredOn(change -> change.verdict().isReal())
                .hasSizeGreaterThan(10);
        assertThat(Change.screened(users, 0.05, 10).entrySet())
                .filteredOn(entry -> entry.getValue().verdict().isReal())
                .extracting(Map.Entry::getKey)
                .containsExactly(0);
    }
}
