package dev.slurmlab.analysis.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.slurmlab.api.TimeSpan;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LoadTest {
    @Property(seed = "1", tries = 300)
    void meansAgreeWithCountingEverySecond(
            @ForAll @IntRange(max = 40) int start,
            @ForAll @IntRange(max = 40) int length,
            @ForAll @IntRange(min = 1, max = 30) int count) {
        Bins bins = Bins.atMost(count, new TimeSpan(5, 28));
        Load load = new Load(bins);

        load.add(new TimeSpan(start, start + length), 3);

        assertThat(load.means()).hasSizeBetween(1, count);
        for (int bin = 0; bin < bins.count(); bin++) {
            double mean = LongStream.range(bins.start(bin), bins.start(bin + 1))
                    .map(second -> second >= start && second < start + length ? 3 : 0)
                    .average()
                    .orElseThrow();
            assertThat(load.means()[bin]).isCloseTo(mean, within(1e-9));
        }
    }
}
