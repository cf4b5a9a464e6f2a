package dev.slurmlab.analysis.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A choice for each knob of a search. */
record Point(List<Integer> choices) {
    static Point today(int knobs) {
        return new Point(Collections.nCopies(knobs, Knob.UNCHANGED));
    }

    int of(int knob) {
        return choices.get(knob);
    }

    Point with(int knob, int choice) {
        List<Integer> next = new ArrayList<>(choices);
        next.set(knob, choice);
        return new Point(List.copyOf(next));
    }

    IntStream changed() {
        return IntStream.range(0, choices.size()).filter(knob -> of(knob) != Knob.UNCHANGED);
    }

    /** As {@code --set} takes them. What one knob needs gives way to what another is set to. */
    List<String> changes(List<Knob> knobs) {
        Map<String, String> byKey = new LinkedHashMap<>();
        changed()
                .forEach(knob ->
                        knobs.get(knob).needs().forEach(need -> byKey.put(need.substring(0, need.indexOf('=')), need)));
        changed()
                .forEach(
                        knob -> byKey.put(knobs.get(knob).key(), knobs.get(knob).change(of(knob))));
        return List.copyOf(byKey.values());
    }
}
