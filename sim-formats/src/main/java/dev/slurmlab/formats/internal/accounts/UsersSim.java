package dev.slurmlab.formats.internal.accounts;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.site.User;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.TextFile;
import java.util.List;

/** Reads and writes users.sim, whose lines are {@code name:uid[:group:gid[:other,groups]]}. */
public final class UsersSim {
    private UsersSim() {}

    public static void read(TextFile file, AccountBook book) {
        AccountFiles.eachLine(file, (line, where) -> {
            List<String> fields = fields(line);
            if (!fields.isEmpty()) {
                book.put(book.user(AccountBook.name(fields.get(0))).toBuilder()
                        .uid(Field.of("uid", fields.get(1)).count())
                        .group(fields.size() > 2 && !fields.get(2).equals("-") ? fields.get(2) : "")
                        .gid(fields.size() > 3 ? Field.of("gid", fields.get(3)).count() : -1)
                        .otherGroups(
                                fields.size() > 4
                                        ? Splitter.on(',')
                                                .trimResults()
                                                .omitEmptyStrings()
                                                .splitToList(fields.get(4))
                                        : List.of())
                        .build());
            }
        });
    }

    private static List<String> fields(String line) {
        List<String> fields = ScriptWords.split(line, c -> c == ':');
        if (fields.size() == 1 || fields.size() > 5) {
            throw new InputException(
                    "'" + Excerpts.brief(line) + "' is not a user",
                    "write name:uid, name:uid:group:gid or name:uid:group:gid:other,groups");
        }
        return fields;
    }

    public static String toLine(User user) {
        String line = quoted(user.name()) + ":" + user.uid();
        return user.group().isEmpty() && user.gid() < 0 && user.otherGroups().isEmpty()
                ? line
                : line + ":" + (user.group().isEmpty() ? "-" : quoted(user.group())) + ":" + user.gid()
                        + (user.otherGroups().isEmpty() ? "" : ":" + quoted(String.join(",", user.otherGroups())));
    }

    private static String quoted(String name) {
        String word = ScriptWords.quoted(name);
        return word.equals(name) && name.contains(":") ? '"' + name + '"' : word;
    }
}
