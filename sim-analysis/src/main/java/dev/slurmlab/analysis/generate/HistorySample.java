package dev.slurmlab.analysis.generate;

import com.google.common.collect.Sets;
import dev.slurmlab.analysis.metrics.RequestSize;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.inspect.run.JobEvents;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.random.MersenneTwister;
import org.apache.commons.math3.random.RandomGenerator;

/**
 * A bounded random sample of a history's bursts. Drawing whole bursts keeps what a fitted curve would lose: which user
 * asks for which size, limit and run time, and how many such jobs come at once.
 */
final class HistorySample implements JobSource {
    private static final int MOST_BURSTS = 10_000;
    private static final int LONGEST_BURST = 200;
    private static final long BURST_GAP = 60;

    private final List<List<Draft>> bursts = new ArrayList<>();
    private final double[] hourCounts = new double[Rhythm.HOURS];
    private final RandomGenerator sampler = new MersenneTwister(0);
    private final Site site;
    private final long origin;
    private final int cpusPerNode;
    private List<Draft> current = new ArrayList<>();
    private long burstsSeen;
    private long first;
    private long last;
    private double cpuSeconds;

    HistorySample(Workload history, Site site, Predicate<JobRequest> canRun, Warnings warnings) {
        this.site = site;
        // A history without a date is taken to begin on a Monday, as the new workload does.
        origin = history.origin()
                .orElse(LocalDate.of(2025, 3, 3).atStartOfDay(site.zone()).toEpochSecond());
        cpusPerNode = Pool.of(site.cluster(), new Pool.Need("", "", "", 0, 0)).cpusPerNode();
        try (Stream<Submission> jobs = JobEvents.submissions(history)) {
            jobs.forEach(this::add);
        }
        dropImpossible(canRun, warnings);
        if (sampledWork() == 0) {
            throw new InputException(
                    "the history has no job that ran and that this cluster could run",
                    "see why with: slurmlab check CONFIG --workload HISTORY");
        }
    }

    private void add(Submission job) {
        if (burstsSeen == 0) {
            first = job.time();
        }
        boolean continues = !current.isEmpty()
                && current.size() < LONGEST_BURST
                && job.time() - last <= BURST_GAP
                && current.get(0).request().user().equals(job.request().user());
        if (!continues) {
            beginBurst(job.time());
        }
        Draft draft = draft(job);
        current.add(draft);
        cpuSeconds += draft.cpuSeconds();
        last = job.time();
    }

    private void beginBurst(long time) {
        current = new ArrayList<>();
        hourCounts[Rhythm.hourOfWeek(origin + time, site.zone())]++;
        long slot = (long) (sampler.nextDouble() * ++burstsSeen);
        if (bursts.size() < MOST_BURSTS) {
            bursts.add(current);
        } else if (slot < MOST_BURSTS) {
            bursts.set((int) slot, current);
        }
    }

    /** Leaves out what ties a job to its moment or to other jobs. */
    private Draft draft(Submission job) {
        JobRequest request = JobEvents.timeless(job.request())
                .array(job.arrayJob() > 0 ? "" : job.request().array())
                .flags(Sets.difference(job.request().flags(), Set.of(JobRequest.Flag.HOLD)))
                .build();
        long limit = request.timeLimit() > 0 ? request.timeLimit() : Durations.UNLIMITED;
        long seconds = job.runTime() == Submission.UNTIL_KILLED ? limit : Math.min(limit, job.runTime());
        // Such a job ended by a cancellation, which is not copied.
        boolean endless = job.neverRan()
                || seconds >= Durations.UNLIMITED
                || (job.runTime() == Submission.UNTIL_KILLED
                        && job.cancelAfter().isPresent());
        double held = endless ? 0 : (double) seconds * new JobId(0, -1, request.array(), -1).count();
        long whole = request.sharing() == JobRequest.Sharing.EXCLUSIVE ? RequestSize.nodes(request) * cpusPerNode : 0;
        return new Draft(
                request,
                endless ? 0 : job.runTime(),
                job.endState(),
                held * Math.max(whole, RequestSize.cpus(request)),
                held * RequestSize.gpus(request));
    }

    private void dropImpossible(Predicate<JobRequest> canRun, Warnings warnings) {
        long before = sampledJobs();
        double work = sampledWork();
        Map<JobRequest, Boolean> verdicts = new HashMap<>();
        bursts.forEach(burst -> burst.removeIf(draft -> !verdicts.computeIfAbsent(draft.request(), canRun::test)));
        bursts.removeIf(List::isEmpty);
        if (sampledJobs() < before) {
            cpuSeconds *= sampledWork() / work;
            warnings.warn(
                    Location.NONE,
                    (before - sampledJobs()) + " of the " + before
                            + " jobs sampled from the history could never run on this cluster, and are left out");
        }
    }

    void rename(MadeUpNames names) {
        bursts.forEach(burst -> burst.replaceAll(job ->
                new Draft(names.in(job.request()), job.runTime(), job.endState(), job.cpuSeconds(), job.gpuSeconds())));
    }

    private long sampledJobs() {
        return bursts.stream().mapToLong(List::size).sum();
    }

    private double sampledWork() {
        return bursts.stream().flatMap(List::stream).map(Draft::cpuSeconds).reduce(0.0, Double::sum);
    }

    double seconds() {
        return Math.max(3600, last - first);
    }

    double busyCpus() {
        return cpuSeconds / seconds();
    }

    /** Bursts an hour, for each hour of the week. Hours that the history does not cover get the mean. */
    double[] hourWeights() {
        int[] occurrences = new int[Rhythm.HOURS];
        for (long time = first; time < last + 3600; time += 3600) {
            occurrences[Rhythm.hourOfWeek(origin + time, site.zone())]++;
        }
        double mean = burstsSeen * 3600.0 / seconds();
        return IntStream.range(0, Rhythm.HOURS)
                .mapToDouble(hour ->
                        occurrences[hour] == 0 ? mean : Math.max(mean / 100, hourCounts[hour] / occurrences[hour]))
                .toArray();
    }

    @Override
    public List<Draft> drawBurst(RandomGenerator random) {
        return bursts.get((int) (random.nextDouble() * bursts.size()));
    }
}
