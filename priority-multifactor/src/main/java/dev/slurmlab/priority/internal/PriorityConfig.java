package dev.slurmlab.priority.internal;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.TresWeight;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The Priority* lines of slurm.conf, parsed once. Durations are in seconds. */
final class PriorityConfig {

    /** Slurm's approximation of ln 2, which makes a half-life slightly longer than its name. */
    private static final double DECAY_CONSTANT = 0.693;

    final double ageWeight;
    final double assocWeight;
    final double fairShareWeight;
    final double jobSizeWeight;
    final double partitionWeight;
    final double qosWeight;
    final List<TresWeight> tresWeights;
    final long calcPeriod;
    final long maxAge;
    final boolean favorSmall;
    final double dampening;
    final ResetPeriod resetPeriod;
    final boolean fairTree;

    private final double decayPerSecond;
    private final Set<PriorityFlag> flags = EnumSet.noneOf(PriorityFlag.class);

    PriorityConfig(Site site, Warnings warnings) {
        Settings settings = site.settings();
        ageWeight = accountedWeight(site, "PriorityWeightAge", warnings);
        fairShareWeight = accountedWeight(site, "PriorityWeightFairshare", warnings);
        assocWeight = weight(settings, "PriorityWeightAssoc");
        jobSizeWeight = weight(settings, "PriorityWeightJobSize");
        partitionWeight = weight(settings, "PriorityWeightPartition");
        qosWeight = weight(settings, "PriorityWeightQOS");
        tresWeights = settings.get("PriorityWeightTRES").map(TresWeight::parse).orElse(List.of());
        calcPeriod = calcPeriod(settings);
        maxAge = minutes(settings, "PriorityMaxAge", SlurmDefaults.PRIORITY_MAX_AGE);
        favorSmall = settings.bool("PriorityFavorSmall", false);
        dampening = (double)
                settings.number("FairShareDampeningFactor", SlurmDefaults.FAIR_SHARE_DAMPENING_FACTOR, 1, 65_535);
        resetPeriod = settings.get("PriorityUsageResetPeriod")
                .map(line -> constant(ResetPeriod.class, line, line.value()))
                .orElse(ResetPeriod.NONE);
        decayPerSecond = decayPerSecond(settings);
        settings.get("PriorityFlags")
                .ifPresent(line -> line.asList().forEach(item -> flags.add(constant(PriorityFlag.class, line, item))));
        fairTree = !flags.contains(PriorityFlag.NO_FAIR_TREE)
                && !flags.contains(PriorityFlag.DEPTH_OBLIVIOUS)
                && (flags.contains(PriorityFlag.FAIR_TREE)
                        || site.release().has(Release.Behaviour.FAIR_TREE_BY_DEFAULT));
    }

    boolean has(PriorityFlag flag) {
        return flags.contains(flag);
    }

    /** Whether the factor that the given NO_NORMAL flag concerns is a ratio, rather than the raw value. */
    boolean normalizes(PriorityFlag optOut) {
        return !has(optOut) && !has(PriorityFlag.NO_NORMAL_ALL);
    }

    /** What is left of usage after some seconds. */
    double decay(long seconds) {
        return StrictMath.pow(decayPerSecond, (double) seconds);
    }

    private static double weight(Settings settings, String key) {
        return (double) settings.number(key, 0, 0, PriorityPolicy.MAX_PRIORITY);
    }

    private static double accountedWeight(Site site, String key, Warnings warnings) {
        double weight = weight(site.settings(), key);
        if (weight == 0 || site.hasAccounting()) {
            return weight;
        }
        warnings.warn(
                site.settings().get(key).orElseThrow().location(),
                key
                        + " has no effect without accounting, as in Slurm; if the site has it, set AccountingStorageType=accounting_storage/slurmdbd");
        return 0;
    }

    private static long minutes(Settings settings, String key, long unset) {
        return Durations.roundUpToMinute(settings.duration(key, unset));
    }

    private static long calcPeriod(Settings settings) {
        long period = minutes(settings, "PriorityCalcPeriod", SlurmDefaults.PRIORITY_CALC_PERIOD);
        if (period == 0 || period >= Durations.UNLIMITED) {
            throw settings.get("PriorityCalcPeriod").orElseThrow().invalid("is not a period", "write 1 minute or more");
        }
        return period;
    }

    private static double decayPerSecond(Settings settings) {
        long halfLife = minutes(settings, "PriorityDecayHalfLife", SlurmDefaults.PRIORITY_DECAY_HALF_LIFE);
        if (halfLife == 0 && !settings.has("PriorityUsageResetPeriod")) {
            throw settings.get("PriorityDecayHalfLife")
                    .orElseThrow()
                    .invalid("turns decay off, and nothing resets usage", "set PriorityUsageResetPeriod; NONE will do");
        }
        return halfLife == 0 ? 1 : 1 - DECAY_CONSTANT / (double) halfLife;
    }

    private static <E extends Enum<E>> E constant(Class<E> type, Setting line, String word) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> constant.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> line.invalid(
                        "has the unknown value '" + word + "'",
                        Arrays.stream(type.getEnumConstants())
                                .map(Enum::name)
                                .collect(Collectors.joining(", ", "use one of: ", ""))));
    }
}
