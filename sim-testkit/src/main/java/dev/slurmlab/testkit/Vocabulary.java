package dev.slurmlab.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The templates of features.txt, which say what each {@link Feature} adds to a scenario. */
final class Vocabulary {
    /** Where the text of a template goes. */
    enum Place {
        SETTING,
        NODE,
        PARTITION,
        QOS,
        ASSOCIATION,
        JOB,
        COMPONENT,
        COMMAND
    }

    record Template(Feature feature, boolean always, Place place, String text) {}

    private record Need(Feature feature, Feature needed) {}

    private static final Pattern LINE = Pattern.compile("(always )?(\\w+) (.*)");

    static final Vocabulary INSTANCE = new Vocabulary();

    private final List<Template> templates = new ArrayList<>();
    private final List<Need> needs = new ArrayList<>();

    private Vocabulary() {
        Feature feature = Feature.PARTITIONS;
        for (String line : text().lines().toList()) {
            Matcher parts = LINE.matcher(line);
            if (line.startsWith("[")) {
                feature = Feature.valueOf(line.substring(1, line.length() - 1));
            } else if (line.startsWith("needs ")) {
                needs.add(new Need(feature, Feature.valueOf(line.substring("needs ".length()))));
            } else if (parts.matches()) {
                Place place = Place.valueOf(parts.group(2).toUpperCase(Locale.ROOT));
                templates.add(new Template(feature, parts.group(1) != null, place, parts.group(3)));
            }
        }
    }

    /** Some features, and those that they bring. */
    Set<Feature> withNeeds(Collection<Feature> features) {
        Set<Feature> all = EnumSet.noneOf(Feature.class);
        all.addAll(features);
        needs.stream().filter(need -> features.contains(need.feature)).forEach(need -> all.add(need.needed));
        return all;
    }

    List<Template> templates(Set<Feature> features, Place place, boolean always) {
        return templates.stream()
                .filter(template -> template.place == place && template.always == always)
                .filter(template -> features.contains(template.feature))
                .toList();
    }

    private static String text() {
        try (InputStream stream = requireNonNull(Vocabulary.class.getResourceAsStream("features.txt"))) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
