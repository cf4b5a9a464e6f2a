package dev.slurmlab.formats.sbatch;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.formats.text.Excerpts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The spellings of generic resources in a request. */
public final class GresText {
    private static final String GPU = "gpu";

    private GresText() {}

    /** Reads {@code --gres}: {@code name[:type][:count],...}, also with {@code gres/} before and {@code =} inside. */
    public static List<Gres> parse(String text) {
        List<Gres> list = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            if (!item.isBlank() && !item.equalsIgnoreCase("none") && !item.equals("(null)")) {
                boolean prefixed = item.startsWith("gres/") || item.startsWith("gres:");
                list.add(item(item.substring(prefixed ? 5 : 0).strip().replace('=', ':')));
            }
        }
        return List.copyOf(list);
    }

    /** Reads {@code --gpus} and its kin: {@code [type:]count,...}. Three parts name another resource. */
    static List<Gres> parseGpus(String text) {
        List<Gres> list = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            list.add(item(item.indexOf(':') == item.lastIndexOf(':') ? GPU + ":" + item : item));
        }
        return List.copyOf(list);
    }

    static String format(List<Gres> list) {
        return list.stream().map(Gres::toString).collect(Collectors.joining(","));
    }

    static String formatGpus(List<Gres> list) {
        return list.stream()
                .map(gres -> gres.name().equals(GPU)
                        ? gres.toString().substring(GPU.length() + 1)
                        : gres.name() + ":" + gres.type() + ":" + gres.count())
                .collect(Collectors.joining(","));
    }

    private static Gres item(String item) {
        String[] parts = item.split(":", -1);
        if (parts.length > 3 || parts[0].isEmpty() || item.endsWith(":") || item.contains(":-")) {
            throw new InputException(
                    Excerpts.quote(item) + " is not a generic resource", "write name[:type][:count], such as gpu:2");
        }
        if (parts.length == 3) {
            return new Gres(parts[0], parts[1], Tres.parseCount(parts[2]));
        }
        if (parts.length == 2 && parts[1].matches("\\d+[kKmMgGtTpP]?")) {
            return new Gres(parts[0], "", Tres.parseCount(parts[1]));
        }
        return new Gres(parts[0], parts.length == 2 ? parts[1] : "", 1);
    }
}
