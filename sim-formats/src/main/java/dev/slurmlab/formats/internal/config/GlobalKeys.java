package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.settings.Support;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The global keys of slurm.conf and sim.conf, brought to their present names and spellings. */
final class GlobalKeys {
    private static final Map<String, String> RENAMED_KEYS =
            Map.of("startsecondsbeforefirstjob", "SecondsBeforeFirstJob", "jobstracefile", "EventsFile");

    /** Options that once were part of SchedulerParameters, and where they are now. */
    private static final Map<String, Place> MOVED_OPTIONS = Map.of(
            "max_job_bf", new Place("SchedulerParameters", "bf_max_job_test"),
            "kill_invalid_depend", new Place("DependencyParameters", "kill_invalid_depend"),
            "max_depend_depth", new Place("DependencyParameters", "max_depend_depth"),
            "preempt_youngest_first", new Place("PreemptParameters", "youngest_first"),
            "preempt_strict_order", new Place("PreemptParameters", "strict_order"),
            "preempt_reorder_count", new Place("PreemptParameters", "reorder_count"));

    private record Place(String key, String option) {}

    private final Attributes settings;
    private final Map<String, Setting> replaced = new LinkedHashMap<>();

    GlobalKeys(List<Setting> initial) {
        settings = new Attributes(initial);
    }

    /** Takes a line of a file. */
    void put(Setting written) {
        Setting setting = present(written);

        boolean matters = Catalogue.key(setting.key())
                .filter(entry -> entry.support() != Support.NO_EFFECT)
                .isPresent();
        settings.get(setting.key())
                .filter(earlier -> matters
                        && !earlier.value().equals(setting.value())
                        && !setting.key().matches("(?:Pro|Epi)log.*|PluginDir"))
                .ifPresent(earlier -> replaced.put(setting.key(), earlier));
        settings.put(setting);
    }

    Optional<Setting> get(String key) {
        return settings.get(key);
    }

    /** Adds a licence, unless it is listed already. */
    void addLicense(Setting name, long total) {
        if (items("Licenses").stream().noneMatch(item -> item.split("[:*]", 2)[0].equals(name.value()))) {
            edit(new Place("Licenses", name.value()), Optional.of(name.value() + ":" + total), name.location());
        }
    }

    /** Takes {@code --set Key=value}. */
    void override(Setting written) {
        Setting setting = present(written);
        if (Catalogue.key(setting.key()).isEmpty()) {
            Overrides.refuseNearMiss(setting, Catalogue.keys());
        }
        settings.replace(setting);
    }

    /** Takes {@code --set Key.option=value}. */
    void overrideOption(String writtenKey, Setting option) {
        moveOldOptions();
        Place place = new Place(present(Attributes.named(option, writtenKey)).key(), option.key());
        if (place.key().equals("SchedulerParameters")) {
            place = MOVED_OPTIONS.getOrDefault(Spelling.fold(option.key()), place);
        }
        if (Catalogue.key(place.key()).isEmpty()) {
            List<String> known = new ArrayList<>(Catalogue.keys());
            known.addAll(Overrides.ENTITIES);
            Overrides.refuseNearMiss(Attributes.named(option, place.key()), known);
        }
        Optional<Catalogue.Entry> entry = Catalogue.find(place.key(), place.option());
        if (entry.isEmpty()) {
            Overrides.refuseNearMiss(option, Catalogue.names(place.key()));
        }
        edit(place, item(place, entry, option), option.location());
    }

    /** The text of an option in its list, or nothing if it is to be taken out. */
    private static Optional<String> item(Place place, Optional<Catalogue.Entry> entry, Setting option) {
        String value = Spelling.fold(option.value());
        if (entry.isPresent() && !entry.get().valued()) {
            boolean on = value.isEmpty() || value.equals("on") || (!value.equals("off") && option.asBoolean());
            return on ? Optional.of(entry.get().name()) : Optional.empty();
        }
        if (List.of("no", "off", "false").contains(value) || (value.isEmpty() && entry.isPresent())) {
            return Optional.empty();
        }
        if (entry.isEmpty() && List.of("", "yes", "on", "true").contains(value)) {
            return Optional.of(place.option());
        }
        return Optional.of(place.option() + (place.key().equals("Licenses") ? ":" : "=") + option.value());
    }

    private void edit(Place place, Optional<String> item, Location where) {
        List<String> items = new ArrayList<>(items(place.key()));
        String separator = place.key().equals("Licenses") ? ":" : "=";
        items.removeIf(old -> old.split(separator, 2)[0].equalsIgnoreCase(place.option()));
        item.ifPresent(items::add);
        // Mistakes in the rest of the list are still the file's.
        Location origin = settings.get(place.key()).map(Setting::location).orElse(where);
        settings.replace(new Setting(place.key(), String.join(",", items), origin));
    }

    private List<String> items(String key) {
        requireShortList(key);
        return settings.get(key).map(Setting::asList).orElse(List.of());
    }

    private void requireShortList(String key) {
        settings.get(key)
                .ifPresent(list -> ConfigLimits.check(
                        list.asList().size(), ConfigLimits.LIST_ITEMS, "items in " + key, list.location()));
    }

    private void moveOldOptions() {
        Location where =
                settings.get("SchedulerParameters").map(Setting::location).orElse(Location.NONE);
        for (String item : items("SchedulerParameters")) {
            String name = item.split("=", 2)[0];
            Place place = MOVED_OPTIONS.get(Spelling.fold(name));
            if (place != null) {
                edit(new Place("SchedulerParameters", name), Optional.empty(), where);
                if (!settings.toSettings().options(place.key()).has(place.option())) {
                    edit(place, Optional.of(place.option() + item.substring(name.length())), where);
                }
            }
        }
    }

    Settings resolve(Warnings warnings) {
        replaced.forEach((key, earlier) ->
                warnings.warn(earlier.location(), key + " is set again later; as in Slurm, this line is ignored"));
        moveOldOptions();
        settings.all().stream().map(Setting::key).filter(Catalogue::hasOptions).forEach(this::requireShortList);
        settings.settleMemory(warnings);
        settings.dropIf("SuspendTime", "NONE", "INFINITE", "UNLIMITED", "-1");
        settings.dropIf("PreemptExemptTime", "NONE", "-1");
        settings.dropIf("SelectTypeParameters", "NONE");
        settings.dropIf("TimeStart", "0");
        settings.all().forEach(setting -> settings.dropIf(setting.key()));
        return settings.toSettings();
    }

    private static Setting present(Setting written) {
        String key = RENAMED_KEYS.getOrDefault(Spelling.fold(written.key()), written.key());
        key = Catalogue.key(key).map(Catalogue.Entry::name).orElse(key);
        String value = written.value();
        return new Setting(
                key,
                switch (key) {
                    case "ClusterName" -> Spelling.fold(value);
                    case "SchedulerParameters" -> value.replaceFirst("^[=,]+", "");
                    case "EnforcePartLimits" -> partitionEnforcement(Attributes.named(written, key));
                    default -> value;
                },
                written.location());
    }

    private static String partitionEnforcement(Setting setting) {
        return switch (Spelling.fold(setting.value())) {
            case "" -> "";
            case "all" -> "ALL";
            case "any", "yes", "up", "true", "1" -> "ANY";
            case "no", "down", "false", "0" -> "NO";
            default -> throw setting.invalid("is not known", "write ALL, ANY or NO");
        };
    }
}
