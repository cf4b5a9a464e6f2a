package dev.slurmlab.submit.lua.internal;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Answers the questions of sandbox.lua, which are all that a script can learn or do. Any argument may be any value. */
final class Host {
    final Constants constants;

    private final PluginContext context;
    private final Messages messages;
    private final Records records;
    private final Outside outside;
    private final boolean floats;

    Host(PluginContext context, Messages messages, Records records) {
        this.context = context;
        this.messages = messages;
        this.records = records;
        outside = new Outside(context.site(), messages);
        constants = new Constants(context.site());
        floats = givesFloats(context.site());
    }

    /** That depends on the Lua that Slurm was built with; the default is what each release was recorded with. */
    static boolean givesFloats(Site site) {
        return site.settings()
                .get("LuaNumbers")
                .map(setting -> switch (setting.value().toLowerCase(Locale.ROOT)) {
                    case "float" -> true;
                    case "whole" -> false;
                    default ->
                        throw setting.invalid(
                                "is not known", "write whole for Lua 5.1 or 5.2, and float for a later one");
                })
                .orElse(site.release().has(Release.Behaviour.LUA_GETS_FLOATS));
    }

    /** A value with its number as Slurm would pass it. */
    @Nullable
    Object number(@Nullable Object value) {
        return floats && value instanceof Long whole ? (Object) whole.doubleValue() : value;
    }

    @Nullable
    Object answer(List<@Nullable Object> words) {
        String first = text(words, 1);
        String second = text(words, 2);
        return switch (text(words, 0)) {
            case "floats" -> floats;
            case "get" -> number(records.get(first, second, text(words, 3)));
            case "keys" -> records.keys(first);
            case "set" -> {
                records.desc().set(first, words.get(2), Messages.place(text(words, 3)));
                yield null;
            }
            case "unknown" -> {
                messages.warnOnce(
                        Messages.place(second),
                        "the workload does not record job_desc." + first + ", so the script sees a stand-in");
                yield null;
            }
            case "constant" -> number(constants.get(first));
            case "wants" -> messages.wants(first);
            case "log" -> {
                messages.log(first, second, Messages.place(text(words, 3)));
                yield null;
            }
            case "file" -> outside.find(first);
            case "text" -> context.site().scripts().get(first);
            case "withheld" -> outside.withheld(first, second, Messages.place(text(words, 3)));
            case "now" -> context.now();
            case "offset" -> (long) offset(words.get(1), Boolean.TRUE.equals(words.get(2)));
            case "minutes" -> number(minutes(first));
            case "qos" ->
                number(context.site().accounts().qos(first).map(Qos::priority).orElse(null));
            default -> throw new IllegalArgumentException("sandbox.lua asks for " + words.get(0));
        };
    }

    private static String text(List<@Nullable Object> words, int index) {
        return index < words.size() && words.get(index) instanceof String text ? text : "";
    }

    /** The site's zone at an epoch second, or at a local time that is counted as if it were one. */
    private int offset(@Nullable Object time, boolean isLocal) {
        long second = time instanceof Number number ? Math.max(-1L << 40, Math.min(1L << 40, number.longValue())) : 0;
        ZoneRules rules = context.site().zone().getRules();
        return (isLocal
                        ? rules.getOffset(LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC))
                        : rules.getOffset(Instant.ofEpochSecond(second)))
                .getTotalSeconds();
    }

    private static long minutes(String text) {
        try {
            return RequestFields.minutes(Durations.parse(text));
        } catch (InputException e) {
            return Constants.NO_VAL;
        }
    }
}
