package dev.slurmlab.web;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.slurmlab.analysis.metrics.JobRecords;
import dev.slurmlab.analysis.report.Bins;
import dev.slurmlab.analysis.report.Extremes;
import dev.slurmlab.analysis.report.Load;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.store.RunStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Stream;

/** The jobs of one stored run, held in memory so that any page of its table and any zoom of its charts is quick. */
final class RunIndex {
    private static final int BYTES_PER_JOB = 250;
    private static final int PAGE = 50;
    private static final int MOST_PAGES = 200;
    private static final int BINS = 400;
    private static final int MOST_BOXES = 4000;

    private record Row(
            String id,
            long number,
            String user,
            String account,
            String partition,
            JobState state,
            int cpus,
            int gpus,
            long submit,
            long queuedFrom,
            long queuedUntil,
            long start,
            long end,
            int tasks,
            String nodes) {
        long waited() {
            return queuedUntil - queuedFrom;
        }

        long area() {
            return ran() * cpus;
        }

        long ran() {
            return start == Times.UNKNOWN ? 0 : end - start;
        }
    }

    private static final Map<String, Comparator<Row>> ORDERS = Map.of(
            "job_id",
            Comparator.comparingLong(Row::number),
            "user",
            Comparator.comparing(Row::user),
            "partition",
            Comparator.comparing(Row::partition),
            "state",
            Comparator.comparing(Row::state),
            "cpus",
            Comparator.comparingInt(Row::cpus),
            "gpus",
            Comparator.comparingInt(Row::gpus),
            "submit",
            Comparator.comparingLong(Row::submit),
            "wait_s",
            Comparator.comparingLong(Row::waited),
            "ran_s",
            Comparator.comparingLong(Row::ran));

    private final List<Row> rows;
    private final TimeSpan whole;
    private final Extremes queue;

    RunIndex(Path folder) {
        Interner<String> texts = Interners.newStrongInterner();
        try (RunStore store = RunStore.open(folder);
                Stream<JobRecord> jobs = store.jobs()) {
            if (store.jobCount() > Runtime.getRuntime().maxMemory() / 2 / BYTES_PER_JOB) {
                throw new Refusal(
                        413,
                        "the run has too many jobs to explore in this much memory",
                        "start serve with more, for example with JAVA_OPTS=-Xmx8g");
            }
            whole = new TimeSpan(store.began(), Math.max(store.began() + 1, store.ended()));
            rows = jobs.map(job -> {
                        TimeSpan queued = JobRecords.queued(job, whole.end());
                        Tres size = job.started() ? job.allocated() : job.requested();
                        return new Row(
                                job.displayId(),
                                job.jobId().number(),
                                texts.intern(job.user()),
                                texts.intern(job.account()),
                                texts.intern(job.partition()),
                                job.state(),
                                Ints.saturatedCast(size.get(Tres.CPU)),
                                Ints.saturatedCast(size.get(Tres.GPU)),
                                job.submit(),
                                queued.start(),
                                queued.end(),
                                job.start(),
                                job.end() == Times.UNKNOWN ? Math.max(job.start(), whole.end()) : job.end(),
                                Ints.saturatedCast(job.jobId().count()),
                                texts.intern(job.wholeNodeList()));
                    })
                    .toList();
        }
        Extremes.Builder waits = new Extremes.Builder(whole);
        for (Row row : rows) {
            waits.add(new TimeSpan(row.queuedFrom, row.queuedUntil), row.tasks);
        }
        queue = waits.build();
    }

