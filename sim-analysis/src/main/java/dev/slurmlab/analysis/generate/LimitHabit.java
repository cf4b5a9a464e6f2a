package dev.slurmlab.analysis.generate;

import dev.slurmlab.analysis.internal.syntax.Fractions;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.result.JobState;
import java.util.Optional;
import org.apache.commons.math3.random.RandomGenerator;

/** How the users of a job class choose time limits, and how their jobs end. */
final class LimitHabit {
    private static final long[] ROUND_MINUTES = {5, 10, 15, 30, 60, 120, 180, 240, 360, 480, 720, 1080, 1440};
    private static final long DAY = 86_400;

    private final Spread factor;
    private final Optional<Spread> fixed;
    private final boolean round;
    private final double noLimitUsers;
    private final double timeouts;
    private final double failures;

    LimitHabit(Settings line) {
        factor = Spread.ofFactors(line.get("LimitFactor").orElse(new Setting("LimitFactor", "1.1..10", Location.NONE)));
        fixed = line.get("TimeLimit").map(Spread::ofDurations);
        round = line.bool("RoundLimits", true);
        noLimitUsers = Fractions.between(line, "NoLimitUsers", 0, 0, 1);
        timeouts = Fractions.between(line, "Timeouts", 0, 0, 1);
        failures = Fractions.between(line, "Failures", 0, 0, 1);
    }

    /** The limit that a user asks for, or 0 for none. */
    long limit(Population.Member member, long runTime, long longest, RandomGenerator random) {
        if (member.diligence() < noLimitUsers) {
            return 0;
        }
        if (fixed.isPresent()) {
            return Math.min(longest, Durations.roundUpToMinute(fixed.get().drawWhole(random)));
        }
        long estimate = (long) Math.ceil(runTime * factor.draw(random));
        return Math.min(longest, round ? roundUp(estimate) : Durations.roundUpToMinute(estimate));
    }

    private static long roundUp(long seconds) {
        for (long minutes : ROUND_MINUTES) {
            if (seconds <= minutes * 60) {
                return minutes * 60;
            }
        }
        return (seconds + DAY - 1) / DAY * DAY;
    }

    JobState endState(long limit, RandomGenerator random) {
        double chance = random.nextDouble();
        if (chance < timeouts) {
            return limit > 0 ? JobState.TIMEOUT : JobState.COMPLETED;
        }
        return chance < timeouts + failures ? JobState.FAILED : JobState.COMPLETED;
    }
}
