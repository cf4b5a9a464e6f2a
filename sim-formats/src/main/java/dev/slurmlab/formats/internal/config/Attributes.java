package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.text.Spelling;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Settings that are still being put together: by key, whatever its letter case, in written order. */
final class Attributes {
    private final Map<String, Setting> byKey = new LinkedHashMap<>();

    Attributes(List<Setting> settings) {
        settings.forEach(this::put);
    }

    void put(Setting setting) {
        byKey.put(Spelling.fold(setting.key()), setting);
        ConfigLimits.check(byKey.size(), ConfigLimits.KEYS, "different keys", setting.location());
    }

    Optional<Setting> get(String key) {
        return Optional.ofNullable(byKey.get(Spelling.fold(key)));
    }

    boolean has(String key) {
        return get(key).isPresent();
    }

    void remove(String key) {
        byKey.remove(Spelling.fold(key));
    }

    /** Removes a setting and returns it. */
    Optional<Setting> take(String key) {
        return Optional.ofNullable(byKey.remove(Spelling.fold(key)));
    }

    /** Gives a setting its present name. If both names are used, the present one counts. */
    void rename(String old, String present) {
        take(old).filter(setting -> !has(present)).ifPresent(setting -> put(named(setting, present)));
    }

    /** Removes a setting whose value only spells out that it is unset. */
    void dropIf(String key, String... unsetValues) {
        String value = get(key).map(Setting::value).orElse("");
        if (value.isEmpty() || Arrays.stream(unsetValues).anyMatch(value::equalsIgnoreCase)) {
            remove(key);
        }
    }

    /** Leaves at most one of each pair of per-CPU and per-node memory settings, as Slurm does. */
    void settleMemory(Warnings warnings) {
        for (String kind : List.of("DefMemPer", "MaxMemPer")) {
            dropIf(kind + "CPU", "0", "UNLIMITED", "INFINITE");
            dropIf(kind + "Node", "0", "UNLIMITED", "INFINITE");
            if (has(kind + "Node")) {
                take(kind + "CPU")
                        .ifPresent(loser -> warnings.warn(
                                loser.location(),
                                loser + " is ignored, as in Slurm, because " + kind + "Node is set too"));
            }
        }
    }

    /** Sets a value in place of the old one and of any that excludes it; an empty value unsets it. */
    void replace(Setting setting) {
        Matcher memory = Pattern.compile("(?i)((?:Def|Max)MemPer)(CPU|Node)").matcher(setting.key());
        if (setting.value().isEmpty()) {
            remove(setting.key());
            return;
        }
        if (memory.matches()) {
            remove(memory.group(1) + (memory.group(2).equalsIgnoreCase("CPU") ? "Node" : "CPU"));
        }
        put(setting);
    }

    List<Setting> all() {
        return List.copyOf(byKey.values());
    }

    Settings toSettings() {
        return Settings.of(all());
    }

    static Setting named(Setting setting, String key) {
        return new Setting(key, setting.value(), setting.location());
    }

    static Setting valued(Setting setting, String value) {
        return new Setting(setting.key(), value, setting.location());
    }

    static Setting of(String key, Object value) {
        return new Setting(key, value.toString(), Location.NONE);
    }

    /** The setting with its key spelt as the catalogue spells it. */
    static Setting spelt(String scope, Setting setting) {
        return Catalogue.find(scope, setting.key())
                .map(entry -> named(setting, entry.name()))
                .orElse(setting);
    }
}
