package dev.slurmlab.formats.sbatch;

import dev.slurmlab.api.site.Gres;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The spellings of generic resources in a request. */
final class GresText {
    private static final String GPU = "gpu";

    private GresText() {}

    /** Reads {@code --gpus} and its kin: {@code [type:]count,...}. Three parts name another resource. */
    static List<Gres> parseGpus(String text) {
        List<Gres> list = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            list.add(Gres.parse(item.indexOf(':') == item.lastIndexOf(':') ? GPU + ":" + item : item));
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
}
