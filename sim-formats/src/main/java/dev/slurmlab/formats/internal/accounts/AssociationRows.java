package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Limits;
import dev.slurmlab.formats.internal.rows.Tally;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** Enters associations from a listing, which shows inherited values as if each had set them, in any order. */
final class AssociationRows {
    private final AccountBook book;
    private final Tally tally;
    private final Map<String, Parent> parents = new LinkedHashMap<>();
    private final List<AccountBook.Key> listed = new ArrayList<>();
    private final Map<String, Location> unlisted = new LinkedHashMap<>();

    private record Parent(String name, Location location) {}

    AssociationRows(AccountBook book, Tally tally) {
        this.book = book;
        this.tally = tally;
    }

    /** {@code parent} is empty if it is not known, and ignored for a user. */
    Association add(AccountBook.Key written, String parent, List<Field> fields, Location where) {
        String account = AccountBook.foldedName(written.account());
        Association association = mention(account, where);
        if (written.user().isEmpty()) {
            unlisted.remove(account);
            if (!parent.isEmpty() && !account.equals(AccountBook.ROOT)) {
                parents.put(account, new Parent(AccountBook.foldedName(parent), where));
            }
        } else {
            String partition = written.partition().isEmpty() ? "" : AccountBook.name(written.partition());
            association = book.orFresh(Association.ofUser(AccountBook.name(written.user()), account)
                    .partition(partition)
                    .build());
        }
        AssociationFields.put(book, association, fields);
        listed.add(AccountBook.Key.of(association));
        AccountBook.requireRoom(listed.size(), 1_000_000, "rows");
        return association;
    }

    void finish() {
        parents.forEach((account, parent) -> {
            try {
                mention(parent.name(), parent.location());
                book.put(book.requireAccount(account).toBuilder()
                        .parent(parent.name())
                        .build());
            } catch (InputException e) {
                throw e.at(parent.location());
            }
        });
        unlisted.values()
                .forEach(where ->
                        tally.guess(where, "an account has no row of its own", "it is put under root with one share"));
        // All are compared before any is changed, while parents still show everything that they inherit.
        listed.stream()
                .map(key -> withoutInherited(book.find(key).orElseThrow()))
                .toList()
                .forEach(book::put);
    }

    /** An account that is new stands under root until its own row comes. */
    private Association mention(String account, Location where) {
        if (book.account(account).isEmpty()) {
            book.put(Association.ofAccount(account, AccountBook.ROOT).build());
            unlisted.put(account, where);
        }
        return book.requireAccount(account);
    }

    /** Clears what equals the parent's, so that a later change to the parent reaches it. */
    private Association withoutInherited(Association association) {
        if (association.parent().isEmpty()) {
            return association;
        }
        Association parent = book.requireAccount(association.parent());
        Map<Limit, Long> counts = new TreeMap<>(association.limits().counts());
        counts.entrySet()
                .removeIf(own -> !own.getKey().isGroup()
                        && own.getValue().equals(parent.limits().counts().get(own.getKey())));
        Map<Limit, Tres> amounts = new TreeMap<>(association.limits().amounts());
        amounts.entrySet()
                .removeIf(own -> !own.getKey().isGroup()
                        && own.getValue().equals(parent.limits().tres(own.getKey())));
        return association.toBuilder()
                .limits(new Limits(counts, amounts))
                .qos(association.qos().equals(parent.qos()) ? List.of() : association.qos())
                .defaultQos(association.defaultQos().equals(parent.defaultQos()) ? "" : association.defaultQos())
                .priority(
                        association.priority().equals(parent.priority())
                                ? OptionalLong.empty()
                                : association.priority())
                .build();
    }
}
