package dev.slurmlab.submit.lua.internal;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.site.Site;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the script says, to its user and to the log, and what is said about it. */
final class Messages {
    static final Pattern PLACED = Pattern.compile("([^:\\n]{1,300}):(\\d{1,9}):? ?(.*)", Pattern.DOTALL);

    /** Each level includes those before it. */
    private static final List<String> LEVELS = List.of("error", "user", "info", "debug");

    private static final int LONGEST = 4000;
    private static final int MOST_PLACES = 100;

    private final Warnings warnings;
    private final int shown;
    private final Set<Object> said = new HashSet<>();
    private final StringBuilder user = new StringBuilder();

    Messages(PluginContext context) {
        warnings = context.warnings();
        Optional<Setting> level = context.site().settings().get("LuaLog");
        shown = LEVELS.indexOf(level.map(Setting::value).orElse("error").toLowerCase(Locale.ROOT));
        if (shown < 0) {
            throw level.orElseThrow().invalid("is not known", "write one of " + String.join(", ", LEVELS));
        }
    }

    /** Reads {@code file:line}. */
    static Location place(String text) {
        Matcher placed = PLACED.matcher(text);
        return placed.matches()
                ? new Location(placed.group(1), Long.parseLong(placed.group(2)))
                : Location.of(Site.SUBMIT_SCRIPT);
    }

    void begin() {
        user.setLength(0);
    }

    /** What sbatch would print of this submission. */
    String forUser() {
        return user.toString();
    }

    /** Whether the script's messages of a level are wanted at all. */
    boolean wants(String level) {
        return LEVELS.indexOf(level) <= shown;
    }

    void log(String level, String text, Location where) {
        if (level.equals("user") && user.length() < LONGEST) {
            user.append(user.isEmpty() ? "" : "; ").append(brief(text.strip().replace('\n', ' ')));
        }
        if (level.equals("error") && shown == 0) {
            warnOnce(where, "the script logs an error: " + text);
        } else if (wants(level)) {
            warnings.notice(where, level + ": " + brief(text));
        }
    }

    /** One warning for each line of the script, or for each text that has no line. */
    void warnOnce(Location where, String message) {
        if (said.size() < MOST_PLACES && said.add(where.line() > 0 ? where : message)) {
            warnings.warn(where, brief(message));
        }
    }

    private static String brief(String text) {
        return text.length() <= LONGEST ? text : text.substring(0, LONGEST) + "...";
    }
}
