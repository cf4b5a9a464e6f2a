package dev.slurmlab.analysis.generate;

import dev.slurmlab.analysis.internal.syntax.Fractions;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.User;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.random.RandomGenerator;

/** Who submits: the site's own users, or as many made-up ones as the description asks for. */
final class Population {
    /**
     * A user in one account.
     *
     * @param diligence evenly spread from 0 to 1 over the users; those below a class's NoLimitUsers set no time limit
     */
    record Member(String user, String account, double diligence) {}

    private static final double GOLDEN_RATIO = 0.6180339887498949;

    private final List<Member> members = new ArrayList<>();
    private final Weighted<Member> activity;
    private final Accounts accounts;

    Population(Site site, Settings settings) {
        boolean own = site.accounts().associations().stream().anyMatch(Population::isOrdinaryUser);
        accounts =
                own && !settings.has("Users") && !settings.has("Accounts") ? site.accounts() : invent(site, settings);
        for (Association association : accounts.associations()) {
            if (isOrdinaryUser(association)) {
                members.add(
                        new Member(association.user(), association.account(), (members.size() + 1) * GOLDEN_RATIO % 1));
            }
        }
        double skew = Fractions.between(settings, "UserSkew", 1, 0, 5);
        activity = new Weighted<>(
                members,
                IntStream.rangeClosed(1, members.size())
                        .mapToDouble(rank -> StrictMath.pow(rank, -skew))
                        .toArray());
    }

    private static boolean isOrdinaryUser(Association association) {
        return association.isUser() && !association.user().equals("root");
    }

    private static Accounts invent(Site site, Settings settings) {
        int users = (int) settings.number("Users", 20, 1, 200_000);
        int count = (int) settings.number("Accounts", (users + 4) / 5, 1, users);
        List<Association> associations = new ArrayList<>();
        List<User> people = new ArrayList<>();
        associations.add(Association.ofAccount(Association.ROOT, "").build());
        for (int i = 1; i <= count; i++) {
            associations.add(
                    Association.ofAccount("account" + i, Association.ROOT).build());
        }
        for (int i = 0; i < users; i++) {
            String account = "account" + ((long) i * count / users + 1);
            associations.add(Association.ofUser("user" + (i + 1), account).build());
            people.add(User.builder("user" + (i + 1)).defaultAccount(account).build());
        }
        return new Accounts(associations, site.accounts().qos(), people);
    }

    Accounts accounts() {
        return accounts;
    }

    Member draw(RandomGenerator random) {
        return activity.draw(random);
    }

    Member named(String user) {
        return members.stream()
                .filter(member -> member.user().equals(user))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "there is no user " + user, "name a user of the site's accounts, or user1 and up with Users="));
    }
}
