package dev.slurmlab.testkit;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.slurmlab.testkit.Sketch.Item;
import dev.slurmlab.testkit.Vocabulary.Place;
import dev.slurmlab.testkit.Vocabulary.Template;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Gives the items of one {@link Sketch} their options, by filling in templates. */
final class Wording {
    private static final Pattern BLANK = Pattern.compile("\\{(\\d+)\\.\\.(\\d+)}|\\{([^}]*)}");
    private static final Pattern NAME = Pattern.compile("@([a-z]+)");

    private final Set<Feature> drawn;
    private final Set<Feature> kept;
    private final Map<String, List<String>> names = new HashMap<>();

    Wording(Sketch sketch, Set<Feature> allowed) {
        List<Feature> order = new ArrayList<>(new TreeSet<>(allowed));
        Collections.shuffle(order, new Random(new SplittableRandom(sketch.seed()).nextLong()));
        List<Feature> chosen =
                order.subList(0, Math.min(order.size(), sketch.kept().size()));
        drawn = Vocabulary.INSTANCE.withNeeds(chosen);
        kept = Vocabulary.INSTANCE.withNeeds(IntStream.range(0, chosen.size())
                .filter(sketch.kept()::get)
                .mapToObj(chosen::get)
                .toList());
    }

    boolean uses(Feature feature) {
        return kept.contains(feature);
    }

    /** Says what a placeholder such as {@code @node} may stand for. */
    void define(String placeholder, List<String> values) {
        names.put(placeholder, values);
    }

    /** The options that an item always has in a place, and then those that it draws. */
    List<String> options(Item item, Place place) {
        List<String> options = new ArrayList<>();
        for (Template template : Vocabulary.INSTANCE.templates(kept, place, true)) {
            options.add(fill(
                    template.text(),
                    new SplittableRandom(31L * item.seed() + template.text().hashCode())));
        }
        item.draws().forEach(seed -> draw(seed, place).ifPresent(options::add));
        return options;
    }

    /** The optional text that a seed stands for, unless its feature has been dropped. */
    Optional<String> draw(int seed, Place place) {
        List<Template> templates = Vocabulary.INSTANCE.templates(drawn, place, false);
        if (templates.isEmpty()) {
            return Optional.empty();
        }
        SplittableRandom random = new SplittableRandom(seed);
        Template template = pick(templates, random);
        return uses(template.feature()) ? Optional.of(fill(template.text(), random)) : Optional.empty();
    }

    String fill(String template, SplittableRandom random) {
        String chosen = BLANK.matcher(template)
                .replaceAll(blank -> blank.group(3) == null
                        ? Integer.toString(
                                random.nextInt(Integer.parseInt(blank.group(1)), Integer.parseInt(blank.group(2)) + 1))
                        : pick(Splitter.on(' ').splitToList(blank.group(3)), random));
        return NAME.matcher(chosen).replaceAll(name -> pick(requireNonNull(names.get(name.group(1))), random));
    }

    /** Splits options into words, of which a later one replaces an earlier one with the same key. */
    static Map<String, String> byKey(List<String> options) {
        Map<String, String> words = new LinkedHashMap<>();
        for (String word : Splitter.on(' ').omitEmptyStrings().split(String.join(" ", options))) {
            words.put(word.replaceFirst("=.*", ""), word);
        }
        return words;
    }

    static String line(String head, List<String> options) {
        return (head + " " + String.join(" ", byKey(options).values())).strip() + "\n";
    }

    private static <T> T pick(List<T> values, SplittableRandom random) {
        return values.get(random.nextInt(values.size()));
    }
}
