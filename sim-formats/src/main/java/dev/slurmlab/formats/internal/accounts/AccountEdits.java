package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Changes, adds or removes a QOS, an account or a user for {@code --set}. */
public final class AccountEdits {
    private AccountEdits() {}

    /**
     * Applies changes to one entity.
     *
     * @param entity QOS, Account or User
     * @param defines whether the entity may be created
     */
    public static void apply(AccountBook book, String entity, Setting name, List<Setting> changes, boolean defines) {
        boolean remove = Settings.of(changes).bool("Remove", false);
        try {
            List<Field> fields = changes.stream()
                    .filter(change -> !change.key().equalsIgnoreCase("Remove"))
                    .map(change -> Field.of(change.key(), change.value()))
                    .toList();
            // Without an account file, accounts and QOS come from the workload, so any name may be meant.
            boolean mayCreate = defines || !book.hasUserAssociations();
            switch (entity) {
                case "QOS" -> editQos(book, AccountBook.foldedName(name.value()), fields, mayCreate, remove);
                case "Account" ->
                    edit(book, List.of(account(book, AccountBook.foldedName(name.value()), mayCreate)), fields, remove);
                default -> editUser(book, AccountBook.name(name.value()), fields, defines, remove);
            }
        } catch (InputException e) {
            throw e.at(name.location());
        }
    }

    private static void editQos(AccountBook book, String name, List<Field> fields, boolean mayCreate, boolean remove) {
        if (book.qos(name).isEmpty() && !mayCreate && !book.isMentioned(name)) {
            throw new InputException(
                    "there is no QOS " + name,
                    Spelling.advice(name, book.qosNames()) + "; to add one, write 'QOS=" + name + " Key=value'");
        }
        if (remove) {
            book.removeQos(name);
        } else {
            QosFields.put(book, name, fields);
        }
    }

    private static Association account(AccountBook book, String name, boolean mayCreate) {
        return mayCreate
                ? book.orFresh(Association.ofAccount(name, AccountBook.ROOT).build())
                : book.requireAccount(name);
    }

    private static void editUser(AccountBook book, String name, List<Field> fields, boolean defines, boolean remove) {
        Map<Boolean, List<Field>> byNaming = fields.stream()
                .collect(Collectors.partitioningBy(field -> field.key().equalsIgnoreCase("Account")));
        List<Association> chosen = new ArrayList<>();
        for (Field account : byNaming.getOrDefault(true, List.of())) {
            if (!defines) {
                throw account.invalid(
                        "cannot be changed",
                        "to add an association, write 'User=" + name + " Account=" + account.value() + "'");
            }
            chosen.add(book.orFresh(Association.ofUser(name, AccountBook.foldedName(account.value()))
                    .build()));
        }
        if (chosen.isEmpty()) {
            chosen.addAll(book.associationsOf(name));
        }
        if (chosen.isEmpty()) {
            throw new InputException(
                    "no account file gives the user " + name + " an association",
                    book.hasUserAssociations() ? Spelling.advice(name, book.userNames()) : "give one with --accounts");
        }
        edit(book, chosen, byNaming.getOrDefault(false, List.of()), remove);
    }

    private static void edit(AccountBook book, List<Association> chosen, List<Field> fields, boolean remove) {
        if (remove) {
            book.remove(chosen);
        } else {
            chosen.forEach(association -> AssociationFields.put(book, association, fields));
        }
    }
}
