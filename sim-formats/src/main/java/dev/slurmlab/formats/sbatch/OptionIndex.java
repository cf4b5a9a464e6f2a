package dev.slurmlab.formats.sbatch;

import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.text.Excerpts;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds one command's options as getopt_long does: by letter, by name, or by a prefix that only one name has. */
final class OptionIndex {
    static final OptionIndex SBATCH = new OptionIndex(SbatchOption.Clients.SBATCH);
    static final OptionIndex SRUN_SALLOC = new OptionIndex(SbatchOption.Clients.SRUN_SALLOC);

    private final Map<String, SbatchOption> byName = new LinkedHashMap<>();
    private final Map<Character, SbatchOption> byLetter = new HashMap<>();

    private OptionIndex(SbatchOption.Clients client) {
        for (SbatchOption option : SbatchOption.all()) {
            // What describes the job itself is taken from any command, so that every request can be written.
            boolean anywhere = option.status() == SbatchOption.Status.MODELLED;
            if (anywhere || option.clients() == SbatchOption.Clients.ALL || option.clients() == client) {
                byName.put(option.name(), option);
                if (!option.letter().isEmpty()) {
                    byLetter.put(option.letter().charAt(0), option);
                }
            }
        }
    }

    SbatchOption byLetter(char letter, String word) {
        SbatchOption option = byLetter.get(letter);
        if (option == null) {
            throw new InputException(
                    "unknown option " + Excerpts.quote(word), "use sbatch's options; a long one needs two dashes");
        }
        return option;
    }

    SbatchOption byName(String name) {
        SbatchOption exact = byName.get(name);
        if (exact != null) {
            return exact;
        }
        List<String> matches = startingWith(name);
        if (matches.size() == 1) {
            return byName(matches.get(0));
        }
        if (matches.size() > 1) {
            throw new InputException("option " + Excerpts.quote("--" + name) + " is ambiguous", choices(matches));
        }
        for (int length = Math.min(name.length(), 20); length > 1 && matches.isEmpty(); length--) {
            matches = startingWith(
                    name.substring(0, length).toLowerCase(Locale.ROOT).replace('_', '-'));
        }
        throw new InputException(
                "unknown option " + Excerpts.quote("--" + name),
                matches.isEmpty() ? "use sbatch's options" : choices(matches));
    }

    private List<String> startingWith(String prefix) {
        return byName.keySet().stream().filter(name -> name.startsWith(prefix)).toList();
    }

    private static String choices(List<String> names) {
        return "did you mean --" + String.join(" or --", names.subList(0, Math.min(8, names.size()))) + "?";
    }
}
