package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.formats.internal.accounts.ScriptCommand.Condition;
import dev.slurmlab.formats.internal.accounts.ScriptCommand.Verb;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Spelling;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Runs a file of sacctmgr commands against an {@link AccountBook}. */
final class Script {
    /** Bounds the work of commands that each touch the whole database. */
    private static final long MAX_CHANGES = 600_000;

    private static final String NO_CHANGE = "as in Slurm, nothing changes";

    private final AccountBook book;
    private final String cluster;
    private final Tally tally;
    private Location where = Location.NONE;
    private long changes;

    Script(AccountBook book, String cluster, Tally tally) {
        this.book = book;
        this.cluster = cluster;
        this.tally = tally;
    }

    void run(TextFile file) {
        Set<String> clusters = new TreeSet<>();
        each(file, text -> Spelling.fold(text).contains("cl"), command -> {
            command.listed(clusterCondition(command)).forEach(name -> clusters.add(Spelling.fold(name)));
            AccountBook.requireRoom(clusters.size(), 1000, "clusters");
        });
        String chosen = AccountFiles.choose(cluster, clusters, file.location());
        each(file, text -> true, command -> {
            if (command.admits(clusterCondition(command), chosen)) {
                run(command);
            }
        });
    }

    private static Condition clusterCondition(ScriptCommand command) {
        return command.entity() == ScriptCommand.Entity.CLUSTER ? Condition.NAME : Condition.CLUSTER;
    }

    /** Lines that are not {@code wanted} are not parsed. */
    private void each(TextFile file, Predicate<String> wanted, Consumer<ScriptCommand> action) {
        StringBuilder joined = new StringBuilder();
        AccountFiles.eachLine(file, (line, location) -> {
            where = location;
            joined.append(
                    line.endsWith("\\") && !line.stripLeading().startsWith("#")
                            ? line.substring(0, line.length() - 1)
                            : line + "\n");
            AccountBook.requireRoom(joined.length(), 1 << 20, "characters in a command");
            if (joined.length() > 0 && joined.charAt(joined.length() - 1) == '\n') {
                String text = joined.toString();
                joined.setLength(0);
                Optional.of(text).filter(wanted).flatMap(ScriptCommand::parse).ifPresent(action);
            }
        });
        if (joined.length() > 0) {
            throw new InputException(where, "the last line ends in a backslash", "finish the command");
        }
    }

    private void run(ScriptCommand command) {
        switch (command.entity()) {
            case QOS -> qos(command);
            case CLUSTER -> {
                if (command.verb() != Verb.REMOVE) {
                    AssociationFields.put(book, book.root(), command.fields());
                }
            }
            case ACCOUNT, USER -> {
                if (command.verb() == Verb.ADD) {
                    add(command);
                } else {
                    change(command);
                }
            }
            case RESOURCE ->
                tally.guess(where, "licences kept by sacctmgr are not modelled", "only those in Licenses count");
            case NO_EFFECT -> {}
        }
    }

    private void qos(ScriptCommand command) {
        boolean all =
                command.verb() == Verb.MODIFY && command.listed(Condition.NAME).isEmpty();
        for (String written : all ? book.qosNames() : names(command)) {
            String name = AccountBook.foldedName(written);
            boolean exists = book.qos(name).isPresent();
            count(1);
            if (exists == (command.verb() == Verb.ADD)) {
                tally.guess(where, exists ? "the QOS exists already" : "there is no such QOS", NO_CHANGE);
            } else if (command.verb() == Verb.REMOVE) {
                count(book.associations().size() + book.qosNames().size());
                book.removeQos(name);
            } else {
                QosFields.put(book, name, command.fields());
            }
        }
    }

    private static List<String> names(ScriptCommand command) {
        if (command.listed(Condition.NAME).isEmpty()) {
            throw new InputException("the command names nothing", "give a name, as in: add account physics");
        }
        return command.listed(Condition.NAME);
    }

    private void add(ScriptCommand command) {
        book.implyRootUser();
        for (String name : names(command)) {
            if (command.entity() == ScriptCommand.Entity.ACCOUNT) {
                addIfNew(
                        Association.ofAccount(AccountBook.foldedName(name), AccountBook.ROOT)
                                .build(),
                        command.fields());
                continue;
            }
            List<String> partitions = command.listed(Condition.PARTITION);
            for (String account : accountsOfNewUser(command)) {
                for (String partition : partitions.isEmpty() ? List.of("") : partitions) {
                    Association.Builder user =
                            Association.ofUser(AccountBook.name(name), AccountBook.foldedName(account));
                    addIfNew(
                            user.partition(partition.isEmpty() ? "" : AccountBook.name(partition))
                                    .build(),
                            command.fields());
                }
            }
        }
    }

    private static List<String> accountsOfNewUser(ScriptCommand command) {
        if (!command.listed(Condition.ACCOUNT).isEmpty()) {
            return command.listed(Condition.ACCOUNT);
        }
        return List.of(command.fields().stream()
                .filter(field -> AssociationFields.is(field, AssociationFields.Key.DEFAULT_ACCOUNT))
                .map(Field::value)
                .findFirst()
                .orElseThrow(() -> new InputException("the user is given no account", "add Account=NAME")));
    }

    private void addIfNew(Association association, List<Field> fields) {
        count(1);
        if (book.find(AccountBook.Key.of(association)).isPresent()) {
            tally.guess(where, "the association exists already", NO_CHANGE);
        } else {
            AssociationFields.put(book, association, fields);
        }
    }

    private void change(ScriptCommand command) {
        List<Association> chosen = candidates(command).stream()
                .filter(association -> association.isUser() == (command.entity() == ScriptCommand.Entity.USER))
                .filter(association -> command.admits(Condition.ACCOUNT, association.account())
                        && command.admits(Condition.PARTITION, association.partition())
                        && command.admits(Condition.PARENT, association.parent()))
                .toList();
        if (chosen.isEmpty()) {
            tally.guess(where, "the command matches no association", NO_CHANGE);
        } else if (command.verb() == Verb.REMOVE) {
            count(chosen.get(0).isUser() ? 0 : book.associations().size());
            book.remove(chosen);
        } else {
            chosen.forEach(association -> AssociationFields.put(book, association, command.fields()));
        }
    }

    private List<Association> candidates(ScriptCommand command) {
        if (command.verb() == Verb.REMOVE && command.conditions().isEmpty()) {
            throw new InputException("the command does not say what to remove", "give a name or another condition");
        }
        List<String> names = command.listed(Condition.NAME);
        List<Association> candidates = new ArrayList<>(names.isEmpty() ? book.associations() : List.of());
        for (String name : names.stream().distinct().toList()) {
            if (command.entity() == ScriptCommand.Entity.ACCOUNT) {
                book.account(Spelling.fold(name)).ifPresent(candidates::add);
            } else {
                if (name.equals(AccountBook.ROOT)) {
                    book.settleRootUser();
                }
                candidates.addAll(book.associationsOf(name));
            }
        }
        count(candidates.size());
        return candidates;
    }

    private void count(long more) {
        changes += more;
        AccountBook.requireRoom(changes, MAX_CHANGES, "changes in a script");
    }
}
