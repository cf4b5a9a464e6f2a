package dev.slurmlab.priority.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.testkit.Fairness;
import dev.slurmlab.testkit.FairnessProperty;
import dev.slurmlab.testkit.Scenario;
import dev.slurmlab.testkit.Verdict;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** priority/multifactor has every fairness property, and each property catches a plugin that lacks it. */
class FairnessTest {
    private static final Scenario SITE = Scenario.of("""
            PriorityType=priority/multifactor
            PriorityWeightFairshare=10000
            PriorityWeightAge=20000
            PriorityMaxAge=10:00:00
            NodeName=n1
            PartitionName=batch Nodes=ALL
            """, """
            add account science Fairshare=60
            add account arts Fairshare=20
            add account physics Parent=science Fairshare=3
            add account biology Parent=science
            add user alice,bob Account=physics
            add user carol Account=biology
            add user dave Account=arts Fairshare=2
            add user erin Account=arts
            """);

    @ParameterizedTest
    @CsvSource({
        "FAIR_TREE, BALANCE_GIVES_HALF SHARES_ADD_UP PRIORITY_NEVER_FALLS",
        "NO_FAIR_TREE, RANKS_IN_RANGE RANKS_EVENLY_SPACED ACCOUNTS_KEEP_ORDER PRIORITY_NEVER_FALLS",
        "DEPTH_OBLIVIOUS, RANKS_IN_RANGE RANKS_EVENLY_SPACED ACCOUNTS_KEEP_ORDER PRIORITY_NEVER_FALLS USAGE_NEVER_PAYS LIGHTER_SIBLING_FIRST HEAVIER_USER_NEVER_FIRST",
        "INCR_ONLY, BALANCE_GIVES_HALF SHARES_ADD_UP OLDER_JOB_FIRST SHARES_ARE_DELIVERED"
    })
    void everyPropertyThatAppliesHolds(String flags, String inapplicable) {
        Fairness fairness = Fairness.of(SITE.set("PriorityFlags=" + flags)).tries(15);

        for (FairnessProperty property : FairnessProperty.values()) {
            Verdict verdict = fairness.check(property);
            assertThat(verdict.outcome())
                    .as("%s", verdict)
                    .isEqualTo(
                            inapplicable.contains(property.name())
                                    ? Verdict.Outcome.NOT_APPLICABLE
                                    : Verdict.Outcome.HOLDS);
        }
    }

    static Stream<Arguments> unfairPlugins() {
        return Stream.of(
                unfair(
                        FairnessProperty.USAGE_ADDS_UP,
                        "",
                        Unfair.shares((who, row, now) -> withUsage(row, who.isUser() ? row.rawUsage() : 0))),
                unfair(FairnessProperty.SCALE_FREE, "", Unfair.factors((who, row, now) -> 1 / (1 + row.rawUsage()))),
                unfair(
                        FairnessProperty.DECAY_IS_NEUTRAL,
                        "",
                        Unfair.factors((who, row, now) -> row.fairShare() / (1 + now % 86_400))),
                unfair(FairnessProperty.RANKS_IN_RANGE, "", Unfair.factors((who, row, now) -> row.fairShare() / 2)),
                unfair(
                        FairnessProperty.RANKS_EVENLY_SPACED,
                        "",
                        Unfair.factors((who, row, now) -> Math.sqrt(row.fairShare()))),
                unfair(
                        FairnessProperty.ACCOUNTS_KEEP_ORDER,
                        "",
                        Unfair.factors((who, row, now) -> 1 - row.normUsage())),
                unfair(FairnessProperty.ACCOUNTS_ARE_ISOLATED, "", Unfair.byOwnUsageAlone()),
                unfair(FairnessProperty.USAGE_NEVER_PAYS, "", Unfair.factors((who, row, now) -> row.normUsage())),
                unfair(
                        FairnessProperty.LIGHTER_SIBLING_FIRST,
                        "",
                        Unfair.factors((who, row, now) -> who.user().equals("alice") ? 1 : row.fairShare() / 2)),
                unfair(
                        FairnessProperty.BALANCE_GIVES_HALF,
                        "NO_FAIR_TREE",
                        Unfair.factors((who, row, now) -> row.fairShare() * row.normShares())),
                unfair(
                        FairnessProperty.SHARES_ADD_UP,
                        "NO_FAIR_TREE",
                        Unfair.shares((who, row, now) -> withShares(row, (double) who.shares()))),
                unfair(FairnessProperty.OLDER_JOB_FIRST, "", Unfair.priorities((job, fair, now) -> job.id())),
                unfair(
                        FairnessProperty.PRIORITY_NEVER_FALLS,
                        "INCR_ONLY",
                        Unfair.priorities((job, fair, now) -> 100_000 - now % 86_400)),
                unfair(
                        FairnessProperty.NAMES_DO_NOT_MATTER,
                        "",
                        Unfair.priorities(
                                (job, fair, now) -> job.request().user().equals("alice") ? 2 : 1)),
                unfair(FairnessProperty.SHARES_ARE_DELIVERED, "", Unfair.priorities((job, fair, now) -> 1)),
                unfair(
                        FairnessProperty.AGEING_ENDS_STARVATION,
                        "",
                        Unfair.priorities(
                                (job, fair, now) -> job.entry().demand().cpus())));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("unfairPlugins")
    void anUnfairPluginIsCaught(FairnessProperty property, String flags, Plugin plugin) {
        Verdict verdict =
                Fairness.of(SITE.set("PriorityFlags=" + flags).use(plugin)).check(property);

        assertThat(verdict.outcome()).as("%s", verdict).isEqualTo(Verdict.Outcome.FAILS);
        assertThat(verdict.counterExample().orElseThrow().site().accounts().associations())
                .filteredOn(Association::isUser)
                .hasSizeLessThanOrEqualTo(4);
    }

    private static Arguments unfair(FairnessProperty property, String flags, Plugin plugin) {
        return Arguments.of(property, flags, plugin);
    }

    private static Share withUsage(Share row, double usage) {
        return new Share(
                row.normShares(), usage, row.normUsage(), row.effectiveUsage(), row.fairShare(), row.levelFs());
    }

    private static Share withShares(Share row, double shares) {
        return new Share(shares, row.rawUsage(), row.normUsage(), row.effectiveUsage(), row.fairShare(), row.levelFs());
    }
}
