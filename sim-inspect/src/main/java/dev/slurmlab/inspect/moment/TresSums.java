package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Gres;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Sums of TRES that leave out what is zero. */
public final class TresSums {
    private TresSums() {}

    static Tres add(Tres sum, String name, long amount) {
        return amount == 0 ? sum : sum.with(name, sum.get(name) + amount);
    }

    /** A typed GRES counts with and without its type. */
    static Tres add(Tres sum, Gres kind, long count) {
        Tres untyped = add(sum, "gres/" + kind.name(), count);
        return kind.type().isEmpty() ? untyped : add(untyped, "gres/" + kind.name() + ":" + kind.type(), count);
    }

    /** GRES and licences are tracked only where AccountingStorageTRES names them. */
    public static Tres tracked(Tres all, Predicate<String> isNamed) {
        Tres kept = Tres.NONE;
        for (String name : all.names()) {
            if (name.indexOf('/') < 0 || isNamed.test(name)) {
                kept = kept.with(name, all.get(name));
            }
        }
        return kept;
    }

    /** The amounts whose names begin with a prefix such as {@code license/}, by the rest of the name. */
    public static Map<String, Long> under(String prefix, Tres all) {
        Map<String, Long> found = new LinkedHashMap<>();
        for (String name : all.names()) {
            if (name.startsWith(prefix)) {
                found.put(name.substring(prefix.length()), all.get(name));
            }
        }
        return found;
    }
}
