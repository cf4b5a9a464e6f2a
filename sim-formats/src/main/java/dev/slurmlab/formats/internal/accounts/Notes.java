package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.text.ReadOptions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Counts the rows that were dropped or guessed at, to give one warning for each cause. */
final class Notes {
    private final Map<String, Location> firstPlaces = new LinkedHashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private final ReadOptions options;

    Notes(ReadOptions options) {
        this.options = options;
    }

    void add(Location where, String cause) {
        if (options.strict()) {
            throw new InputException(where, cause, "correct the file, or leave out --strict");
        }
        firstPlaces.putIfAbsent(cause, where);
        counts.merge(cause, 1, Integer::sum);
    }

    void flush() {
        firstPlaces.forEach((cause, where) -> {
            int count = counts.getOrDefault(cause, 1);
            options.warnings().warn(where, count == 1 ? cause : cause + " (" + count + " times, first here)");
        });
        firstPlaces.clear();
        counts.clear();
    }
}
