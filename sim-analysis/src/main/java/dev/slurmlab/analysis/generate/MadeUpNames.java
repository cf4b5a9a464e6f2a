package dev.slurmlab.analysis.generate;

import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.User;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.formats.text.Spelling;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives users and accounts names such as user1, so that an imitation of a history can be handed on. */
final class MadeUpNames {
    private final Numbering users = new Numbering("user");

    private final Numbering accounts = new Numbering("account");

    /** Names that already have that form keep it, so that they mean the same beside the site's own accounts. */
    MadeUpNames(Accounts known) {
        for (Association association : known.associations()) {
            users.reserve(association.user());
            accounts.reserve(association.account());
        }
    }

    JobRequest in(JobRequest request) {
        return request.toBuilder()
                .user(users.of(request.user()))
                .account(accounts.of(Spelling.fold(request.account())))
                .build();
    }

    Accounts in(Accounts real) {
        List<Association> associations = real.associations().stream()
                .map(each -> each.toBuilder()
                        .account(accounts.of(each.account()))
                        .parent(accounts.of(each.parent()))
                        .user(users.of(each.user()))
                        .build())
                .toList();
        List<User> people = real.users().stream()
                .map(each -> each.toBuilder()
                        .name(users.of(each.name()))
                        .defaultAccount(accounts.of(each.defaultAccount()))
                        .build())
                .toList();
        return new Accounts(associations, real.qos(), people);
    }

    private static final class Numbering {
        private final String prefix;
        private final Map<String, String> given = new HashMap<>(Map.of("", "", Association.ROOT, Association.ROOT));
        private final Set<String> reserved = new HashSet<>();
        private int last;

        Numbering(String prefix) {
            this.prefix = prefix;
        }

        void reserve(String name) {
            if (name.startsWith(prefix) && name.substring(prefix.length()).matches("\\d+")) {
                reserved.add(name);
                given.put(name, name);
            }
        }

        String of(String name) {
            return given.computeIfAbsent(name, real -> {
                do {
                    last++;
                } while (reserved.contains(prefix + last));
                return prefix + last;
            });
        }
    }
}
