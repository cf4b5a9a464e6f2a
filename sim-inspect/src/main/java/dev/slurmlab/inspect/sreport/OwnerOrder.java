package dev.slurmlab.inspect.sreport;

import dev.slurmlab.api.site.Association;
import dev.slurmlab.inspect.sreport.HourlyUsage.Owner;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Orders the owners of usage as sreport does: each account, then its users, then its accounts, all by name. */
final class OwnerOrder {
    /**
     * An account or a user in it.
     *
     * @param path the accounts from the root down to its own
     * @param members the owners whose usage it sums
     */
    record Entry(Owner owner, List<String> path, List<Owner> members) {
        int depth() {
            return owner.user().isEmpty() ? path.size() - 1 : path.size();
        }
    }

    private final Map<String, Set<String>> children = new HashMap<>();
    private final Map<String, List<Owner>> owners = new HashMap<>();

    /** An account that is not among the associations, as in a history imported alone, hangs from the root. */
    OwnerOrder(List<Association> associations, Collection<Owner> used) {
        Map<String, String> parents = new HashMap<>();
        associations.stream()
                .filter(each -> !each.isUser())
                .forEach(each -> parents.put(each.account(), each.parent()));
        for (Owner owner : used) {
            owners.computeIfAbsent(owner.account(), account -> new ArrayList<>())
                    .add(owner);
            String account = owner.account();
            while (!account.equals(Association.ROOT)) {
                String parent = parents.getOrDefault(account, Association.ROOT);
                if (!children.computeIfAbsent(parent, name -> new TreeSet<>()).add(account)) {
                    break;
                }
                account = parent;
            }
        }
    }

    List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        if (!owners.isEmpty()) {
            visit(Association.ROOT, List.of(), entries);
        }
        return entries;
    }

    private List<Owner> visit(String account, List<String> above, List<Entry> entries) {
        List<String> path = Stream.concat(above.stream(), Stream.of(account)).toList();
        List<Owner> members = new ArrayList<>(owners.getOrDefault(account, List.of()));
        entries.add(new Entry(new Owner(account, ""), path, members));
        members.stream()
                .filter(owner -> !owner.user().isEmpty())
                .sorted(Comparator.comparing(Owner::user))
                .forEach(owner -> entries.add(new Entry(owner, path, List.of(owner))));
        for (String child : children.getOrDefault(account, Set.of())) {
            members.addAll(visit(child, path, entries));
        }
        return members;
    }
}
