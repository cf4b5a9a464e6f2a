package dev.slurmlab.analysis.internal.study;

import com.google.common.collect.Maps;
import com.google.common.io.ByteSource;
import dev.slurmlab.analysis.metrics.Asked;
import dev.slurmlab.analysis.metrics.Breakdown;
import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.JobOutcome;
import dev.slurmlab.analysis.metrics.Measures;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run, measured for a question. */
public record Reading(Table table, Optional<Jobs> jobs, long ran) {
    /** The groups among which those who gain and lose are sought. */
    public static final List<Dimension> DIMENSIONS = List.of(
            Dimension.USER, Dimension.ACCOUNT, Dimension.PARTITION, Dimension.QOS, Dimension.SIZE, Dimension.GPUS);

    /** The figures of each group, and of each week of the headline's group. */
    record Table(Map<Group, Measures> groups, Map<Group, Measures> weeks) {}

    /** Adds jobs up to a table. */
    static final class Counter {
        final Breakdown groups;
        private final Breakdown weeks = new Breakdown(List.of(Dimension.WEEK), List.of());
        private final Predicate<Asked> inHeadline;

        Counter(Question question) {
            groups = new Breakdown(DIMENSIONS, question.chosen());
            inHeadline = question.group().test();
        }

        void add(JobOutcome job) {
            groups.add(job);
            if (inHeadline.test(job.asked())) {
                weeks.add(job);
            }
        }

        Table table(Scope scope) {
            return new Table(
                    groups.measure(scope), Maps.filterKeys(weeks.measure(scope), week -> week.isOf(Dimension.WEEK)));
        }
    }

    /** What is kept of a job that did not do its work. */
    record Setback(Fate fate, boolean ran, long waited, long sinceSubmit, long runTime, long timeLimit) {}

    /** A run's jobs. Memory follows only those that did not do their work. */
    record Jobs(ByteSource file, Scope scope, Map<Long, Setback> setbacks) {
        @Nullable
        Setback of(long key) {
            Setback own = setbacks.get(key);
            return own != null ? own : setbacks.get(JobKeys.whole(key));
        }
    }

    /** Reads what a {@link JobLog} wrote. */
    public static Reading of(ByteSource file, Scope scope, Question question) {
        Counter counter = new Counter(question);
        Map<Long, Setback> setbacks = new HashMap<>();
        long[] ran = {0};
        JobFile.read(file, row -> {
            JobOutcome job = row.job();
            counter.add(job);
            ran[0] += job.ran() ? 1 : 0;
            if (row.fate().isSetback()) {
                Setback setback = new Setback(
                        row.fate(), job.ran(), job.waited(), job.span().length(), job.runTime(), row.timeLimit());
                row.keys().forEach(key -> setbacks.put(key, setback));
            }
        });
        return new Reading(counter.table(scope), Optional.of(new Jobs(file, scope, setbacks)), ran[0]);
    }

    /** For a run of which only the figures were kept. */
    public static Reading of(Map<Group, Measures> groups) {
        return new Reading(
                new Table(groups, Map.of()),
                Optional.empty(),
                groups.getOrDefault(Group.ALL, Measures.UNKNOWN).count(Metric.STARTED));
    }

    public Map<Group, Measures> groups() {
        return table.groups;
    }
}
