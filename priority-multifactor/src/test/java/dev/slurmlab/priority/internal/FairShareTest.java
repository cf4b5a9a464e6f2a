package dev.slurmlab.priority.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FairShareTest {
    /** The tree of Slurm's page on classic fair-share, with a user without shares who has the rest of the usage. */
    private static final List<Association> MANUAL = List.of(
            account("root", "", 1),
            account("a", "root", 40),
            account("b", "a", 30),
            account("c", "a", 10),
            account("d", "root", 60),
            account("e", "d", 25),
            account("f", "d", 35),
            user("1", "b", 1, 20),
            user("2", "c", 1, 25),
            user("3", "c", 1, 0),
            user("4", "e", 1, 25),
            user("5", "f", 1, 0),
            user("rest", "root", 0, 30));

    private static final long PARENT = Association.PARENT_SHARES;

    private ShareTree tree;
    private Usage usage;

    @ParameterizedTest
    @CsvSource({
        "1, 0.30, 0.3875,   0.408479, 0.639124, 0.589340, 4",
        "2, 0.05, 0.275,    0.022097, 0.148651, 0.031250, 2",
        "3, 0.05, 0.15,     0.125,    0.353553, 1,        3",
        "4, 0.25, 0.25,     0.5,      0.707107, 0.739613, 5",
        "5, 0.35, 0.145833, 0.749154, 0.865537, 1,        6"
    })
    void usersOfTheManual(
            int user, double shares, double effective, double classic, double damped, double oblivious, int rank) {
        load(MANUAL);
        int at = 6 + user;

        Share row = new ClassicFairShare(tree, usage, 1, false).share(at);
        assertThat(new double[] {row.normShares(), row.effectiveUsage(), row.fairShare()})
                .containsExactly(new double[] {shares, effective, classic}, within(1e-6));
        assertThat(new ClassicFairShare(tree, usage, 2, false).factor(at)).isCloseTo(damped, within(1e-6));
        assertThat(new ClassicFairShare(tree, usage, 1, true).factor(at)).isCloseTo(oblivious, within(1e-6));
        assertThat(new FairTree(tree, usage).factor(at)).isEqualTo(rank / 6.0);
    }

    @Test
    void accountsOfTheManual() {
        load(MANUAL);
        FairShare classic = new ClassicFairShare(tree, usage, 1, false);
        FairShare fairTree = new FairTree(tree, usage);

        assertThat(IntStream.rangeClosed(1, 6)
                        .mapToDouble(i -> classic.share(i).effectiveUsage())
                        .toArray())
                .containsExactly(new double[] {0.45, 0.3875, 0.3, 0.25, 0.25, 0.145833}, within(1e-6));
        assertThat(IntStream.rangeClosed(1, 5)
                        .mapToDouble(i -> fairTree.share(i).levelFs())
                        .toArray())
                .containsExactly(new double[] {0.888889, 1.6875, 0.45, 2.4, 0.416667}, within(1e-6));
        assertThat(fairTree.share(6).levelFs()).isInfinite();
    }

    @Test
    void equalAccountsAreWalkedInTurnAndPassTheirTieOn() {
        load(List.of(
                account("root", "", 1),
                account("x", "root", 1),
                account("y", "root", 1),
                user("1", "x", 1, 25),
                user("2", "x", 1, 75),
                user("3", "y", 1, 25),
                user("4", "y", 1, 75)));

        assertThat(factors(new FairTree(tree, usage))).containsExactly(1, 0.75, 0.75, 0.25);
    }

    @Test
    void parentSharesMakeAnAccountTransparentAndPutAUserFirst() {
        load(List.of(
                account("root", "", 1),
                account("x", "root", 1),
                account("glass", "x", PARENT),
                user("1", "x", 1, 20),
                user("2", "glass", 1, 10),
                user("3", "glass", 1, 30),
                user("4", "x", PARENT, 40)));

        assertThat(factors(new FairTree(tree, usage))).containsExactly(0.5, 0.75, 0.25, 1);
        FairShare classic = new ClassicFairShare(tree, usage, 1, false);
        assertThat(classic.share(4).normShares()).isEqualTo(1.0 / 3);
        assertThat(classic.factor(6)).isEqualTo(classic.factor(1));
    }

    @Test
    void classicAccountsLagByOneTick() {
        load(List.of(account("root", "", 1), account("x", "root", 1), user("1", "x", 1, 0), user("2", "x", 3, 0)));
        FairShare classic = new ClassicFairShare(tree, usage, 1, false);

        usage.decay(0.5);
        usage.charge(2, 100);
        assertThat(classic.share(3).effectiveUsage()).isZero();
        usage.decay(0.5);
        assertThat(classic.share(3).effectiveUsage()).isEqualTo(0.75);
    }

    @Test
    void lateChargesCountFromTheNextTickAndSufferItsDecay() {
        load(List.of(account("root", "", 1), user("1", "root", 1, 0), user("2", "root", 1, 10)));
        FairShare fairTree = new FairTree(tree, usage);

        usage.chargeLate(1, 100);
        assertThat(usage.raw(1)).isEqualTo(100);
        assertThat(factors(fairTree)).containsExactly(1, 0.5);
        usage.decay(0.5);
        assertThat(usage.raw(ShareTree.ROOT)).isEqualTo(55);
        assertThat(factors(fairTree)).containsExactly(0.5, 1);
    }

    @Test
    void usageSurvivesThousandsOfHalfLives() {
        load(List.of(account("root", "", 1), user("1", "root", 1, 0)));
        for (int tick = 0; tick < 5000; tick++) {
            usage.decay(0.5);
            usage.charge(1, 8);
        }

        assertThat(usage.raw(1)).isEqualTo(16);
    }

    @Property(seed = "1", tries = 30)
    void rankingAfterManyTicksEqualsRankingAfresh(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Association> associations = new ArrayList<>(List.of(account("root", "", 1), account("x", "root", 2)));
        for (int i = 0; i < 150; i++) {
            associations.add(user("u" + i, i < 20 ? "root" : "x", random.nextInt(4), random.nextInt(5)));
        }
        load(associations);
        FairShare kept = new FairTree(tree, usage);
        for (int tick = 0; tick < 20; tick++) {
            usage.decay(0.5);
            usage.charge(2 + random.nextInt(150), random.nextInt(5));
            if (random.nextBoolean()) {
                factors(kept);
            }
        }
        double[] actual = factors(kept);

        Usage old = usage;
        load(IntStream.range(0, associations.size())
                .mapToObj(i -> associations.get(i).toBuilder()
                        .initialUsage(i < 2 ? 0 : old.raw(i))
                        .build())
                .toList());
        assertThat(actual).containsExactly(factors(new FairTree(tree, usage)));
    }

    private void load(List<Association> associations) {
        tree = new ShareTree(new Accounts(associations, List.of(), List.of()));
        usage = new Usage(tree, associations);
    }

    private double[] factors(FairShare method) {
        return IntStream.range(0, tree.size())
                .filter(tree::isUser)
                .mapToDouble(method::factor)
                .toArray();
    }

    private static Association account(String name, String parent, long shares) {
        return Association.ofAccount(name, parent).shares(shares).build();
    }

    private static Association user(String name, String account, long shares, double usage) {
        return Association.ofUser(name, account)
                .shares(shares)
                .initialUsage(usage)
                .build();
    }
}
