package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.Spelling;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the file that {@code sacctmgr dump} writes. */
final class Dump {
    private static final Pattern ENTRY =
            Pattern.compile("(?is)\\s*+(Cluster|Machine|Parent|Account|Project|User|QOS)\\s*+-\\s*+(.*)");

    private final AccountBook book;
    private String parent = AccountBook.ROOT;

    private Dump(AccountBook book) {
        this.book = book;
    }

    static boolean isEntry(String line) {
        return ENTRY.matcher(line).matches();
    }

    static void read(TextFile file, AccountBook book) {
        Dump dump = new Dump(book);
        AccountFiles.eachLine(file, (line, where) -> dump.accept(line));
    }

    private void accept(String line) {
        if (line.isBlank() || line.stripLeading().startsWith("#")) {
            return;
        }
        Matcher entry = ENTRY.matcher(line);
        List<String> words = entry.matches() ? ScriptWords.split(entry.group(2), c -> c == ':') : List.of();
        if (words.isEmpty()) {
            throw new InputException(
                    "'" + Excerpts.brief(line) + "' is not a line of a dump",
                    "start it with Cluster, Parent, Account, User or QOS, a dash and a name");
        }
        String name = words.get(0);
        List<Field> fields = fields(words.subList(1, words.size()));
        switch (Spelling.fold(entry.group(1))) {
            case "qos" ->
                QosFields.put(
                        book,
                        AccountBook.foldedName(name),
                        fields.stream().map(Dump::inUnitsOfDump).toList());
            case "parent" -> parent = book.requireAccount(Spelling.fold(name)).account();
            case "account", "project" -> put(Association.ofAccount(AccountBook.foldedName(name), parent), fields);
            case "user" -> putUser(name, fields);
            default -> AssociationFields.put(book, book.root(), fields);
        }
    }

    /** A dump has this in seconds, though sacctmgr takes a bare number as minutes. */
    private static Field inUnitsOfDump(Field field) {
        boolean seconds = field.key().equalsIgnoreCase("PreemptExemptTime") && Numbers.digits(field.value()) >= 0;
        return seconds ? new Field(field.key(), field.sign(), field.count() < 0 ? "-1" : "0:" + field.value()) : field;
    }

    /** The colon in a typed GRES, as in {@code GrpTRES=gres/gpu:a100=4}, does not end the field. */
    private static List<Field> fields(List<String> words) {
        List<Field> fields = new ArrayList<>();
        for (String word : words) {
            Field last = fields.isEmpty() ? null : fields.get(fields.size() - 1);
            int equals = word.indexOf('=');
            if (last != null && (equals < 0 || endsInsideTres(last))) {
                fields.set(fields.size() - 1, new Field(last.key(), last.sign(), last.value() + ":" + word));
            } else if (equals > 0) {
                fields.add(Field.of(word.substring(0, equals).strip(), word.substring(equals + 1)));
            } else {
                throw new InputException(
                        "'" + Excerpts.brief(word) + "' is not Key=value", "separate the fields of a dump with colons");
            }
        }
        return fields;
    }

    private static boolean endsInsideTres(Field field) {
        String item = field.value().substring(field.value().lastIndexOf(',') + 1);
        return Spelling.fold(field.key()).contains("tres") && item.contains("/") && !item.contains("=");
    }

    private void putUser(String name, List<Field> fields) {
        Association.Builder user = Association.ofUser(AccountBook.name(name), parent);
        List<Field> rest = new ArrayList<>();
        for (Field field : fields) {
            if (field.key().equalsIgnoreCase("Partition")) {
                user.partition(field.value().isEmpty() ? "" : AccountBook.name(field.value()));
            } else {
                rest.add(field);
            }
        }
        put(user, rest);
    }

    private void put(Association.Builder builder, List<Field> fields) {
        AssociationFields.put(book, book.orFresh(builder.build()), fields);
    }
}
