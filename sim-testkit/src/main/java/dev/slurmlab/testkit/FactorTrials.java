package dev.slurmlab.testkit;

import static dev.slurmlab.testkit.Lab.assume;
import static dev.slurmlab.testkit.Lab.demand;

import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.site.Association;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** The fairness properties that concern the fair-share factors of one moment. */
final class FactorTrials {
    private final Lab lab;

    FactorTrials(Lab lab) {
        this.lab = lab;
    }

    void usageAddsUp(Probe probe) {
        Lab.Cast cast = lab.cast(probe);
        AccountTree tree = Standing.of(lab, cast.tree()).tree();
        Scenario scenario = lab.scenario(tree, ScheduleTrials.jobs(probe, cast));
        List<Share> shares = Lab.look(scenario, 1800, ClusterState::shares);
        double[] sums = new double[shares.size()];
        tree.all()
                .skip(1)
                .forEach(child -> sums[tree.parent(child)] += shares.get(child).rawUsage());
        tree.all()
                .filter(account -> !tree.get(account).isUser())
                .forEach(account -> demand(
                        Standing.close(sums[account], shares.get(account).rawUsage()),
                        scenario,
                        "after 30 minutes %s has the usage %s, but its children have %s",
                        tree.name(account),
                        shares.get(account).rawUsage(),
                        sums[account]));
    }

    /** Powers of two keep ties exact. */
    void scaleFree(Probe probe) {
        Lab.Cast cast = lab.cast(probe);
        AccountTree tree = cast.tree();
        Standing before = Standing.of(lab, tree);
        AccountTree heavier = tree.edit(
                (at, association) -> association.initialUsage(4 * tree.get(at).initialUsage()));
        before.demandUnchanged(tree.users(), lab.shares(heavier), "multiplying all usage by 4");
        int group = tree.group(cast.first());
        AccountTree richer = tree.edit((at, association) -> {
            if (at > 0 && tree.group(at) == group && !tree.usesParent(at)) {
                association.shares(2 * tree.get(at).shares());
            }
        });
        before.demandUnchanged(tree.users(), lab.shares(richer), "doubling the shares under " + tree.name(group));
    }

    void decayIsNeutral(Probe probe) {
        Standing before = standing(probe);
        List<Share> later = Lab.look(before.scenario(), 5 * 60 * lab.period(), ClusterState::shares);
        before.demandUnchanged(before.tree().users(), later, "five periods of decay");
    }

    void ranksInRange(Probe probe) {
        Standing standing = standing(probe).assumeFairTree();
        DoubleSummaryStatistics factors =
                standing.tree().users().mapToDouble(standing::factor).summaryStatistics();
        demand(
                Standing.atMost(1.0 / (double) factors.getCount(), factors.getMin())
                        && Standing.close(factors.getMax(), 1),
                standing.scenario(),
                "the factors of %d users range from %s to %s",
                factors.getCount(),
                factors.getMin(),
                factors.getMax());
    }

    void ranksEvenlySpaced(Probe probe) {
        Standing standing = standing(probe).assumeFairTree().assumeNoTies();
        double[] factors =
                standing.tree().users().mapToDouble(standing::factor).sorted().toArray();
        for (int rank = 1; rank <= factors.length; rank++) {
            demand(
                    Standing.close(factors[rank - 1], (double) rank / factors.length),
                    standing.scenario(),
                    "where %d/%d is due, the factor is %s",
                    rank,
                    factors.length,
                    factors[rank - 1]);
        }
    }

    void accountsKeepOrder(Probe probe) {
        Standing standing = standing(probe).assumeFairTree();
        AccountTree tree = standing.tree();
        List<DoubleSummaryStatistics> below =
                tree.all().mapToObj(at -> new DoubleSummaryStatistics()).toList();
        for (int user : tree.users().toArray()) {
            IntStream.iterate(user, at -> at >= 0, tree::parent)
                    .forEach(at -> below.get(at).accept(standing.factor(user)));
        }
        assume(below.stream().allMatch(factors -> factors.getCount() > 0), "an account has no users");
        for (List<Integer> siblings : tree.groups().values()) {
            for (int less : siblings) {
                double lowest = below.get(less).getMin();
                for (int more : siblings) {
                    double highest = below.get(more).getMax();
                    if (!Standing.atMost(standing.served(more), standing.served(less)) && lowest <= highest) {
                        throw new Lab.Unfair(
                                "%s has less usage per share than %s, but a factor under it is %s against %s"
                                        .formatted(tree.name(less), tree.name(more), lowest, highest),
                                standing.scenario());
                    }
                }
            }
        }
    }

