package dev.slurmlab.inspect.sacct;

import static dev.slurmlab.inspect.printing.Commas.items;

import com.google.common.base.Splitter;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.store.query.JobQuery;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of sacct's options that the store answers: the window, the states and the job ids. */
final class Selection {
    private static final String JOB = "(\\d{1,18})(?:(_\\d+|\\+\\d+)|_\\[([-\\d,]+)])?(?:\\.(\\w+))?";

    private final SacctOptions options;
    private final ZoneId zone;
    private final List<JobState> states = new ArrayList<>();
    private final List<JobQuery.Id> ids = new ArrayList<>();
    private final Set<Long> asWholes = new HashSet<>();
    private final Set<Long> withBatchStep = new HashSet<>();
    private final Optional<TimeSpan> window;

    Selection(SacctOptions options, ZoneId zone, long now) {
        this.zone = zone;
        this.options = options;
        items(String.join(",", options.states)).forEach(name -> states.add(state(name)));
        // A comma inside brackets separates tasks, not jobs.
        Splitter.onPattern(",(?![^\\[]*])")
                .omitEmptyStrings()
                .split(String.join(",", options.jobs))
                .forEach(this::addJob);
        boolean whole = options.start.isEmpty() && options.end.isEmpty() && states.isEmpty();
        window = whole ? Optional.empty() : Optional.of(window(now));
    }

    /** Empty if the whole run is wanted. */
    Optional<TimeSpan> window() {
        return window;
    }

    boolean wants(JobState state) {
        return states.contains(state);
    }

    JobQuery query() {
        JobQuery query = new JobQuery().ids(ids);
        window.ifPresent(span -> query.window(span, states));
        return options.duplicates || options.completion ? query.everyRun() : query;
    }

    /** False if only steps of the job were named. */
    boolean wantsAllocation(JobRecord job) {
        return isAmong(asWholes, job);
    }

    /** False if only other steps of the job were named. */
    boolean wantsBatchStep(JobRecord job) {
        return isAmong(withBatchStep, job);
    }

    private boolean isAmong(Set<Long> named, JobRecord job) {
        return ids.isEmpty()
                || named.contains(job.id())
                || named.contains(job.jobId().number());
    }

    private TimeSpan window(long now) {
        long start = options.start.isEmpty() ? defaultStart(now) : time(options.start, now);
        boolean instant = !states.isEmpty() && (ids.isEmpty() || !options.start.isEmpty());
        long end = !options.end.isEmpty() ? time(options.end, now) : instant ? start : now;
        if (start > end) {
            throw new InputException(
                    "sacct: error: Start time (" + Times.format(start, zone) + ") requested is after end time ("
                            + Times.format(end, zone) + ").",
                    "give both -S and -E; \"now\" is the run's last moment, " + Times.format(now, zone));
        }
        return new TimeSpan(start, end == start || end == now ? end + 1 : end);
    }

    private long defaultStart(long now) {
        if (!ids.isEmpty()) {
            return 0;
        }
        // The question is asked once the run is over, so the job that ended last is not ending now.
        return states.isEmpty() ? time("today", now) : options.end.isEmpty() ? now + 1 : now;
    }

    private long time(String text, long now) {
        try {
            return Times.parsePast(text, now, zone);
        } catch (InputException e) {
            throw new InputException("Invalid time specification (pos=0): " + text, e.remedy());
        }
    }

    private void addJob(String text) {
        Matcher job = Pattern.compile(JOB).matcher(text.strip());
        if (!job.matches()) {
            throw new InputException(
                    "sacct: error: Bad job/step specified: " + text,
                    "write ids like 12, 12_3, 12_[1-4], 12+1 or 12.batch");
        }
        long id = Long.parseLong(job.group(1));
        if (job.group(3) == null) {
            ids.add(new JobQuery.Id(id, Objects.requireNonNullElse(job.group(2), "")));
        } else {
            HostList.expand("_[" + job.group(3) + "]").forEach(task -> ids.add(new JobQuery.Id(id, task)));
        }
        if (job.group(4) == null) {
            asWholes.add(id);
        }
        if (job.group(4) == null || job.group(4).equals("batch")) {
            withBatchStep.add(id);
        }
    }

    private static JobState state(String name) {
        return JobState.parse(name)
                .orElseThrow(() -> new InputException(
                        "sacct: error: Unknown job state: " + name,
                        "use any of "
                                + Stream.of(JobState.values())
                                        .map(JobState::code)
                                        .collect(Collectors.joining(", "))));
    }
}
