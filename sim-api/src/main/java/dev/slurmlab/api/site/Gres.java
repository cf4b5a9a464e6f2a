package dev.slurmlab.api.site;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Tres;
import java.util.ArrayList;
import java.util.List;

/**
 * A count of a generic resource, on a node or in a request.
 *
 * @param type empty if it has none; in a request, any type will then do
 */
public record Gres(String name, String type, long count) {

    @Override
    public String toString() {
        return name + (type.isEmpty() ? "" : ":" + type) + ":" + count;
    }

    /** The GPUs of every type in a list. */
    public static long gpus(List<Gres> list) {
        long count = 0;
        for (Gres gres : list) {
            count += gres.name.equals("gpu") ? gres.count : 0;
        }
        return count;
    }

    /** Whether a node's GRES is of the name, and any type, that a request asks for. */
    public boolean serves(Gres request) {
        return name.equalsIgnoreCase(request.name) && (request.type.isEmpty() || type.equalsIgnoreCase(request.type));
    }

    /** Whether it is a share of a GPU: a shard, or MPS. */
    public boolean isShared() {
        return name.equalsIgnoreCase("shard") || name.equalsIgnoreCase("mps");
    }

    /** Reads {@code --gres}: {@code name[:type][:count],...}, also with {@code gres/} before and {@code =} inside. */
    public static List<Gres> parseList(String text) {
        List<Gres> list = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            if (!item.isBlank() && !item.equalsIgnoreCase("none") && !item.equals("(null)")) {
                boolean prefixed = item.startsWith("gres/") || item.startsWith("gres:");
                list.add(parse(item.substring(prefixed ? 5 : 0).strip().replace('=', ':')));
            }
        }
        return List.copyOf(list);
    }

    /** Reads {@code name[:type][:count]}. */
    public static Gres parse(String item) {
        String[] parts = item.split(":", -1);
        if (parts.length > 3 || parts[0].isEmpty() || item.endsWith(":") || item.contains(":-")) {
            throw new InputException(
                    "'" + item.substring(0, Math.min(60, item.length())) + "' is not a generic resource",
                    "write name[:type][:count], such as gpu:2");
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
