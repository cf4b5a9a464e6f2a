package dev.slurmlab.formats.replay;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.SubmitReplay;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.history.Export;
import dev.slurmlab.formats.history.Hindsight;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.ReadOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a site's files mean together, for every command that replays its history: the window, the site as it was when
 * that began, and the jobs. Give it each record, and then {@link #finish}.
 */
public final class SiteHistory implements Hindsight {

    private final Optional<Site> files;
    private final Export export;
    private final Coverage coverage;
    private final Links links;
    private final Optional<Proofs> proofs;
    private final Map<JobRecord, Location> inDoubt = new LinkedHashMap<>();
    private final Optional<Leftovers> leftovers;
    private final boolean wantsOriginals;
    private boolean namesPreemptions;
    private boolean keepsLimits;
    private @Nullable Window window;

    /** {@code files} is the site as they describe it, before any change to its nodes, partitions or accounts. */
    public SiteHistory(Optional<Site> files, Export export, List<String> columns) {
        this.files = files;
        this.export = export;
        wantsOriginals = files.filter(site -> !site.scripts().isEmpty()
                        && SubmitReplay.of(site.settings()).readsSubmitLine())
                .isPresent();
        coverage = newCoverage();
        links = new Links(columns);
        proofs = files.map(site -> new Proofs(site, export));
        leftovers = files.map(Leftovers::new);
    }

    /** For one of several exports that are imported together. */
    public Coverage newCoverage() {
        return new Coverage(files, export.window().map(Window::until).orElse(Times.UNKNOWN));
    }

    /** Reads the history once. */
    public static SiteHistory of(Optional<Site> files, Export export, History history, Warnings warnings) {
        return new SiteHistory(files, export, history.columns()).read(history, warnings);
    }

    public SiteHistory read(History history, Warnings warnings) {
        history.requireReplayable();
        history.forEach(this::add);
        finish(warnings);
        return this;
    }

    /** Leaves today's limits as they are, whatever ran before: the question is about the present. */
    public void keepLimits() {
        keepsLimits = true;
    }

    /** A history's jobs, where its site is unknown. */
    public static Workload workloadOf(History history, ReadOptions options) {
        return history.workload(of(Optional.empty(), Export.NONE, history, options.warnings()));
    }

    public void add(JobRecord job, Location where) {
        coverage.add(job);
        namesPreemptions |= job.requeued() && job.state() == JobState.PREEMPTED;
        if (Coverage.isInDoubt(job)) {
            inDoubt.put(job, where);
        } else {
            learn(job, where);
        }
    }

    private void learn(JobRecord job, Location where) {
        links.add(job);
        if (proofs.isPresent()) {
            proofs.get().add(job, job.end() == Times.UNKNOWN ? coverage.lastKnown() : job.end(), where);
        }
    }

    public void finish(Warnings warnings) {
        inDoubt.forEach((job, where) -> learn(coverage.bounded(job), where));
        inDoubt.entrySet().stream()
                .filter(row -> coverage.isRunaway(row.getKey()))
                .findFirst()
                .ifPresent(first -> coverage.warnOfRunaways(first.getValue(), warnings));
        inDoubt.clear();
        window = coverage.window(export.window());
        proofs.ifPresent(proven -> proven.finish(window(), coverage, keepsLimits, warnings));
    }

    /** The site, or a variant of it, as it must have been for this history to happen. */
    public Site amend(Site site) {
        return proofs.map(proven -> proven.applyTo(site)).orElse(site);
    }

    /** The part of {@link #amend} that {@link #keepLimits} leaves out. */
    public Site raiseLimits(Site site) {
        return proofs.map(proven -> proven.raise(site)).orElse(site);
    }

    @Override
    public Window window() {
        return requireNonNull(window);
    }

    @Override
    public JobRecord bounded(JobRecord job) {
        return coverage.bounded(job);
    }

    @Override
    public boolean wantsOriginals() {
        return wantsOriginals;
    }

    @Override
    public boolean hidesPreemptions() {
        return !namesPreemptions && files.filter(Site::preempts).isPresent();
    }

    @Override
    public JobRequest.Builder complete(
            JobRequest.Builder builder, JobRecord job, Optional<JobRequest> typed, Location where, Tally tally) {
        String reservation = ProvenReservations.of(job);
        if (!reservation.isEmpty()
                && proofs.filter(proven -> proven.reservations.defines(job)).isPresent()) {
            builder.reservation(reservation);
        } else if (!reservation.isEmpty()) {
            tally.note(
                    where,
                    "the job was in a reservation that no file defines ('sacctmgr -P show reservation' lists past ones); it is replayed outside it");
        }
        leftovers.ifPresent(gone -> gone.drop(builder, job, message -> tally.note(where, message)));
        return links.restore(builder, job, typed);
    }
}
