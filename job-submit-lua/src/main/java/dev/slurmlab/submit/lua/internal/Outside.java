package dev.slurmlab.submit.lua.internal;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.site.Site;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Map.Entry;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a script gets when it reaches beyond itself: a file that came with it, a canned answer, or a warning. */
final class Outside {
    private static final String KEY = "LuaAnswers";
    private static final int LONGEST_QUESTION = 2000;

    private final Set<String> files;
    private final Messages messages;
    private final Map<Pattern, String> answers = new LinkedHashMap<>();

    Outside(Site site, Messages messages) {
        files = site.scripts().keySet();
        this.messages = messages;
        site.settings().get(KEY).ifPresent(list -> {
            for (String item : list.value().split(";", -1)) {
                String[] sides = item.split("=>", 2);
                if (sides.length < 2 && !item.isBlank()) {
                    throw list.invalid(
                            "has an item without =>",
                            "write it like " + KEY + "=\"id -Gn * => users; hostname => head1\"");
                }
                if (sides.length == 2) {
                    answers.put(glob(sides[0].strip()), sides[1].strip().replace("\\n", "\n"));
                }
            }
        });
    }

    /** Each star but the last stops at the first place where the rest could begin, so that nothing backtracks. */
    private static Pattern glob(String text) {
        String[] parts = text.split("\\*", -1);
        StringBuilder regex = new StringBuilder(Pattern.quote(parts[0]));
        for (int i = 1; i < parts.length; i++) {
            regex.append(
                    i < parts.length - 1
                            ? "(?>(.*?)" + Pattern.quote(parts[i]) + ")"
                            : "(.*)" + Pattern.quote(parts[i]));
        }
        return Pattern.compile(regex.toString(), Pattern.DOTALL);
    }

    /** The name of the file that came with the script and has the longest tail of this path, or null. */
    @Nullable
    String find(String path) {
        if (path.length() > LONGEST_QUESTION || path.matches("(?s)(.*/)?\\.\\.(/.*)?")) {
            return null;
        }
        String tail = ("/" + path).replaceAll("/(?:\\.?/)++", "/");
        for (int slash = 0; slash >= 0; slash = tail.indexOf('/', slash + 1)) {
            if (files.contains(tail.substring(slash + 1))) {
                return tail.substring(slash + 1);
            }
        }
        return null;
    }

    /** The canned answer to a call, or else null and a warning. */
    @Nullable
    String withheld(String call, String question, Location where) {
        String asked = question.substring(0, Math.min(question.length(), LONGEST_QUESTION));
        for (Entry<Pattern, String> answer : answers.entrySet()) {
            Matcher match = answer.getKey().matcher(asked);
            if (match.matches()) {
                return Pattern.compile("\\$([1-9])").matcher(answer.getValue()).replaceAll(star -> {
                    int number = Integer.parseInt(star.group(1));
                    return Matcher.quoteReplacement(number <= match.groupCount() ? match.group(number) : star.group());
                });
            }
        }
        String what = call + "('" + asked.substring(0, Math.min(asked.length(), 200)) + "')";
        messages.warnOnce(
                where,
                switch (call) {
                    case "io.open", "io.lines", "dofile", "loadfile" ->
                        what + " finds no such file; put it beneath the script's folder, and"
                                + " list it in sim.conf's LuaFiles if no string of the script names it; or give its text in "
                                + KEY;
                    case "require" ->
                        what
                                + " finds no such module; put it beneath the script's folder, in Lua, not as a native library";
                    case "io.popen", "os.execute", "os.getenv" ->
                        what + " is withheld from the script; sim.conf's " + KEY + " can give its answer";
                    default -> what + " is withheld from the script, which may change nothing outside it";
                });
        return null;
    }
}