    void accountsAreIsolated(Probe probe) {
        Lab.Cast cast = lab.cast(probe);
        AccountTree tree = cast.tree();
        Standing before = Standing.of(lab, tree).assumeNoTies();
        int taker = cast.first();
        int account = tree.group(taker);
        assume(tree.users().anyMatch(user -> !tree.isWithin(user, account)), "all users are in one account");
        double moved = tree.users()
                .filter(user -> tree.isWithin(user, account))
                .mapToDouble(user -> tree.get(user).initialUsage() / 2)
                .sum();
        AccountTree changed = tree.edit((at, association) -> {
            if (tree.isWithin(at, account)) {
                association.initialUsage(tree.get(at).initialUsage() / 2 + (at == taker ? moved : 0));
            }
            if (at == taker && !tree.usesParent(at)) {
                association.shares(tree.get(at).shares() + 1);
            }
        });
        before.demandUnchanged(
                tree.users().filter(user -> !tree.isWithin(user, account)),
                Standing.of(lab, changed).assumeNoTies().shares(),
                "giving " + tree.name(taker) + " one more share and half the usage within " + tree.name(account));
    }

    void usageNeverPays(Probe probe) {
        assume(!lab.hasFlag("DEPTH_OBLIVIOUS"), "the method is depth-oblivious");
        Lab.Cast cast = lab.cast(probe);
        int user = cast.first();
        Standing before = Standing.of(lab, cast.tree()).assumeNoTies();
        double more =
                cast.user(0).initialUsage() + 36_000.0 * probe.jobs().get(0).minutes();
        AccountTree heavier = cast.tree().edit((at, association) -> {
            if (at == user) {
                association.initialUsage(more);
            }
        });
        double after = Standing.of(lab, heavier).assumeNoTies().factor(user);
        demand(
                Standing.atMost(after, before.factor(user)),
                before.scenario(),
                "raising the usage of %s to %.0f raises their factor from %s to %s",
                cast.tree().name(user),
                more,
                before.factor(user),
                after);
    }

    void lighterSiblingFirst(Probe probe) {
        assume(!lab.hasFlag("DEPTH_OBLIVIOUS"), "the method is depth-oblivious");
        Lab.Cast cast = lab.cast(probe);
        int user = cast.first();
        assume(!cast.tree().usesParent(user), "the users have Fairshare=parent");
        Association twin = ScheduleTrials.twin(cast.user(0)).toBuilder()
                .initialUsage(3000.0 * probe.jobs().get(0).second())
                .build();
        Standing standing = Standing.of(lab, cast.tree().plus(twin));
        AccountTree tree = standing.tree();
        int other = tree.find(twin);
        int lighter = standing.usage(user) <= standing.usage(other) ? user : other;
        int heavier = user + other - lighter;
        demand(
                Standing.atMost(standing.factor(heavier), standing.factor(lighter)),
                standing.scenario(),
                "%s has no more usage than %s, but the factor %s against %s",
                tree.name(lighter),
                tree.name(heavier),
                standing.factor(lighter),
                standing.factor(heavier));
    }

    void balanceGivesHalf(Probe probe) {
        AccountTree tree = standing(probe).assumeClassicWithFullShares().tree();
        double[] entitled = new double[(int) tree.all().count()];
        entitled[0] = 1e9;
        tree.groups().forEach((account, members) -> {
            double total = members.stream()
                    .mapToDouble(member -> (double) tree.get(member).shares())
                    .sum();
            members.forEach(member -> entitled[member] =
                    entitled[account] * (double) tree.get(member).shares() / total);
        });
        Standing balanced = Standing.of(
                lab,
                tree.edit((at, association) ->
                        association.initialUsage(tree.get(at).isUser() ? entitled[at] : 0)));
        double expected = StrictMath.pow(
                2, -1.0 / lab.settings().count("FairShareDampeningFactor", SlurmDefaults.FAIR_SHARE_DAMPENING_FACTOR));
        // Classic adds part of an account's usage to each member's own, so below the top level it gives less.
        IntStream judged =
                lab.hasFlag("DEPTH_OBLIVIOUS") ? tree.users() : tree.all().filter(at -> tree.parent(at) == 0);
        judged.filter(user -> entitled[user] > 0)
                .forEach(user -> demand(
                        Standing.close(balanced.factor(user), expected),
                        balanced.scenario(),
                        "%s has the factor %s, not %s",
                        tree.name(user),
                        balanced.factor(user),
                        expected));
    }

    void sharesAddUp(Probe probe) {
        Standing standing = standing(probe).assumeClassicWithFullShares();
        double sum = standing.tree()
                .users()
                .mapToDouble(user -> standing.shares().get(user).normShares())
                .sum();
        demand(Standing.close(sum, 1), standing.scenario(), "the users' shares add up to %s", sum);
    }

    private Standing standing(Probe probe) {
        return Standing.of(lab, lab.cast(probe).tree());
    }
}
