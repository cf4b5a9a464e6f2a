package dev.slurmlab.inspect.predict;

import dev.slurmlab.api.Times;
import dev.slurmlab.formats.output.Percentiles;
import java.util.List;

/**
 * When one request would start. A time is {@link Times#NEVER} where it would not.
 *
 * @param change the option that sets this request apart from the one asked about; empty for that one
 * @param starts the start in each draw, earliest first
 * @param atLimits the start if every job runs to its limit and none arrives
 * @param obstacle why it did not start in some draw; empty if it always did
 */
public record Forecast(String change, List<Long> starts, long atLimits, String obstacle) {
    static Forecast of(String change, List<Trial.Outcome> draws, Trial.Outcome atLimits) {
        return new Forecast(
                change,
                draws.stream().map(Trial.Outcome::start).sorted().toList(),
                atLimits.start(),
                draws.stream()
                        .map(Trial.Outcome::obstacle)
                        .filter(text -> !text.isEmpty())
                        .findFirst()
                        .orElse(""));
    }

    public long early() {
        return Percentiles.of(starts, 10);
    }

    public long median() {
        return Percentiles.of(starts, 50);
    }

    public long late() {
        return Percentiles.of(starts, 90);
    }
}
