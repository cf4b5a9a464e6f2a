package dev.slurmlab.analysis.metrics;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.JobId;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.store.RunStore;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Summary} of a run. A job is in the divisions that its record names, and in the groups in focus that its original request is in. */
public final class SummaryCollector extends OutcomeCollector {
    private final Breakdown breakdown;
    private final List<Group> focus;
    private final Breakdown inFocus;
    private final Map<JobState, Long> states = new EnumMap<>(JobState.class);
    private final Causes rejections = new Causes();
    private final Causes neverStarted = new Causes();
    private final Causes suspenders = new Causes();
    private @Nullable Site site;
    private @Nullable Defaults defaults;
    private long rowsLeftOut;

    public SummaryCollector() {
        this(List.of(Dimension.values()), List.of());
    }

    /** Fewer dimensions save most of the time for a caller that shows only the totals. */
    public SummaryCollector(List<Dimension> dimensions, List<Group> focus) {
        this.focus = focus;
        breakdown = new Breakdown(dimensions, List.of());
        inFocus = new Breakdown(List.of(), focus);
    }

    /** Notes how many rows of the input could not be read. */
    public void rowsLeftOut(long rows) {
        rowsLeftOut = rows;
    }

    @Override
    public void began(Site site, long time) {
        super.began(site, time);
        this.site = site;
    }

    @Override
    public void rejected(Rejection rejection) {

        Submission job = rejection.submission();
        rejected(
                defaults().complete(job.original().orElse(job), 0, weekOf(rejection.time())),
                rejection.time(),
                JobRecords.whyRejected(rejection.message(), rejection.detail()),
                job.location().toString());
    }

    /** Counts a refused submission of a stored run, which keeps only its user. */
    public void rejected(RunStore.Rejected job) {
        rejected(
                Asked.by(job.user(), weekOf(job.time())),
                job.time(),
                JobRecords.whyRejected(job.message(), job.detail()),
                "job " + (job.label() != 0 ? job.label() : job.name()) + " of " + job.user());
    }

    private void rejected(Asked asked, long time, String cause, String example) {
        submitted(time);
        JobOutcome job = turnedAway(asked, time, Amount.REJECTED);
        if (job.jobs() > 0) {
            breakdown.add(job);
            inFocus.add(job);
            rejections.add(cause, 1, example);
        }
    }

    @Override
    protected void accept(JobOutcome job, JobRecord record, @Nullable Submission submission) {
        breakdown.add(job);
        if (!focus.isEmpty()) {
            int component = (int) Math.max(0, JobId.parse(record.displayId()).component());
            inFocus.add(
                    submission == null
                            ? job
                            : job.withRequest(defaults()
                                    .complete(
                                            submission.original().orElse(submission),
                                            component,
                                            job.asked().week())));
        }
        if (job.jobs() > 0) {
            states.merge(record.state(), job.jobs(), Long::sum);
            record.suspenders()
                    .forEach(one -> suspenders.add(
                            "for jobs of " + one.user(),
                            one.times(),
                            "job " + record.displayId() + " for job " + one.jobId()));
        }
        if (job.jobs() > 0 && !job.started()) {
            neverStarted.add(JobRecords.whyNotStarted(record), job.jobs(), "job " + record.displayId());
        }
    }

    /** The figures, once the run has {@link #ended}. */
    public Summary summary() {
        Scope scope = scope();
        Map<Group, Measures> groups = breakdown.measure(scope);
        inFocus.measure(scope).forEach(groups::putIfAbsent);
        return new Summary(
                scope,
                groups,
                focus,
                rowsLeftOut,
                new EnumMap<>(states),
                rejections.commonestFirst(),
                neverStarted.commonestFirst(),
                suspenders.commonestFirst());
    }

    private Defaults defaults() {
        defaults = defaults == null ? new Defaults(requireNonNull(site)) : defaults;
        return defaults;
    }
}
