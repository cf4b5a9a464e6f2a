package dev.slurmlab.api.site;

import dev.slurmlab.api.InputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The accounting database of one cluster.
 *
 * @param associations the root first, and each other after its parent; if no user has one, a run makes them from the
 *     workload
 */
public record Accounts(List<Association> associations, List<Qos> qos, List<User> users) {
    public static final Accounts NONE = new Accounts(List.of(), List.of(), List.of());

    public Accounts {
        associations = List.copyOf(associations);
        qos = List.copyOf(qos);
        users = List.copyOf(users);
    }

    public Optional<Qos> qos(String name) {
        return qos.stream()
                .filter(candidate -> candidate.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** For each association, the position of its parent in {@link #associations}; -1 for the root. */
    public int[] parents() {
        Map<String, Integer> accountAt = new HashMap<>();
        int[] parents = new int[associations.size()];
        for (int i = 0; i < parents.length; i++) {
            Association association = associations.get(i);
            parents[i] = accountAt.getOrDefault(association.parent(), -1);
            if (parents[i] < 0 && i > 0) {
                throw new InputException(
                        "account '" + association.parent() + "' is used before it is defined",
                        "list the root first, and each account before its children");
            }
            if (!association.isUser()) {
                accountAt.put(association.account(), i);
            }
        }
        return parents;
    }
}
