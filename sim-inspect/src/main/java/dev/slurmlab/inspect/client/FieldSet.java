package dev.slurmlab.inspect.client;

import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.text.Spelling;
import dev.slurmlab.inspect.printing.Commas;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The fields of one command. */
record FieldSet<T>(String command, List<FormatField<T>> fields) {
    List<FormatField<T>> lettered() {
        return fields.stream()
                .filter(field -> field.letter() != FormatField.NO_LETTER)
                .toList();
    }

    FormatField<T> byLetter(char letter) {
        return lettered().stream()
                .filter(field -> field.letter() == letter)
                .findFirst()
                .orElseThrow(() -> new InputException(
                        command + ": error: Invalid format specification: " + letter,
                        "use one of: "
                                + lettered().stream()
                                        .map(field -> "%" + field.letter())
                                        .sorted()
                                        .collect(Collectors.joining(" "))));
    }

    FormatField<T> byName(String name) {
        return named(name)
                .orElseThrow(() -> new InputException(
                        command + ": error: Invalid format specification: " + name,
                        Spelling.advice(
                                name,
                                fields.stream()
                                        .map(FormatField::name)
                                        .filter(known -> !known.isEmpty())
                                        .toList())));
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
            List<String> parts = bare.length() > 1 && named(bare).isPresent()
                    ? List.of(item)
                    : Pattern.compile("[-+]?[^-+]")
                            .matcher(item)
                            .results()
                            .map(java.util.regex.MatchResult::group)
                            .toList();
            for (String part : parts) {
                String key = part.replaceFirst("^[-+]", "");
                Comparator<T> next = (key.length() == 1 ? byLetter(key.charAt(0)) : byName(key)).order();
                order = order.thenComparing(part.startsWith("-") ? next.reversed() : next);
            }
        }
        return order;
    }
}
