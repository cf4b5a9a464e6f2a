package dev.slurmlab.inspect.predict;

import dev.slurmlab.api.Times;
import dev.slurmlab.formats.output.Percentiles;
import java.util.List;

/**
 * When one request would start. A time is {@link Times#NEVER} where it would not.
 *
 * @param change the option that sets this request apart from the one asked about; empty for that one
 * @param early the start that one in ten comes before, as one in ten comes after {@code late}
 * @param atLimits the start if every job runs to its limit and none arrives
 * @param obstacle why it did not start in some draw; empty if it always did
 */
public record Forecast(String change, int draws, long early, long median, long late, long atLimits, String obstacle) {
    private static final String UNEXPLAINED = ", which the files do not explain";

    static Forecast of(String change, List<Trial.Outcome> draws, Trial.Outcome atLimits) {
        List<Long> starts = draws.stream().map(Trial.Outcome::start).sorted().toList();
        return new Forecast(
                change,
                starts.size(),
                Percentiles.of(starts, 10),
                Percentiles.of(starts, 50),
                Percentiles.of(starts, 90),
                atLimits.start(),
                draws.stream()
                        .map(Trial.Outcome::obstacle)
                        .filter(text -> !text.isEmpty())
                        .findFirst()
                        .orElse(""));
    }

    /** No start, as Slurm holds the job for a limit that the files lack. */
    Forecast unknown(String limit) {
        return new Forecast(change, draws, Times.NEVER, Times.NEVER, Times.NEVER, Times.NEVER, limit + UNEXPLAINED);
    }

    public boolean isUnknown() {
        return obstacle.endsWith(UNEXPLAINED);
    }

    Forecast because(String cause) {
        return new Forecast(change, draws, early, median, late, atLimits, cause);
    }

    Forecast named(String name) {
        return new Forecast(name, draws, early, median, late, atLimits, obstacle);
    }

    Forecast between(long earliest, long likely, long latest) {
        return new Forecast(change, draws, earliest, likely, latest, atLimits, obstacle);
    }
}
