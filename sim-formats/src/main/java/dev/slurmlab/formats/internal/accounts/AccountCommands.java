package dev.slurmlab.formats.internal.accounts;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.User;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sacctmgr commands that turn one accounting database into another, each as its words. */
public final class AccountCommands {
    /** What unsets a field, where -1 does not. */
    private static final Map<String, String> UNSET =
            Map.of("Fairshare", "1", "UsageFactor", "1", "PreemptMode", "cluster", "GraceTime", "0", "QOS", "\"\"");

    private final Accounts before;
    private final Accounts after;
    private final List<String> cluster;
    private final List<List<String>> commands = new ArrayList<>();

    private AccountCommands(Accounts before, Accounts after, String cluster) {
        this.before = before;
        this.after = after;
        this.cluster = cluster.isEmpty() ? List.of() : List.of("Cluster=" + cluster);
    }

    public static List<List<String>> between(Accounts before, Accounts after, String cluster) {
        AccountCommands all = new AccountCommands(before, after, cluster);
        all.addAndChangeQos();
        all.associations();
        before.qos().stream()
                .map(Qos::name)
                .filter(name -> after.qos(name).isEmpty() && !name.equals(Qos.NORMAL))
                .forEach(name -> all.commands.add(List.of("remove", "qos", "where", "Name=" + name)));
        return all.commands;
    }

    /** Every database has the QOS normal, whether or not the files show it. A QOS can preempt only those that exist. */
    private void addAndChangeQos() {
        Map<String, Qos> present = new HashMap<>();
        Stream.concat(Stream.of(Qos.builder(Qos.NORMAL).build()), before.qos().stream())
                .forEach(qos -> present.put(qos.name(), qos));
        for (Qos qos : after.qos()) {
            if (!present.containsKey(qos.name())) {
                Qos alone = qos.toBuilder().preempt(List.of()).build();
                present.put(qos.name(), alone);
                add(List.of("add", "qos", "Name=" + qos.name()), changes(List.of(), QosFields.toFields(alone)));
            }
        }
        List<Qos> wanted = new ArrayList<>(after.qos());
        if (after.qos().isEmpty()) {
            wanted.add(Qos.builder(Qos.NORMAL).build());
        }
        for (Qos qos : wanted) {
            List<String> changes =
                    changes(QosFields.toFields(requireNonNull(present.get(qos.name()))), QosFields.toFields(qos));
            modify(
                    List.of("qos", "where", "Name=" + qos.name()),
                    Lists.transform(changes, word -> word.equals("Priority=-1") ? "Priority=0" : word));
        }
    }

    private void associations() {
        Map<List<String>, Association> old = byKey(before);
        Map<List<String>, Association> next = byKey(after);
        next.forEach((key, association) -> {
            Association was = old.get(key);
            if (was == null) {
                add(join(List.of("add"), identity(association, false)), changes(List.of(), fields(association)));
            } else if (!was.equals(association)) {
                modify(identity(association, true), changes(fields(was), fields(association)));
            }
        });
        Map<String, User> users =
                before.users().stream().collect(Collectors.toMap(User::name, user -> user, (first, second) -> first));
        for (User user : after.users()) {
            User was = users.getOrDefault(user.name(), User.builder(user.name()).build());
            List<String> changes = new ArrayList<>();
            if (!user.defaultAccount().isEmpty()
                    && !user.defaultAccount().equals(was.defaultAccount())
                    && !user.name().equals(Association.ROOT)) {
                changes.add("DefaultAccount=" + user.defaultAccount());
            }
            if (user.operator() != was.operator() && !user.name().equals(Association.ROOT)) {
                changes.add("AdminLevel=" + (user.operator() ? "Operator" : "None"));
            }
            modify(List.of("user", "where", "Name=" + user.name()), changes);
        }
        Lists.reverse(List.copyOf(
                        Maps.filterKeys(old, key -> !next.containsKey(key)).values()))
                .forEach(gone -> commands.add(join(List.of("remove"), identity(gone, true))));
    }

    /** Every database has the account and the user root. */
    private static Map<List<String>, Association> byKey(Accounts accounts) {
        Map<List<String>, Association> all = new LinkedHashMap<>();
        Stream.concat(
                        Stream.of(
                                Association.ofAccount(Association.ROOT, "")
                                        .qos(List.of(Qos.NORMAL))
                                        .build(),
                                Association.ofUser(Association.ROOT, Association.ROOT)
                                        .build()),
                        accounts.associations().stream())
                .forEach(one -> all.put(List.of(one.account(), one.user(), one.partition()), one));
        return all;
    }

    private List<String> identity(Association one, boolean exists) {
        List<String> words = new ArrayList<>(List.of(one.isUser() ? "user" : "account"));
        if (exists) {
            words.add("where");
        }
        words.addAll(
                one.isUser()
                        ? List.of("Name=" + one.user(), "Account=" + one.account())
                        : List.of("Name=" + one.account()));
        // A command that names no partition takes in the user's associations with partitions too.
        if (!one.partition().isEmpty()) {
            words.add("Partition=" + one.partition());
        } else if (exists
                && one.isUser()
                && Stream.of(before, after)
                        .flatMap(accounts -> accounts.associations().stream())
                        .anyMatch(other -> other.user().equals(one.user())
                                && other.account().equals(one.account())
                                && !other.partition().isEmpty())) {
            words.add("Partition=\"\"");
        }
        return join(words, cluster);
    }

    private static List<Field> fields(Association association) {
        List<Field> fields = new ArrayList<>(AssociationFields.toFields(
                association.toBuilder().initialUsage(0).build()));
        if (!association.isUser() && !association.parent().isEmpty()) {
            fields.add(0, Field.of("Parent", association.parent()));
        }
        return fields;
    }

    private static List<String> changes(List<Field> before, List<Field> after) {
        Map<String, String> old = before.stream()
                .collect(Collectors.toMap(Field::key, Field::value, (first, second) -> second, LinkedHashMap::new));
        Map<String, String> next = after.stream()
                .collect(Collectors.toMap(Field::key, Field::value, (first, second) -> second, LinkedHashMap::new));
        return Sets.union(next.keySet(), old.keySet()).stream()
                .filter(key -> !Objects.equals(old.get(key), next.get(key)))
                .map(key -> change(key, old.getOrDefault(key, ""), next.getOrDefault(key, "")))
                .toList();
    }

    private static String change(String key, String old, String value) {
        if (key.contains("TRES")) {
            // sacctmgr changes only the TRES that are named.
            Tres was = Tres.parse(old);
            Tres wanted = Tres.parse(value);
            return key + "="
                    + Stream.concat(
                                    Stream.of(value).filter(text -> !text.isEmpty()),
                                    was.names().stream()
                                            .filter(name -> !wanted.has(name))
                                            .map(name -> name + "=-1"))
                            .collect(Collectors.joining(","));
        }
        if (value.isEmpty() && key.matches("Flags|Preempt")) {
            return key + "-=" + old;
        }
        return key + "=" + (value.isEmpty() ? UNSET.getOrDefault(key, "-1") : value);
    }

    private void add(List<String> head, List<String> fields) {
        commands.add(join(head, fields));
    }

    private void modify(List<String> target, List<String> changes) {
        if (!changes.isEmpty()) {
            commands.add(join(join(List.of("modify"), target), join(List.of("set"), changes)));
        }
    }

    private static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
