package dev.slurmlab.inspect.client;

import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.text.Spelling;
import dev.slurmlab.inspect.printing.Commas;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The fields of one command. */
record FieldSet<T>(String command, List<FormatField<T>> fields) {
    private static final Pattern LETTER = Pattern.compile("[-+]?[^-+]");

    List<FormatField<T>> lettered() {
        return fields.stream()
                .filter(field -> field.letter() != FormatField.NO_LETTER)
                .toList();
    }

    FormatField<T> byLetter(char letter) {
        for (FormatField<T> field : lettered()) {
            if (field.letter() == letter) {
                return field;
            }
        }
        Stream<String> known = lettered().stream().map(field -> "%" + field.letter());
        throw invalid(letter, "use one of: " + known.sorted().collect(Collectors.joining(" ")));
    }

    FormatField<T> byName(String name) {
        Stream<String> known = fields.stream().map(FormatField::name).filter(one -> !one.isEmpty());
        return named(name).orElseThrow(() -> invalid(name, Spelling.advice(name, known.toList())));
    }

    private InputException invalid(Object field, String remedy) {
        return new InputException(command + ": error: Invalid format specification: " + field, remedy);
    }

    private Optional<FormatField<T>> named(String name) {
        return fields.stream()
                .filter(field -> !name.isEmpty() && field.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** Reads {@code -S}: letters or names, each perhaps after {@code +} or {@code -}. */
    Comparator<T> order(String keys) {
        Comparator<T> order = Comparator.comparingInt(unused -> 0);
        for (String item : Commas.items(keys)) {
            String bare = item.replaceFirst("^[-+]", "");
            // Letters need no comma between them.
            List<String> parts = bare.length() > 1 && named(bare).isPresent()
                    ? List.of(item)
                    : LETTER.matcher(item).results().map(MatchResult::group).toList();
            for (String part : parts) {
                String key = part.replaceFirst("^[-+]", "");
                Comparator<T> next = (key.length() == 1 ? byLetter(key.charAt(0)) : byName(key)).order();
                order = order.thenComparing(part.startsWith("-") ? next.reversed() : next);
            }
        }
        return order;
    }
}
