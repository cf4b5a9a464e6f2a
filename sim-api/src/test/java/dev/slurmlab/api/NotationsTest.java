package dev.slurmlab.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is written in Slurm's notations is read back the same. */
class NotationsTest {
    @Property(seed = "1", tries = 300)
    void aHostListExpandsToWhatWasCompressed(@ForAll("names") List<String> names) {
        assertThat(HostList.expand(HostList.compress(names))).isEqualTo(names);
    }

    @Property(seed = "1", tries = 100)
    void naturalOrderComparesNumbersByValue(
            @ForAll @IntRange(max = 2000) int first, @ForAll @IntRange(max = 2000) int second) {
        assertThat(Integer.signum(HostList.NATURAL_ORDER.compare("n" + first + "x", "n" + second + "x")))
                .isEqualTo(Integer.compare(first, second));
    }

    @Property(seed = "1", tries = 300)
    void aDurationIsReadBackAndRoundsUpByLessThanAMinute(@ForAll @LongRange(max = 400 * 86_400) long seconds) {
        assertThat(Durations.parse(Durations.format(seconds))).isEqualTo(seconds);
        assertThat(Durations.roundUpToMinute(seconds)).isBetween(seconds, seconds + 59);
        assertThat(Durations.roundUpToMinute(seconds) % 60).isZero();
    }

    @Property(seed = "1", tries = 300)
    void aMomentIsReadBack(
            @ForAll @LongRange(max = 4_000_000_000L) long time, @ForAll @IntRange(min = -12, max = 12) int hours) {
        ZoneId zone = ZoneOffset.ofHours(hours);

        assertThat(Times.parsePast(Times.format(time, zone), 0, zone)).isEqualTo(time);
    }

    @Property(seed = "1", tries = 100)
    void aBareTimeOfDayIsTheNextSuchMoment(
            @ForAll @LongRange(max = 4_000_000_000L) long now, @ForAll @IntRange(max = 23) int hour) {
        long next = Times.parseFuture(hour + ":00", now, ZoneOffset.UTC);

        assertThat(next).isBetween(now + 1, now + 86_400);
        assertThat(next % 86_400).isEqualTo(3600L * hour);
    }

    @Property(seed = "1", tries = 300)
    void amountsOfTresAreReadBack(@ForAll("amounts") Map<String, Long> amounts) {
        Tres tres = Tres.NONE;
        for (Map.Entry<String, Long> amount : amounts.entrySet()) {
            tres = tres.with(amount.getKey(), amount.getValue());
        }
        Tres read = Tres.parse(tres.toString());

        assertThat(read).isEqualTo(tres);
        amounts.forEach((name, amount) -> assertThat(read.get(name)).isEqualTo(amount));
    }

    @Provide
    Arbitrary<List<String>> names() {
        // Neighbouring numbers and mixed padding are where ranges go wrong.
        return Combinators.combine(
                        Arbitraries.of("n", "n0", "r1c"),
                        Arbitraries.of("", "0", "1", "8", "9", "08", "09", "10", "11", "010", "99", "100"),
                        Arbitraries.of("", "", "", "-ib"))
                .as((prefix, number, suffix) -> prefix + number + suffix)
                .list()
                .ofMaxSize(12);
    }

    @Provide
    Arbitrary<Map<String, Long>> amounts() {
        Arbitrary<Long> sizes = Combinators.combine(Arbitraries.longs().between(0, 5000), Arbitraries.of(0, 9, 10, 19))
                .as((count, shift) -> count << shift);
        return Arbitraries.maps(Arbitraries.of(Tres.CPU, Tres.MEM, Tres.GPU, "gres/gpu:a100", "license/solver"), sizes)
                .ofMaxSize(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-",
                ":",
                "1-",
                "-2",
                "1:",
                ":1",
                "1::2",
                "1:2:3:4",
                "1-2-3",
                "1:2-3",
                "12345678-0",
                "12345678901",
                "1 ",
                "+1",
                "1.5",
                "\u0663"
            })
    void refusesWhatIsNoDuration(String text) {
        assertThatThrownBy(() -> Durations.parse(text))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("is not a duration");
    }
}
