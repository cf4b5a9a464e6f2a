package dev.slurmlab.priority.internal;

import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import java.util.Arrays;

/**
 * The associations as fair-share sees them, by position in {@link Accounts#associations}. An account with
 * {@code Fairshare=parent} is transparent here: its children compete under the nearest ancestor with real shares.
 */
final class ShareTree {
    static final int ROOT = 0;

    private final int[] parents;
    private final int[] groups;
    private final int[][] members;
    private final boolean[] users;
    private final boolean[] usesParent;
    private final long[] shares;
    private final long[] memberShares;
    private int userCount;

    ShareTree(Accounts accounts) {
        int size = accounts.associations().size();
        parents = accounts.parents();
        groups = new int[size];
        members = new int[size][];
        users = new boolean[size];
        usesParent = new boolean[size];
        shares = new long[size];
        memberShares = new long[size];
        int[] memberCounts = new int[size];
        for (int i = ROOT + 1; i < size; i++) {
            Association association = accounts.associations().get(i);
            users[i] = association.isUser();
            userCount += users[i] ? 1 : 0;
            usesParent[i] = association.shares() == Association.PARENT_SHARES;
            shares[i] = usesParent[i] ? 0 : association.shares();
            groups[i] = usesParent[parents[i]] ? groups[parents[i]] : parents[i];
            memberShares[groups[i]] += shares[i];
            memberCounts[groups[i]] += competes(i) ? 1 : 0;
        }
        Arrays.setAll(members, i -> new int[memberCounts[i]]);
        for (int i = size - 1; i > ROOT; i--) {
            if (competes(i)) {
                members[groups[i]][--memberCounts[groups[i]]] = i;
            }
        }
    }

    int size() {
        return parents.length;
    }

    int userCount() {
        return userCount;
    }

    /** The real parent, to which usage is charged; -1 for the root. */
    int parent(int association) {
        return parents[association];
    }

    /** The account under which it competes. */
    int group(int association) {
        return groups[association];
    }

    /** Those that compete under an account, ascending. Do not change the array. */
    int[] members(int account) {
        return members[account];
    }

    boolean isUser(int association) {
        return users[association];
    }

    boolean usesParent(int association) {
        return usesParent[association];
    }

    /** False for the root and for transparent accounts. */
    boolean competes(int association) {
        return association != ROOT && (users[association] || !usesParent[association]);
    }

    long shares(int association) {
        return shares[association];
    }

    /** Whether any member of an account has shares. */
    boolean hasShares(int account) {
        return memberShares[account] > 0;
    }

    /** Its fraction of the shares in its group. */
    double fraction(int association) {
        return Ratio.of((double) shares[association], (double) memberShares[groups[association]]);
    }
}
