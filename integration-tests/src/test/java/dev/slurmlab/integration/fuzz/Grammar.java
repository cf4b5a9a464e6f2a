package dev.slurmlab.integration.fuzz;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Resources;
import dev.slurmlab.formats.sbatch.SbatchOption;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.settings.Support;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes random text by the rules of grammar.txt, and damages some of it. */
final class Grammar {
    private static final Pattern REFERENCE = Pattern.compile("<(\\w*)(\\*?)>");
    private static final Pattern TOKEN = Pattern.compile("\\w+");
    private static final ListMultimap<String, String> RULES = rules();

    private final Random random;

    Grammar(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    String expand(String rule) {
        List<String> choices = RULES.get(rule);
        return REFERENCE.matcher(choices.get(random.nextInt(choices.size()))).replaceAll(reference -> {
            StringBuilder text = new StringBuilder();
            int times = reference.group(1).isEmpty() ? 0 : reference.group(2).isEmpty() ? 1 : 1 + random.nextInt(6);
            for (int i = 0; i < times; i++) {
                text.append(expand(reference.group(1)));
            }
            return Matcher.quoteReplacement(text.toString());
        });
    }

    /** Half of all texts are left whole, so that they get past the first checks. */
    String mangle(String text) {
        String result = text;
        for (int edits = random.nextInt(6) - 2; edits > 0 && !result.isEmpty(); edits--) {
            result = edit(result);
        }
        return result;
    }

    private String edit(String text) {
        int from = random.nextInt(text.length());
        int to = Math.min(text.length(), from + 1 + random.nextInt(random.nextBoolean() ? 3 : 40));
        String before = text.substring(0, from);
        Matcher token = TOKEN.matcher(text);
        return switch (random.nextInt(12)) {
            case 0 -> before;
            case 1 -> before + text.substring(to);
            case 2 -> text.substring(0, to) + text.substring(from);
            case 3 -> before + (char) random.nextInt(random.nextBoolean() ? 256 : 0x2030) + text.substring(from + 1);
            case 4 -> before + '\n' + text.substring(from);
            // Long runs are what overflow the stack of a recursive parser or a regular expression.
            case 5 -> before + text.substring(from, to).repeat(random.nextInt(8) == 0 ? 5000 : 20) + text.substring(to);
            case 6, 7 -> before + expand("shrapnel") + text.substring(from);
            default ->
                token.find(from)
                        ? text.substring(0, token.start()) + expand("shrapnel") + text.substring(token.end())
                        : text;
        };
    }

    private static ListMultimap<String, String> rules() {
        ListMultimap<String, String> rules = ArrayListMultimap.create();
        for (String section : Iterables.skip(Splitter.on("\n== ").split(read()), 1)) {
            String[] parts = section.split("[ \n]", 3);
            switch (parts[1]) {
                case "words" -> rules.putAll(parts[0], List.of(parts[2].strip().split("\\s+", -1)));
                case "lines" -> rules.putAll(parts[0], parts[2].strip().lines().toList());
                default -> rules.put(parts[0], parts[2]);
            }
        }
        rules.put("blank", " ");
        // Keys come from the product's own tables, so that a new one is fuzzed from its first day.
        SbatchOption.all().forEach(option -> rules.put("sbatchOption", "--" + option.name()));
        rules.putAll("nodeKey", Catalogue.names(Catalogue.NODE));
        rules.putAll("partitionKey", Catalogue.names(Catalogue.PARTITION));
        rules.putAll("schedulerKey", Catalogue.names("SchedulerParameters"));
        for (Catalogue.Entry entry : Catalogue.entries()) {
            if (entry.support() != Support.NO_EFFECT && entry.path().equals(entry.name())) {
                rules.put("confKey", entry.name());
            } else if (entry.support() != Support.NO_EFFECT
                    && Catalogue.key(entry.scope()).isPresent()) {
                rules.put("confWord", entry.name());
                rules.put("confOption", entry.scope() + "=" + entry.name() + (entry.valued() ? "=<n>" : ""));
            }
        }
        return rules;
    }

    private static String read() {
        try {
            return Resources.toString(Resources.getResource("fuzz/grammar.txt"), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
