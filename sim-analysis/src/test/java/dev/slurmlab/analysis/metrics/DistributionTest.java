package dev.slurmlab.analysis.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Comparator;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class DistributionTest {
    @Property(seed = "1", tries = 100)
    void percentilesAreExactOrNearlySo(@ForAll("lengths") List<Integer> lengths) {
        Distribution exact = new Distribution(1000);
        Distribution bucketed = new Distribution(3);
        lengths.forEach(exact::add);
        lengths.forEach(bucketed::add);

        for (int percent : new int[] {1, 50, 90, 100}) {
            double expected = lengths.stream()
                    .filter(length -> 100
                                    * lengths.stream()
                                            .filter(other -> other <= length)
                                            .count()
                            >= (long) percent * lengths.size())
                    .min(Comparator.naturalOrder())
                    .orElseThrow();
            assertThat(exact.percentile(percent)).isEqualTo(expected);
            assertThat(bucketed.percentile(percent)).isCloseTo(expected, within(0.004 * expected));
        }
    }

    @Provide
    Arbitrary<List<Integer>> lengths() {
        return Arbitraries.integers().greaterOrEqual(0).list().ofMinSize(1).ofMaxSize(40);
    }
}
