package dev.slurmlab.api.site;

import dev.slurmlab.api.Tres;
import java.util.Collections;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** The limits set on one association or QOS, without anything inherited. */
public record Limits(Map<Limit, Long> counts, Map<Limit, Tres> amounts) {
    public static final Limits NONE = new Limits(Map.of(), Map.of());

    public Limits {
        counts = Collections.unmodifiableMap(new TreeMap<>(counts));
        amounts = Collections.unmodifiableMap(new TreeMap<>(amounts));
    }

    public OptionalLong count(Limit limit) {
        Long value = counts.get(limit);
        return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }

    public Tres tres(Limit limit) {
        return amounts.getOrDefault(limit, Tres.NONE);
    }

    /** Sets a limit that is one number; a negative value clears it. */
    public Limits with(Limit limit, long value) {
        Map<Limit, Long> changed = new TreeMap<>(counts);
        changed.compute(limit, (key, old) -> value < 0 ? null : value);
        return new Limits(changed, amounts);
    }

    /** Merges amounts into a TRES limit; a negative amount clears its entry. */
    public Limits with(Limit limit, Tres value) {
        Tres merged = tres(limit).merge(value);
        Map<Limit, Tres> changed = new TreeMap<>(amounts);
        changed.compute(limit, (key, old) -> merged.isEmpty() ? null : merged);
        return new Limits(counts, changed);
    }
}
