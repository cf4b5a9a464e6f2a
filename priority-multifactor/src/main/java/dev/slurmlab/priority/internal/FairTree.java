package dev.slurmlab.priority.internal;

import dev.slurmlab.api.plugin.Share;
import java.util.Arrays;
import java.util.List;

/** Fair Tree: users are ranked by a depth-first walk that takes the least served sibling first. */
final class FairTree implements FairShare {
    /** Beyond this many moves per member, a group is too far out of order for insertion sort. */
    private static final int MOVES_PER_MEMBER = 16;

    private final ShareTree tree;
    private final Usage usage;

    /** Usage per share. It orders siblings as the inverse of LevelFS does, but changes only with their own usage. */
    private final double[] served;

    private final int[][] ranked;
    private final IndexSet unsorted;
    private final int[] ranks;
    // By account: whether anything beneath it has changed, and how the last walk entered and left it.
    private final boolean[] stale;
    private final int[] enteredWith;
    private final int[] enteredAfter;
    private final int[] usersBeneath;
    private final int[] leftWith;

    private long rankedAt;
    private int usersLeft;
    private int lastRank;

    FairTree(ShareTree tree, Usage usage) {
        this.tree = tree;
        this.usage = usage;
        served = new double[tree.size()];
        ranked = new int[tree.size()][];
        Arrays.setAll(ranked, account -> tree.members(account).clone());
        unsorted = new IndexSet(tree.size());
        ranks = new int[tree.size()];
        stale = new boolean[tree.size()];
        Arrays.fill(stale, true);
        enteredWith = new int[tree.size()];
        enteredAfter = new int[tree.size()];
        usersBeneath = new int[tree.size()];
        leftWith = new int[tree.size()];
    }

    @Override
    public double factor(int association) {
        if (rankedAt != usage.tick()) {
            rank();
        }
        return (double) ranks[association] / tree.userCount();
    }

    @Override
    public Share share(int association) {
        double raw = usage.raw(association);
        if (association == ShareTree.ROOT) {
            return new Share(0, raw, Double.NaN, 1, Double.NaN, Double.NaN);
        }
        int group = tree.group(association);
        double amount = usage.amount(association);
        double shares = tree.fraction(tree.usesParent(association) ? group : association);
        double used = Ratio.of(amount, usage.amount(group));
        return new Share(
                shares,
                raw,
                Ratio.of(amount, usage.amount(ShareTree.ROOT)),
                used,
                tree.isUser(association) ? factor(association) : Double.NaN,
                levelFs(association, shares, used));
    }

    private double levelFs(int association, double shares, double used) {
        if (tree.usesParent(association)) {
            return tree.isUser(association) ? Double.POSITIVE_INFINITY : Double.NaN;
        }
        return shares == 0 ? 0 : shares / used;
    }

    private void rank() {
        rankedAt = usage.tick();
        IndexSet changed = usage.changed();
        if (changed.size() == 0) {
            return;
        }
        for (int i = 0; i < changed.size(); i++) {
            int association = changed.get(i);
            if (tree.competes(association)) {
                served[association] = usagePerShare(association);
                unsorted.add(tree.group(association));
            }
        }
        changed.clear();
        for (int i = 0; i < unsorted.size(); i++) {
            sort(ranked[unsorted.get(i)]);
            for (int account = unsorted.get(i); !stale[account]; account = tree.group(account)) {
                stale[account] = true;
            }
        }
        unsorted.clear();
        usersLeft = tree.userCount();
        lastRank = usersLeft;
        walk(ShareTree.ROOT, false);
    }

    private double usagePerShare(int association) {
        if (tree.usesParent(association)) {
            return 0;
        }
        long shares = tree.shares(association);
        return shares == 0 ? Double.POSITIVE_INFINITY : usage.amount(association) / (double) shares;
    }

    /** Sorts by insertion, since a tick moves few members and not far. */
    private void sort(int[] members) {
        long movesLeft = (long) MOVES_PER_MEMBER * members.length;
        for (int i = 1; i < members.length && movesLeft >= 0; i++) {
            int member = members[i];
            int at = i;
            for (; at > 0 && compare(member, members[at - 1]) < 0; at--) {
                members[at] = members[at - 1];
            }
            members[at] = member;
            movesLeft -= i - at;
        }
        if (movesLeft < 0) {
            List<Integer> sorted =
                    Arrays.stream(members).boxed().sorted(this::compare).toList();
            Arrays.setAll(members, sorted::get);
        }
    }

    private int compare(int first, int second) {
        if (served[first] != served[second]) {
            return served[first] < served[second] ? -1 : 1;
        }
        int usersFirst = Boolean.compare(tree.isUser(second), tree.isUser(first));
        return usersFirst != 0 ? usersFirst : Integer.compare(first, second);
    }

    /** Ranks the users under an account. If the account tied with its predecessor, so does its first member. */
    private void walk(int account, boolean accountTied) {
        // Even an account that is not tied may pass the last rank on, if its first member is an account without users.
        int entry = accountTied ? lastRank : -lastRank;
        if (stale[account] || enteredWith[account] != usersLeft || enteredAfter[account] != entry) {
            stale[account] = false;
            enteredWith[account] = usersLeft;
            enteredAfter[account] = entry;
            walkMembers(account, accountTied);
            usersBeneath[account] = enteredWith[account] - usersLeft;
            leftWith[account] = lastRank;
        } else {
            usersLeft -= usersBeneath[account];
            lastRank = leftWith[account];
        }
    }

    private void walkMembers(int account, boolean accountTied) {
        int[] members = ranked[account];
        for (int i = 0; i < members.length; i++) {
            int member = members[i];
            boolean tied = i == 0 ? accountTied : served[member] == served[members[i - 1]];
            if (tree.isUser(member)) {
                lastRank = tied ? lastRank : usersLeft;
                ranks[member] = lastRank;
                usersLeft--;
            } else {
                walk(member, tied);
            }
        }
    }
}
