package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the fair-share tree entitles each association to. Shares are divided among those who submitted jobs. */
final class Entitlements {
    private Entitlements() {}

    static String member(String account, String user) {
        return account + " " + user;
    }

    /** The tree that a simulation makes when it is given none: one share each. */
    static Accounts equalShares(Set<String> members) {
        Set<Association> tree = new LinkedHashSet<>(
                List.of(Association.ofAccount(Association.ROOT, "").build()));
        for (String member : members) {
            String account = member.substring(0, member.indexOf(' '));
            if (!account.equals(Association.ROOT) && !account.isEmpty()) {
                tree.add(Association.ofAccount(account, Association.ROOT).build());
            }
            tree.add(Association.ofUser(member.substring(account.length() + 1), account)
                    .parent(account.isEmpty() ? Association.ROOT : account)
                    .build());
        }
        return new Accounts(List.copyOf(tree), List.of(), List.of());
    }

    static Map<String, Double> of(Accounts accounts, Set<String> members) {
        List<Association> tree = accounts.associations();
        int[] parents = effectiveParents(accounts);
        double[] claims = new double[tree.size()];
        double[] childClaims = new double[tree.size()];
        for (int i = tree.size() - 1; i > 0; i--) {
            Association one = tree.get(i);
            if (one.isUser() ? members.contains(member(one.account(), one.user())) : childClaims[i] > 0) {
                claims[i] = one.shares() == Association.PARENT_SHARES ? 1 : (double) one.shares();
                childClaims[parents[i]] += claims[i];
            }
        }
        Map<String, Double> entitled = new LinkedHashMap<>();
        double[] shares = new double[tree.size()];
        for (int i = 0; i < shares.length; i++) {
            Association one = tree.get(i);
            shares[i] = i == 0 ? 1 : claims[i] == 0 ? 0 : shares[parents[i]] * claims[i] / childClaims[parents[i]];
            if (one.isUser() && claims[i] > 0) {
                entitled.merge(member(one.account(), one.user()), shares[i], Double::sum);
            }
        }
        return entitled;
    }

    // The children of an account with Fairshare=parent compete one level up.
    private static int[] effectiveParents(Accounts accounts) {
        int[] parents = accounts.parents();
        for (int i = 1; i < parents.length; i++) {
            if (parents[i] > 0 && accounts.associations().get(parents[i]).shares() == Association.PARENT_SHARES) {
                parents[i] = parents[parents[i]];
            }
        }
        return parents;
    }
}
