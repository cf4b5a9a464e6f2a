package dev.slurmlab.analysis.fit;

import dev.slurmlab.api.result.JobRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/** One user's thousand jobs of a day are one piece of evidence, not a thousand. */
final class Bursts {
    private static final int MOST_OF_A_DAY = 20;

    private Bursts() {}

    /** A few of each burst, in a random order that is always the same. */
    static <T> Stream<T> thinned(List<T> all, Function<T, JobRecord> job) {
        List<T> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, new Random(1));
        Map<List<Object>, Integer> counts = new HashMap<>();
        List<T> kept = new ArrayList<>();
        for (T one : shuffled) {
            JobRecord row = job.apply(one);
            if (counts.merge(List.of(row.user(), row.uid(), row.submit() / 86_400), 1, Integer::sum) <= MOST_OF_A_DAY) {
                kept.add(one);
            }
        }
        return kept.stream();
    }
}
