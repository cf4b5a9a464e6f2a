package dev.slurmlab.analysis.internal.metrics;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.result.JobRecord;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A tally for every group of every {@link Dimension}. */
final class GroupTallies {
    private static final int EXACT_LIMIT = 2048;

    private final Dimension[] dimensions = Dimension.values();
    // By position among the dimensions. Most jobs share most groups with the one before.
    private final List<Map<String, Tally>> tallies = new ArrayList<>();
    private final String[] names = new String[dimensions.length];
    private final Tally[] found = new Tally[dimensions.length];
    private final ZoneId zone;
    private TimeSpan week = new TimeSpan(0, 0);
    private String weekName = "";

    GroupTallies(ZoneId zone) {
        this.zone = zone;
        for (int i = 0; i < dimensions.length; i++) {
            tallies.add(new HashMap<>());
        }
    }

    /** The tallies to which a job belongs. The array is reused by the next call. */
    Tally[] of(JobRecord job) {
        for (int i = 0; i < found.length; i++) {
            Dimension dimension = dimensions[i];
            String name = dimension == Dimension.WEEK ? weekOf(job) : dimension.groupOf(job, zone);
            if (!name.equals(names[i])) {
                names[i] = name;
                found[i] = tallies.get(i).computeIfAbsent(name, unused -> new Tally(EXACT_LIMIT));
            }
        }
        return found;
    }

    Map<Dimension, List<Summary.Group>> groups() {
        Map<Dimension, List<Summary.Group>> groups = new EnumMap<>(Dimension.class);
        for (int i = 0; i < dimensions.length; i++) {
            Dimension dimension = dimensions[i];
            Map<String, Tally> sorted = new TreeMap<>(dimension.order());
            sorted.putAll(tallies.get(i));
            List<Summary.Group> list = new ArrayList<>();
            sorted.forEach((name, tally) -> list.add(tally.toGroup(name)));
            groups.put(dimension, List.copyOf(list));
        }
        return groups;
    }

    // Calendar arithmetic is slow, and most jobs share a week with the one before.
    private String weekOf(JobRecord job) {
        if (job.submit() < week.start() || job.submit() >= week.end()) {
            LocalDate monday = Dimension.monday(job.submit(), zone);
            weekName = monday.toString();
            week = new TimeSpan(
                    monday.atStartOfDay(zone).toEpochSecond(),
                    monday.plusWeeks(1).atStartOfDay(zone).toEpochSecond());
        }
        return weekName;
    }
}
