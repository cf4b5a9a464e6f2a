package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.User;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Applies the keys of sacctmgr to an association and its user. */
final class AssociationFields {
    enum Key {
        SHARES,
        PARENT,
        PRIORITY,
        QOS,
        DEFAULT_QOS,
        DEFAULT_ACCOUNT,
        ADMIN_LEVEL,
        USAGE,
        NO_EFFECT
    }

    private static final Keywords<Key> KEYS = new Keywords<Key>()
            .add(Key.SHARES, "Fairshare SHares RAWSHARES")
            .add(Key.PARENT, "PArent PARENTNAME PARNAME")
            .add(Key.PRIORITY, "PRiority")
            .add(Key.QOS, "Qoslevel")
            .add(Key.DEFAULT_QOS, "DEFAULTQos DEFQOS")
            .add(Key.DEFAULT_ACCOUNT, "DEFAULTAccount DEFACCT")
            .add(Key.ADMIN_LEVEL, "ADminlevel")
            .add(Key.USAGE, "RAWUSAGe")
            .add(
                    Key.NO_EFFECT,
                    "DEScription Organization COMment COORDinators WCKeys DEFAULTWckey DEFWCKEY FLags CLASSification FEDeration FEATures");

    private AssociationFields() {}

    static boolean knows(String key) {
        return KEYS.find(key).isPresent() || LimitFields.KEYS.find(key).isPresent();
    }

    static boolean is(Field field, Key key) {
        return KEYS.find(field.key()).equals(Optional.of(key));
    }

    /** Stores the association with the fields applied. */
    static void put(AccountBook book, Association start, List<Field> fields) {
        Association association = start;
        for (Field field : fields) {
            Optional<LimitFields.Target> limit = LimitFields.KEYS.find(field.key());
            association =
                    limit.isPresent() ? withLimit(association, limit.get(), field) : with(book, association, field);
        }
        book.put(association);
    }

    private static Association withLimit(Association association, LimitFields.Target target, Field field) {
        if (!LimitFields.suitsAssociation(target.limit())) {
            throw field.invalid("is a limit of a QOS, not of an association", "set it on a QOS");
        }
        return association.toBuilder()
                .limits(LimitFields.apply(association.limits(), target, field))
                .build();
    }

    private static Association with(AccountBook book, Association old, Field field) {
        Key key = KEYS.find(field.key())
                .orElseThrow(
                        () -> Keywords.unknown(field.key(), "a setting of an account or user", KEYS, LimitFields.KEYS));
        Association.Builder association = old.toBuilder();
        switch (key) {
            case SHARES -> association.shares(shares(field));
            case PARENT -> association.parent(parent(old, field));
            case PRIORITY ->
                association.priority(field.count() < 0 ? OptionalLong.empty() : OptionalLong.of(field.count()));
            case QOS -> association.qos(qosList(old.qos(), field, old.parent().isEmpty()));
            case DEFAULT_QOS -> association.defaultQos(field.clears() ? "" : AccountBook.foldedName(field.value()));
            case USAGE -> association.initialUsage(field.factor());
            case DEFAULT_ACCOUNT, ADMIN_LEVEL -> putOnUser(book, old.user(), field);
            case NO_EFFECT -> {}
        }
        return association.build();
    }

    static void putOnUser(AccountBook book, String name, Field field) {
        if (name.isEmpty()) {
            throw field.invalid("belongs to a user, not to an account", "set it on a user");
        }
        User.Builder user = book.user(name).toBuilder();
        if (is(field, Key.ADMIN_LEVEL)) {
            user.operator(Spelling.fold(field.value()).matches("(?:o|a|su).*"));
        } else {
            user.defaultAccount(field.clears() ? "" : AccountBook.foldedName(field.value()));
        }
        book.put(user.build());
    }

    private static long shares(Field field) {
        // Dumps and JSON have the number that stands for it.
        if (field.value().equalsIgnoreCase("parent") || field.count() == Integer.MAX_VALUE) {
            return Association.PARENT_SHARES;
        }
        return field.count() < 0 ? 1 : field.count();
    }

    private static String parent(Association association, Field field) {
        if (association.isUser() || association.parent().isEmpty()) {
            throw field.invalid("applies only to an account below the root", "leave it out");
        }
        return AccountBook.foldedName(field.value());
    }

    /** A plain list is edited in place; on one that is inherited, the additions and removals are kept as such. */
    private static List<String> qosList(List<String> old, Field field, boolean isRoot) {
        boolean replaces = field.sign().isEmpty() && field.items().stream().noneMatch(AssociationFields::isSigned);
        Map<String, String> byName = new LinkedHashMap<>();
        if (!replaces) {
            old.forEach(item -> byName.put(AccountBook.unsigned(item), item));
        }
        // The root inherits nothing to add to or take from.
        boolean plain = replaces || isRoot || old.stream().anyMatch(item -> !isSigned(item));
        for (String item : field.items()) {
            String name = AccountBook.foldedName(AccountBook.unsigned(item));
            String sign = isSigned(item) ? item.substring(0, 1) : field.sign();
            if (plain && sign.equals("-")) {
                byName.remove(name);
            } else {
                byName.put(name, plain ? name : (sign.isEmpty() ? "+" : sign) + name);
            }
        }
        return List.copyOf(byName.values());
    }

    private static boolean isSigned(String item) {
        return !AccountBook.unsigned(item).equals(item);
    }

    /** The fields that {@link #put} reads back, apart from the parent and what belongs to the user. */
    static List<Field> toFields(Association association) {
        List<Field> fields = new ArrayList<>();
        if (association.shares() != 1) {
            fields.add(Field.of(
                    "Fairshare",
                    association.shares() == Association.PARENT_SHARES
                            ? "parent"
                            : Long.toString(association.shares())));
        }
        association.priority().ifPresent(priority -> fields.add(Field.of("Priority", Long.toString(priority))));
        if (!association.qos().isEmpty() || association.parent().isEmpty()) {
            fields.add(Field.of("QOS", String.join(",", association.qos())));
        }
        if (!association.defaultQos().isEmpty()) {
            fields.add(Field.of("DefaultQOS", association.defaultQos()));
        }
        fields.addAll(LimitFields.toFields(association.limits(), true));
        if (association.initialUsage() != 0) {
            fields.add(Field.of("RawUsage", Double.toString(association.initialUsage())));
        }
        return fields;
    }
}
