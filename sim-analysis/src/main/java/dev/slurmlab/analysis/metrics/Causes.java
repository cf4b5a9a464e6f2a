package dev.slurmlab.analysis.metrics;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts jobs by the cause for which they did not run, keeping the first example of each. */
final class Causes {
    private final Map<String, Summary.Cause> causes = new TreeMap<>();

    void add(String cause, long jobs, String example) {
        causes.merge(
                cause,
                new Summary.Cause(cause, jobs, example),
                (first, next) -> new Summary.Cause(cause, first.jobs() + jobs, first.example()));
    }

    List<Summary.Cause> commonestFirst() {
        List<Summary.Cause> list = new ArrayList<>(causes.values());
        list.sort((one, other) -> Long.compare(other.jobs(), one.jobs()));
        return List.copyOf(list);
    }
}
