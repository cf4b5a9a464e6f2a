package dev.slurmlab.formats.replay;

import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.User;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the associations under which a history's jobs were submitted. */
final class AccountIndex {
    private final Map<List<String>, Association> byKey = new HashMap<>();
    private final Map<String, String> defaultAccounts = new HashMap<>();

    AccountIndex(List<Association> associations, List<User> users) {
        users.stream()
                .filter(user -> !user.defaultAccount().isEmpty())
                .forEach(user -> defaultAccounts.put(Spelling.fold(user.name()), user.defaultAccount()));
        associations.forEach(this::add);
    }

    static List<String> keyOf(Association association) {
        return key(association.account(), association.user(), association.partition());
    }

    private static List<String> key(String account, String user, String partition) {
        return List.of(Spelling.fold(account), Spelling.fold(user), Spelling.fold(partition));
    }

    void add(Association association) {
        byKey.put(keyOf(association), association);
        defaultAccounts.putIfAbsent(Spelling.fold(association.user()), association.account());
    }

    /** The account that was named, else the user's default one, else root. */
    String accountOf(Use use) {
        return use.account().isEmpty()
                ? defaultAccounts.getOrDefault(Spelling.fold(use.user()), Association.ROOT)
                : Spelling.fold(use.account());
    }

    Optional<Association> account(String name) {
        return Optional.ofNullable(byKey.get(key(name, "", "")));
    }

    Optional<Association> user(Use use) {
        return Stream.of(use.partition().split(",", 2)[0], "")
                .map(partition -> byKey.get(key(accountOf(use), use.user(), partition)))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** The user's association, if there is one, and the accounts above it, upwards. */
    List<Association> lineage(Use use) {
        List<Association> lineage = new ArrayList<>();
        Optional<Association> next = user(use).or(() -> account(accountOf(use)));
        while (next.isPresent()) {
            lineage.add(next.get());
            next = account(next.get().parent());
        }
        return lineage;
    }
}
