package dev.slurmlab.analysis.variant;

import com.google.common.collect.Lists;
import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The variants of a sweep, from an experiment file, a grid or both.
 *
 * @param options the file's Replicas, Seed, Focus, Metric and Resample
 */
public record Experiment(List<Variant> variants, Settings options) {
    /** The value, and the name, that stands for the configuration as it is. */
    private static final String CURRENT = "current";

    private static final List<String> OPTIONS = List.of("replicas", "seed", "focus", "metric", "resample");
    private static final int MOST_VARIANTS = 10_000;

    /** The configuration as it is, alone. */
    public static Experiment unchanged() {
        return new Experiment(List.of(new Variant(CURRENT, CURRENT, List.of())), Settings.NONE);
    }

    /** Reads an experiment file. Changes before the first {@code Variant=} apply to all; the first variant is the baseline. */
    public static Experiment parse(Path file, String text) {
        List<Setting> options = new ArrayList<>();
        List<Setting> common = new ArrayList<>();
        List<List<Setting>> sections = new ArrayList<>();
        for (Setting word : Words.lines(file.toString(), text).stream()
                .flatMap(List::stream)
                .toList()) {
            if (word.key().equalsIgnoreCase("Variant")) {
                sections.add(new ArrayList<>(List.of(word)));
            } else if (OPTIONS.contains(word.key().toLowerCase(Locale.ROOT))) {
                if (!sections.isEmpty()) {
                    throw word.invalid("holds for the whole experiment", "move it above the first Variant");
                }
                options.add(word);
            } else {
                (sections.isEmpty() ? common : sections.get(sections.size() - 1)).add(resolved(word, file));
            }
        }
        if (sections.isEmpty()) {
            throw new InputException(
                    Location.of(file.toString()),
                    "has no variant",
                    "add a line like: Variant=fifo SchedulerType=sched/builtin");
        }
        List<Variant> variants = new ArrayList<>();
        for (List<Setting> section : sections) {
            variants.add(variant(section, common, variants));
        }
        return new Experiment(variants, Settings.of(options));
    }

    private static Setting resolved(Setting word, Path file) {
        return Variant.FILE_KEYS.stream().anyMatch(word.key()::equalsIgnoreCase)
                ? new Setting(word.key(), file.resolveSibling(word.value()).toString(), word.location())
                : word;
    }

    private static Variant variant(List<Setting> section, List<Setting> common, List<Variant> earlier) {
        Setting name = section.get(0);
        List<String> names = earlier.stream().map(Variant::name).toList();
        if (name.value().isEmpty() || names.contains(name.value())) {
            throw name.invalid("needs a name of its own", "give each variant a different name");
        }
        String against = names.isEmpty() ? name.value() : names.get(0);
        List<Setting> changes = new ArrayList<>(common);
        for (Setting word : section.subList(1, section.size())) {
            if (!word.key().equalsIgnoreCase("Against")) {
                changes.add(word);
            } else if (names.contains(word.value()) || word.value().equals(name.value())) {
                against = word.value();
            } else {
                throw word.invalid(
                        "names no variant above it", "name an earlier variant, or this one to make it a baseline");
            }
        }
        return new Variant(name.value(), against, changes);
    }

    /** Puts changes before those of every variant. */
    public Experiment withCommon(List<Setting> changes) {
        return new Experiment(
                variants.stream()
                        .map(each -> new Variant(
                                each.name(),
                                each.against(),
                                Stream.concat(changes.stream(), each.changes().stream())
                                        .toList()))
                        .toList(),
                options);
    }

    /** Crosses the variants with axes such as {@code KEY=V1,V2}. The baseline takes the first value of each. */
    public Experiment vary(List<String> axes) {
        List<List<Setting>> values = axes.stream().map(Experiment::values).toList();
        if (values.stream().mapToDouble(List::size).reduce(variants.size(), (a, b) -> a * b) > MOST_VARIANTS) {
            throw new InputException(
                    Location.of("--vary"),
                    "the grid has more than " + MOST_VARIANTS + " variants",
                    "vary less at a time");
        }
        if (values.stream()
                        .map(axis -> axis.get(0).key().toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                < values.size()) {
            throw new InputException(
                    Location.of("--vary"), "a key is varied twice", "list all its values in one --vary");
        }
        List<List<Setting>> grid = new ArrayList<>(Lists.cartesianProduct(values));
        if (variants.size() == 1 && grid.size() == 1 && !axes.isEmpty()) {
            // One point alone is to be compared with the configuration as it is.
            grid.add(0, List.of());
        }
        List<Variant> crossed = new ArrayList<>();
        for (Variant variant : variants) {
            for (List<Setting> point : grid) {
                Stream<Setting> changes =
                        point.stream().filter(change -> !change.value().equalsIgnoreCase(CURRENT));
                crossed.add(new Variant(
                        name(variant.name(), point),
                        name(variant.against(), grid.get(0)),
                        Stream.concat(variant.changes().stream(), changes).toList()));
            }
        }
        return new Experiment(crossed, options);
    }

    private String name(String base, List<Setting> point) {
        Stream<String> prefix = variants.size() == 1 && !point.isEmpty() ? Stream.of() : Stream.of(base);
        return Stream.concat(prefix, point.stream().map(change -> change.key() + "=" + change.value()))
                .collect(Collectors.joining(" "));
    }

    private static List<Setting> values(String axis) {
        Setting list = Words.assignment(axis, Location.of("--vary"));
        List<Setting> values = Words.split(list.value(), ",").stream()
                .map(value -> Words.unquoted(new Setting(list.key(), value, list.location())))
                .toList();
        if (values.isEmpty() || values.stream().distinct().count() < values.size()) {
            throw list.invalid("needs one or more different values", "write it like KEY=V1,V2");
        }
        return values;
    }
}
