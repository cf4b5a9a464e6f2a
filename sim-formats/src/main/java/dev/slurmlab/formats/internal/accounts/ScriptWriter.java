package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.User;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes accounts as the sacctmgr commands that make them. */
public final class ScriptWriter {
    private ScriptWriter() {}

    public static List<String> lines(Accounts accounts, String cluster) {
        List<String> lines = new ArrayList<>();
        if (accounts.qos().isEmpty() && accounts.associations().isEmpty()) {
            return lines;
        }
        boolean normalFirst =
                !accounts.qos().isEmpty() && accounts.qos().get(0).name().equals(Qos.NORMAL);
        if (!normalFirst) {
            lines.add("remove qos normal");
        }
        for (Qos qos : accounts.qos()) {
            boolean exists = normalFirst && qos.name().equals(Qos.NORMAL);
            List<Field> fields = QosFields.toFields(qos);
            lines.add(line(
                    exists ? "modify qos normal set" : "add qos " + name(qos.name()),
                    exists && fields.isEmpty() ? List.of(Field.of("Priority", "0")) : fields));
        }
        Map<String, User> users = new HashMap<>();
        accounts.users().forEach(user -> users.put(user.name(), user));
        accounts.associations()
                .forEach(association -> lines.add(line(association, users.remove(association.user()), cluster)));
        List<String> members = accounts.associations().stream()
                .filter(Association::isUser)
                .map(Association::user)
                .toList();
        if (!members.isEmpty() && !members.contains(AccountBook.ROOT)) {
            lines.add("remove user root");
        }
        return lines;
    }

    /** {@code user} is given with a user's first association only. */
    private static String line(Association association, @Nullable User user, String cluster) {
        List<Field> fields = new ArrayList<>();
        String command;
        if (association.isUser()) {
            command = "add user " + name(association.user());
            fields.add(Field.of("Account", association.account()));
            if (!association.partition().isEmpty()) {
                fields.add(Field.of("Partition", association.partition()));
            }
        } else if (association.parent().isEmpty()) {
            command = "add cluster " + name(cluster);
        } else {
            command = "add account " + name(association.account());
            fields.add(Field.of("Parent", association.parent()));
        }
        if (user != null && !user.defaultAccount().isEmpty()) {
            fields.add(Field.of("DefaultAccount", user.defaultAccount()));
        }
        if (user != null && user.operator()) {
            fields.add(Field.of("AdminLevel", "Operator"));
        }
        fields.addAll(AssociationFields.toFields(association));
        return line(command, fields);
    }

    private static String name(String name) {
        return "Name=" + ScriptWords.quoted(name);
    }

    private static String line(String command, List<Field> fields) {
        return command
                + fields.stream()
                        .map(field -> " " + field.key() + "=" + ScriptWords.quoted(field.value()))
                        .collect(Collectors.joining());
    }
}