    /** Each word of {@code search} must be the job's id, user, account, partition or state, or the beginning of one. */
    Json page(String search, String sort, int page) {
        Comparator<Row> order = ORDERS.get(sort.replaceFirst("^-", ""));
        if (order == null || page < 0 || page >= MOST_PAGES) {
            throw new Refusal(
                    400,
                    "there is no such order or page",
                    "sort by a column, and search to reach beyond page " + MOST_PAGES);
        }
        List<String> words = Splitter.on(' ').omitEmptyStrings().limit(8).splitToList(search);
        List<Row> found = words.isEmpty()
                ? rows
                : rows.stream().filter(row -> matches(row, words)).toList();
        List<Row> first = found.stream()
                .collect(Comparators.least(
                        (page + 1) * PAGE,
                        (sort.startsWith("-") ? order.reversed() : order).thenComparingLong(Row::number)));
        return Json.object()
                .put("total", found.size())
                .put("page_size", PAGE)
                .put(
                        "jobs",
                        first.stream()
                                .skip((long) page * PAGE)
                                .map(RunIndex::json)
                                .toList());
    }

    private static boolean matches(Row row, List<String> words) {
        for (String word : words) {
            if (!begins(row.id, word)
                    && !begins(row.user, word)
                    && !begins(row.account, word)
                    && !begins(row.partition, word)
                    && !begins(row.state.name(), word)) {
                return false;
            }
        }
        return true;
    }

    private static boolean begins(String text, String word) {
        return text.regionMatches(true, 0, word, 0, word.length());
    }

    private static Json json(Row row) {
        return Json.object()
                .put("job_id", row.id)
                .put("user", row.user)
                .put("partition", row.partition)
                .put("state", row.state.name())
                .put("cpus", row.cpus)
                .put("gpus", row.gpus)
                .put("submit", row.submit)
                .put("start", row.start == Times.UNKNOWN ? null : row.start)
                .put("end", row.end)
                .put("wait_s", row.waited())
                .put("ran_s", row.ran())
                .put("nodes", row.nodes);
    }

    /** The means over even steps of a stretch of time, and its largest jobs with their nodes. */
    Json zoom(long from, long until) {
        long start = Math.max(whole.start(), Math.min(from, whole.end() - 1));
        TimeSpan span = new TimeSpan(start, Math.max(start + 1, Math.min(until, whole.end())));
        Bins bins = Bins.atMost(BINS, span);
        Load waiting = new Load(bins);

        Load cpus = new Load(bins);
        Queue<Row> largest = new PriorityQueue<>(Comparator.comparingLong(Row::area));
        int placed = 0;
        for (Row row : rows) {
            if (row.queuedFrom < span.end() && row.queuedUntil > span.start()) {
                waiting.add(new TimeSpan(row.queuedFrom, row.queuedUntil), row.tasks);
            }
            if (row.start != Times.UNKNOWN && row.start < span.end() && row.end > span.start()) {
                cpus.add(new TimeSpan(row.start, row.end), row.cpus);
                if (!row.nodes.isEmpty()) {
                    placed++;
                    if (largest.size() < MOST_BOXES) {
                        largest.add(row);
                    } else if (row.area() > largest.element().area()) {
                        largest.remove();
                        largest.add(row);
                    }
                }
            }
        }
        List<Json> drawn = new ArrayList<>();
        int boxes = 0;
        for (Row row : largest.stream()
                .sorted(Comparator.comparingLong(Row::area).reversed())
                .toList()) {
            List<String> nodes = HostList.expand(row.nodes);
            boxes += nodes.size();
            if (boxes > MOST_BOXES && !drawn.isEmpty()) {
                break;
            }
            drawn.add(json(row).put("on", nodes));
        }
        Extremes.Ranges ranges = queue.ranges(bins);
        return Json.object()
                .put("began", whole.start())
                .put("ended", whole.end())
                .put("from", span.start())
                .put("until", span.end())
                .put("step_s", bins.width())
                .put("times", Doubles.asList(bins.middles()))
                .put("waiting", Doubles.asList(waiting.means()))
                .put("most_waiting", Doubles.asList(ranges.greatest()))
                .put("peak", ranges.peak())
                .put("peak_at", ranges.peakAt())
                .put("cpus", Doubles.asList(cpus.means()))
                .put("placed", placed)
                .put("jobs", drawn);
    }
}
