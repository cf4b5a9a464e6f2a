package dev.slurmlab.testkit;

import dev.slurmlab.api.plugin.Share;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a plugin shows of a tree's fair-share at time 0, and the scenario that shows it. */
record Standing(AccountTree tree, List<Share> shares, Scenario scenario) {
    private static final double TOLERANCE = 1e-9;

    static Standing of(Lab lab, AccountTree tree) {
        List<Share> shares = lab.shares(tree);
        Lab.assume(!shares.isEmpty(), "the priority plugin shows no shares");
        return new Standing(tree, shares, lab.idle(tree));
    }

    static boolean close(double first, double second) {
        return first == second || Math.abs(first - second) < TOLERANCE * Math.max(1, Math.abs(first));
    }

    static boolean atMost(double first, double second) {
        return first <= second || close(first, second);
    }

    double factor(int position) {
        return shares.get(position).fairShare();
    }

    double usage(int position) {
        return shares.get(position).rawUsage();
    }

    /** Usage per share: the lower, the earlier Fair Tree takes it among its siblings. */
    double served(int position) {
        if (tree.usesParent(position)) {
            return 0;
        }
        long own = tree.get(position).shares();
        return own == 0 ? Double.POSITIVE_INFINITY : usage(position) / (double) own;
    }

    boolean isFairTree() {
        return shares.stream().anyMatch(share -> !Double.isNaN(share.levelFs()));
    }

    Standing assumeFairTree() {
        Lab.assume(isFairTree(), "the method is not Fair Tree");
        return this;
    }

    /** Only the classic formulas give the root a factor. */
    Standing assumeClassicWithFullShares() {
        Lab.assume(!isFairTree() && !Double.isNaN(factor(0)), "the method is neither classic nor depth-oblivious");
        Lab.assume(tree.all().noneMatch(tree::usesParent), "the tree has Fairshare=parent");
        Map<Integer, List<Integer>> groups = tree.groups();
        boolean full = tree.all()
                .filter(account -> !tree.get(account).isUser())
                .allMatch(account -> groups.getOrDefault(account, List.of()).stream()
                        .anyMatch(member -> tree.get(member).shares() > 0));
        Lab.assume(full, "an account has no member with shares");
        return this;
    }

    /** Ties matter only under Fair Tree. */
    Standing assumeNoTies() {
        for (List<Integer> group : isFairTree() ? tree.groups().values() : List.<List<Integer>>of()) {
            double[] served = group.stream().mapToDouble(this::served).sorted().toArray();
            Lab.assume(
                    IntStream.range(1, served.length).noneMatch(i -> close(served[i - 1], served[i])), "siblings tie");
        }
        return this;
    }

    /** Demands that some users have the same factors after a change. */
    void demandUnchanged(IntStream users, List<Share> after, String change) {
        users.forEach(user -> Lab.demand(
                close(factor(user), after.get(user).fairShare()),
                scenario,
                "%s changes the factor of %s from %s to %s",
                change,
                tree.name(user),
                factor(user),
                after.get(user).fairShare()));
    }
}
