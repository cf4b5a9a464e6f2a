package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.formats.internal.accounts.AccountBook;
import dev.slurmlab.formats.internal.accounts.AccountEdits;
import dev.slurmlab.formats.internal.accounts.FileHead;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The words of {@code --set}, each as a change to a global key, the machine or the accounts. */
final class Overrides {
    static final List<String> ENTITIES = List.of(Catalogue.NODE, Catalogue.PARTITION, "QOS", "Account", "User");
    static final Location WHERE = Location.of("--set");

    private static final Pattern KEY = Pattern.compile("[A-Za-z]\\w*+(?:\\..++)?");

    private final List<Setting> globals = new ArrayList<>();
    private final List<Edit> edits = new ArrayList<>();

    /**
     * A change to one entity.
     *
     * @param defines whether it was written as a whole record, which may create the entity
     */
    record Edit(String entity, String name, List<Setting> changes, boolean defines) {}

    Overrides(List<String> words) {
        words.stream().map(FileHead::withPlainBlanks).forEach(this::add);
    }

    private void add(String word) {
        ConfLine.requireText(word, WHERE);
        int equals = word.indexOf('=');
        String key = (equals < 0 ? word : word.substring(0, equals)).strip();
        if (!KEY.matcher(key).matches() || (equals < 0 && !key.contains("."))) {
            throw new InputException(
                    WHERE, "'" + Excerpts.brief(word) + "' is not KEY=VALUE", "write it like PriorityWeightAge=1000");
        }
        String value = equals < 0 ? "" : word.substring(equals + 1).strip().replaceFirst("^\"([^\"]*)\"$", "$1");
        int first = key.indexOf('.');
        int last = key.lastIndexOf('.');
        String prefix = first < 0 ? key : key.substring(0, first);
        Optional<String> entity = ENTITIES.stream()
                .filter(name -> name.equalsIgnoreCase(prefix) || name.equalsIgnoreCase(prefix + "Name"))
                .findFirst();
        if (prefix.equalsIgnoreCase("DownNodes") || prefix.equalsIgnoreCase("NodeSet")) {
            throw new InputException(
                    WHERE,
                    prefix + " cannot be set here",
                    "write the line in slurm.conf, or set NodeName.NAME.State=DOWN");
        }
        if (entity.isEmpty()) {
            globals.add(new Setting(key, value, WHERE));
        } else if (first < 0) {
            ConfLine line = ConfLine.parse(word, WHERE);
            edits.add(new Edit(entity.get(), line.head().value(), line.rest(), true));
        } else if (last > first + 1 && key.substring(last + 1).matches("[A-Za-z]\\w*[+-]?")) {
            Setting change = new Setting(key.substring(last + 1), value, WHERE);
            edits.add(new Edit(entity.get(), key.substring(first + 1, last), List.of(change), false));
        } else {
            throw new InputException(
                    WHERE,
                    "'" + key + "' lacks a name or an attribute",
                    "write " + entity.get() + ".NAME.Attribute=VALUE");
        }
    }

    boolean editsEntities() {
        return !edits.isEmpty();
    }

    void applyTo(GlobalKeys keys) {
        for (Setting setting : globals) {
            int dot = setting.key().indexOf('.');
            if (dot < 0) {
                keys.override(setting);
            } else {
                keys.overrideOption(
                        setting.key().substring(0, dot),
                        Attributes.named(setting, setting.key().substring(dot + 1)));
            }
        }
    }

    Cluster applyTo(Cluster cluster, Warnings warnings) {
        Cluster edited = cluster;
        for (Edit edit : edits) {
            if (edit.entity().equals(Catalogue.NODE)) {
                edited = NodeEdits.apply(edited, edit, warnings);
            } else if (edit.entity().equals(Catalogue.PARTITION)) {
                edited = PartitionEdits.apply(edited, edit, warnings);
            }
        }
        return edited;
    }

    void applyTo(AccountBook book) {
        for (Edit edit : edits) {
            if (!edit.entity().equals(Catalogue.NODE) && !edit.entity().equals(Catalogue.PARTITION)) {
                AccountEdits.apply(
                        book,
                        edit.entity(),
                        new Setting(edit.entity(), edit.name(), WHERE),
                        edit.changes(),
                        edit.defines());
            }
        }
    }

    /** An unknown key may be a plugin's, but one that is nearly a known key is a slip. */
    static void refuseNearMiss(Setting setting, List<String> known) {
        Spelling.nearest(setting.key(), known).ifPresent(match -> {
            throw new InputException(
                    setting.location(), "unknown setting '" + setting.key() + "'", "did you mean " + match + "?");
        });
    }

    /** For {@code Key+=items} and {@code Key-=items}, the list after the change. */
    static List<String> adjusted(List<String> old, String key, List<String> items) {
        Set<String> list = new LinkedHashSet<>(key.endsWith("+") || key.endsWith("-") ? old : List.of());
        if (key.endsWith("-")) {
            items.forEach(list::remove);
        } else {
            list.addAll(items);
        }
        return List.copyOf(list);
    }

    /** A change with {@code +=} or {@code -=} worked out against the attributes that it changes. */
    static Setting resolved(Setting change, Attributes old) {
        String key = bareKey(change);
        if (key.equals(change.key())) {
            return change;
        }
        List<String> before = old.get(key).map(Setting::asList).orElse(List.of());
        return new Setting(key, String.join(",", adjusted(before, change.key(), change.asList())), change.location());
    }

    static String bareKey(Setting change) {
        return change.key().replaceFirst("[+-]$", "");
    }
}
