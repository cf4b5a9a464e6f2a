package dev.slurmlab.testkit;

import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Qos;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An account tree as fair-share sees it, with the edits that the fairness properties make. Immutable. */
final class AccountTree {
    private final List<Association> associations;
    private final int[] parents;

    AccountTree(List<Association> associations) {
        this.associations = List.copyOf(associations);
        parents = accounts().parents();
    }

    Accounts accounts() {
        return new Accounts(associations, List.of(Qos.builder(Qos.NORMAL).build()), List.of());
    }

    Association get(int position) {
        return associations.get(position);
    }

    IntStream all() {
        return IntStream.range(0, associations.size());
    }

    IntStream users() {
        return all().filter(position -> get(position).isUser());
    }

    /** The position of a user's association, which must be in the tree. */
    int find(Association user) {
        return users().filter(at ->
                        get(at).user().equals(user.user()) && get(at).account().equals(user.account()))
                .findFirst()
                .orElseThrow();
    }

    String name(int position) {
        Association association = get(position);
        return association.isUser() ? association.user() + " in " + association.account() : association.account();
    }

    int parent(int position) {
        return parents[position];
    }

    boolean usesParent(int position) {
        return position > 0 && get(position).shares() == Association.PARENT_SHARES;
    }

    /** The nearest ancestor with shares of its own. */
    int group(int position) {
        return usesParent(parents[position]) ? group(parents[position]) : parents[position];
    }

    /** The sets of associations that compete with each other, by the account that they are under. */
    Map<Integer, List<Integer>> groups() {
        return all().filter(position -> position > 0 && (get(position).isUser() || !usesParent(position)))
                .boxed()
                .collect(Collectors.groupingBy(this::group, TreeMap::new, Collectors.toList()));
    }

    boolean isWithin(int position, int account) {
        return position >= 0 && (position == account || isWithin(parents[position], account));
    }

    /** Only some users, and the accounts above them. */
    AccountTree above(Collection<Integer> users) {
        return new AccountTree(all().filter(account -> users.stream().anyMatch(user -> isWithin(user, account)))
                .mapToObj(this::get)
                .toList());
    }

    AccountTree plus(Association user) {
        return new AccountTree(
                Stream.concat(associations.stream(), Stream.of(user)).toList());
    }

    /** Lets {@code edit} change each association, given its position and a builder that starts from it. */
    AccountTree edit(BiConsumer<Integer, Association.Builder> edit) {
        List<Association> edited = new ArrayList<>();
        for (Association association : associations) {
            Association.Builder builder = association.toBuilder();
            edit.accept(edited.size(), builder);
            edited.add(builder.build());
        }
        return new AccountTree(edited);
    }
}
