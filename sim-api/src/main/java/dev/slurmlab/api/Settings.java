package dev.slurmlab.api;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Settings by key, whatever its letter case, in written order. A repeated key replaces the earlier one. Immutable. */
public final class Settings {
    public static final Settings NONE = of(List.of());

    private final Map<String, Setting> byKey = new LinkedHashMap<>();

    private Settings(List<Setting> settings) {
        settings.forEach(setting -> byKey.put(fold(setting.key()), setting));
    }

    public static Settings of(List<Setting> settings) {
        return new Settings(settings);
    }

    /** Builds settings in code from words such as {@code "SelectType=select/linear"} or a bare flag. */
    public static Settings of(String... assignments) {
        return split(List.of(assignments), Location.NONE);
    }

    public Settings with(Setting setting) {
        List<Setting> more = new ArrayList<>(byKey.values());
        more.add(setting);
        return new Settings(more);
    }

    public Settings with(String key, String value) {
        return with(new Setting(key, value, Location.NONE));
    }

    public Settings without(String... keys) {
        Settings rest = new Settings(all());
        for (String key : keys) {
            rest.byKey.remove(fold(key));
        }
        return rest;
    }

    public List<Setting> all() {
        return List.copyOf(byKey.values());
    }

    public Optional<Setting> get(String key) {
        return Optional.ofNullable(byKey.get(fold(key)));
    }

    public boolean has(String key) {
        return byKey.containsKey(fold(key));
    }

    public String text(String key, String unset) {
        return get(key).map(Setting::value).orElse(unset);
    }

    /** A whole number from 0 to {@link Integer#MAX_VALUE}, which also stands for {@code UNLIMITED}. */
    public int count(String key, int unset) {
        return (int) number(key, unset, 0, Integer.MAX_VALUE);
    }

    public long number(String key, long unset, long min, long max) {
        Setting setting = byKey.get(fold(key));
        return setting == null ? unset : setting.asLong(min, max);
    }

    public boolean bool(String key, boolean unset) {
        return get(key).map(Setting::asBoolean).orElse(unset);
    }

    /** A duration in seconds; a bare number is minutes. */
    public long duration(String key, long unset) {
        return get(key).map(Setting::asDuration).orElse(unset);
    }

    /** The items of a list such as {@code SchedulerParameters}, as settings of their own; a flag has an empty value. */
    public Settings options(String key) {
        return get(key).map(list -> split(list.asList(), list.location())).orElse(NONE);
    }

    private static Settings split(List<String> items, Location location) {
        List<Setting> settings = new ArrayList<>();
        for (String written : items) {
            // Slurm finds options by substring, so a doubled '=' before the first one does no harm.
            String item = written.startsWith("=") ? written.substring(1) : written;
            int equals = item.indexOf('=');
            settings.add(
                    equals < 0
                            ? new Setting(item, "", location)
                            : new Setting(item.substring(0, equals), item.substring(equals + 1), location));
        }
        return new Settings(settings);
    }

    private static String fold(String key) {
        return key.toLowerCase(Locale.ROOT);
    }

    private Map<String, String> values() {
        Map<String, String> values = new HashMap<>();
        byKey.forEach((key, setting) -> values.put(key, setting.value()));
        return values;
    }

    /** Equal settings have the same keys and values, wherever they were written. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Settings settings && values().equals(settings.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    @Override
    public String toString() {
        return byKey.values().toString();
    }
}
