package dev.slurmlab.testkit;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Checks each {@link FairnessProperty} against a site's own plugins, weights and account tree. Cases run on a machine
 * of four nodes, without the site's limits, QOS, preemption, submit filters and usage resets. They draw on the whole
 * tree, or on the part above a few users. Immutable; each method returns a changed copy.
 *
 * <pre>{@code
 * Fairness.of(Scenario.of(slurmConf, sacctmgrScript).use(new MyPriority())).assertAll();
 * }</pre>
 */
public final class Fairness {
    /** Each property has its own usual number. */
    private static final int USUAL_TRIES = 0;

    private final Scenario base;
    private final long seed;
    private final int tries;

    private Fairness(Scenario base, long seed, int tries) {
        this.base = base;
        this.seed = seed;
        this.tries = tries;
    }

    /** Takes the site and plugins of a scenario, and ignores its jobs. A site without users is given a small tree. */
    public static Fairness of(Scenario scenario) {
        return new Fairness(scenario, 1, USUAL_TRIES);
    }

    /** Takes a site, and plugins for it to choose from beside those on the class path. */
    public static Fairness of(Site site, List<? extends Plugin> plugins) {
        return of(Scenario.of(site, List.of()).offer(plugins));
    }

    /** The seed from which cases are drawn; the default is 1. */
    public Fairness seed(long value) {
        return new Fairness(base, value, tries);
    }

    /** How many cases to draw for each property; the default is from 50 to 2,000, by the property. */
    public Fairness tries(int value) {
        if (value < 1) {
            throw new IllegalArgumentException("tries is " + value + "; it must be 1 or more");
        }
        return new Fairness(base, seed, value);
    }

    /** Checks one property. Bad settings throw {@link InputException}, and a broken plugin {@link PluginException}. */
    public Verdict check(FairnessProperty property) {
        Lab lab = new Lab(base);
        lab.shares(lab.accounts());
        int cases = tries == USUAL_TRIES ? property.usualTries() : tries;
        Tally tally = new Tally(trial(property, lab));
        Optional<Search.Found<Probe>> found = Search.counterExample(Probe.probes(), seed, cases, tally);
        if (found.isEmpty()) {
            return tally.held == 0
                    ? new Verdict(property, Verdict.Outcome.NOT_APPLICABLE, tally.unmet, null)
                    : new Verdict(
                            property,
                            Verdict.Outcome.HOLDS,
                            tally.held + " of " + cases + " cases met its conditions",
                            null);
        }
        Throwable failure = found.get().failure();
        if (failure instanceof Lab.Unfair unfair) {
            Lab.Unfair least = withoutBystanders(found.get().value(), unfair, tally);
            return new Verdict(property, Verdict.Outcome.FAILS, String.valueOf(least.getMessage()), least.scenario());
        }
        throw failure instanceof RuntimeException broken ? broken : new IllegalStateException(failure);
    }

    /** The properties that the plugins in use {@link Plugin#promises}. */
    public Set<FairnessProperty> promised() {
        return new Lab(base).promised();
    }

    /** Throws {@link AssertionError} unless each promised property holds. One that cannot be tried does not. */
    public void assertPromises() {
        for (FairnessProperty property : promised()) {
            Verdict verdict = check(property);
            if (verdict.outcome() != Verdict.Outcome.HOLDS) {
                throw new AssertionError(verdict);
            }
        }
    }

    /** Checks every property, and throws {@link AssertionError} with the counter-example of the first that fails. */
    public void assertAll() {
        for (FairnessProperty property : FairnessProperty.values()) {
            Verdict verdict = check(property);
            if (verdict.outcome() == Verdict.Outcome.FAILS) {
                throw new AssertionError(verdict);
            }
        }
    }

    /** jqwik shortens a list from its ends, and may leave jobs in the middle that play no part. */
    private static Lab.Unfair withoutBystanders(Probe probe, Lab.Unfair failure, Consumer<Probe> trial) {
        for (int index = probe.jobs().size() - 1; index > 0; index--) {
            List<Probe.Task> fewer = new ArrayList<>(probe.jobs());
            fewer.remove(index);
            Probe smaller = new Probe(probe.wholeTree(), probe.picks(), fewer);
            try {
                trial.accept(smaller);
            } catch (Lab.Unfair again) {
                return withoutBystanders(smaller, again, trial);
            }
        }
        return failure;
    }

    private static Consumer<Probe> trial(FairnessProperty property, Lab lab) {
        FactorTrials factors = new FactorTrials(lab);
        ScheduleTrials schedules = new ScheduleTrials(lab);
        StartTrials starts = new StartTrials(lab);
        return switch (property) {
            case USAGE_ADDS_UP -> factors::usageAddsUp;
            case SCALE_FREE -> factors::scaleFree;
            case DECAY_IS_NEUTRAL -> factors::decayIsNeutral;
            case RANKS_IN_RANGE -> factors::ranksInRange;
            case RANKS_EVENLY_SPACED -> factors::ranksEvenlySpaced;
            case ACCOUNTS_KEEP_ORDER -> factors::accountsKeepOrder;
            case ACCOUNTS_ARE_ISOLATED -> factors::accountsAreIsolated;
            case USAGE_NEVER_PAYS -> factors::usageNeverPays;
            case LIGHTER_SIBLING_FIRST -> factors::lighterSiblingFirst;
            case BALANCE_GIVES_HALF -> factors::balanceGivesHalf;
            case SHARES_ADD_UP -> factors::sharesAddUp;
            case OLDER_JOB_FIRST -> schedules::olderJobFirst;
            case PRIORITY_NEVER_FALLS -> schedules::priorityNeverFalls;
            case HEAVIER_USER_NEVER_FIRST -> schedules::heavierUserNeverFirst;
            case IDLE_MACHINE_IS_USED -> starts::idleMachineIsUsed;
            case NAMES_DO_NOT_MATTER -> schedules::namesDoNotMatter;
            case SHARES_ARE_DELIVERED -> schedules::sharesAreDelivered;
            case TOP_JOB_IS_NOT_DELAYED -> starts::topJobIsNotDelayed;
            case AGEING_ENDS_STARVATION -> starts::ageingEndsStarvation;
        };
    }

    /** Counts the cases that met a property's conditions, and lets the others pass. */
    private static final class Tally implements Consumer<Probe> {
        private final Consumer<Probe> trial;
        private int held;
        private String unmet = "";

        Tally(Consumer<Probe> trial) {
            this.trial = trial;
        }

        @Override
        public void accept(Probe probe) {
            try {
                trial.accept(probe);
                held++;
            } catch (Lab.Unmet condition) {
                unmet = String.valueOf(condition.getMessage());
            }
        }
    }
}
