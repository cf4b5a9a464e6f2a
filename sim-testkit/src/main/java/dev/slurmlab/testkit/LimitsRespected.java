package dev.slurmlab.testkit;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.testkit.BindingLimits.Bound;
import dev.slurmlab.testkit.BindingLimits.Member;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Behind {@link Invariants#assertLimitsRespected}. */
final class LimitsRespected {
    private final Run run;
    private final Site site;
    private final BindingLimits rules;

    LimitsRespected(Run run, Site site) {
        this.run = run;
        this.site = site;
        rules = new BindingLimits(site);
    }

    void verify() {
        for (Start start : run.starts()) {
            verifyPartition(start);
            verifyThrottle(start);
            if (site.enforces("limits")) {
                verifyCounts(start);
                start.job().tres().names().stream()
                        .filter(tres -> isTracked(tres) && !isUnaskedType(start.job(), tres))
                        .forEach(tres -> verifyTres(start, tres));
            }
        }
        if (site.enforces("limits") && !run.has(AdminCommand.Verb.UPDATE_JOB)) {
            run.accepted().stream().filter(job -> job.partitions().size() == 1).forEach(this::verifySubmission);
        }
    }

    private static void verifyPartition(Start start) {
        HeldJob job = start.job();
        Partition partition = job.partition();
        int nodes = job.allocation().size();
        start.require(
                job.qos().has(Qos.Flag.PARTITION_TIME_LIMIT) || job.minutes() * 60 <= partition.maxTime(),
                "its limit exceeds the partition's MaxTime");
        start.require(
                job.qos().has(Qos.Flag.PARTITION_MAX_NODES) || nodes <= partition.maxNodes(),
                "%d nodes exceed the partition's MaxNodes",
                nodes);
        start.require(
                job.qos().has(Qos.Flag.PARTITION_MIN_NODES) || nodes >= partition.minNodes(),
                "%d nodes are below the partition's MinNodes",
                nodes);
    }

    private static void verifyThrottle(Start start) {
        String array = start.job().request().array();
        if (array.contains("%")) {
            String id = start.job().displayId();
            String prefix = id.substring(0, id.indexOf('_') + 1);
            long running = start.holders().stream()
                    .filter(job -> job.displayId().startsWith(prefix))
                    .count();
            start.require(
                    running <= Long.parseLong(array.substring(array.indexOf('%') + 1)),
                    "%d tasks of --array=%s then ran",
                    running,
                    array);
        }
    }

    private void verifyCounts(Start start) {
        long minutes = start.job().qos().has(Qos.Flag.USAGE_FACTOR_SAFE)
                ? (long) ((double) start.job().minutes()
                        * Math.min(1, start.job().qos().usageFactor()))
                : start.job().minutes();
        verify(
                start,
                BindingLimits.COUNT,
                List::size,
                Limit.GRP_JOBS,
                Limit.MAX_JOBS_PER_USER,
                Limit.MAX_JOBS_PER_ACCOUNT);
        verify(start, BindingLimits.COUNT, jobs -> minutes, Limit.MAX_WALL);
        if (site.enforces("safe")) {
            verify(start, BindingLimits.COUNT, jobs -> minutes, Limit.GRP_WALL);
        }
    }

    private void verifyTres(Start start, String tres) {
        HeldJob job = start.job();
        long own = job.tres().get(tres);
        long ownMinutes = minutesLeft(List.of(job), tres, job.start());
        verify(
                start,
                tres,
                jobs -> total(jobs, tres),
                Limit.GRP_TRES,
                Limit.MAX_TRES_PER_USER,
                Limit.MAX_TRES_PER_ACCOUNT);
        verify(start, tres, jobs -> own, Limit.MAX_TRES_PER_JOB);
        verify(start, tres, jobs -> own / job.allocation().size(), Limit.MAX_TRES_PER_NODE);
        verify(start, tres, jobs -> ownMinutes, Limit.MAX_TRES_MINS_PER_JOB);
        if (job.qos().usageFactor() > 0) {
            ToLongFunction<List<HeldJob>> committed = jobs -> minutesLeft(jobs, tres, start.time());
            verify(start, tres, committed, Limit.GRP_TRES_RUN_MINS);
            if (site.release().has(Release.Behaviour.MAX_TRES_RUN_MINS)) {
                verify(start, tres, committed, Limit.MAX_TRES_RUN_MINS_PER_USER, Limit.MAX_TRES_RUN_MINS_PER_ACCOUNT);
            }
            if (site.enforces("safe")) {
                verify(start, tres, jobs -> ownMinutes, Limit.GRP_TRES_MINS);
            }
        }
        for (Bound bound : rules.bounds(Member.of(job), Limit.MIN_TRES_PER_JOB, tres)) {
            boolean relative = site.accounts().qos().stream().anyMatch(qos -> qos.has(Qos.Flag.RELATIVE));
            start.require(relative || own >= bound.value(), "%s=%d is below %s", tres, own, bound.name());
        }
    }

    private void verify(Start start, String tres, ToLongFunction<List<HeldJob>> measure, Limit... limits) {
        for (Limit limit : limits) {
            for (Bound bound : rules.bounds(Member.of(start.job()), limit, tres)) {
                long used = measure.applyAsLong(start.counted().stream()
                        .filter(job -> bound.counts().test(Member.of(job)))
                        .toList());
                start.require(used <= bound.value(), "%s %d exceeds %s, %d", tres, used, bound.name(), bound.value());
            }
        }
    }

    /** A limit on one type of GRES lets through a request that names none. */
    private static boolean isUnaskedType(HeldJob job, String tres) {
        Demand demand = job.demand();
        return tres.contains(":")
                && Stream.of(demand.gresPerNode(), demand.gresPerJob(), demand.gresPerTask(), demand.gresPerSocket())
                        .flatMap(List::stream)
                        .noneMatch(gres -> tres.equalsIgnoreCase("gres/" + gres.name() + ":" + gres.type()));
    }

    /** GRES and licences can be limited only if the database tracks them. */
    private boolean isTracked(String tres) {
        return !tres.contains("/")
                || site.settings().options("AccountingStorageTRES").has(tres);
    }

    private static long total(List<HeldJob> jobs, String tres) {
        if (tres.equals(Tres.NODE)) {
            return jobs.stream()
                    .flatMapToInt(job -> Arrays.stream(job.allocation().nodes().toArray()))
                    .distinct()
                    .count();
        }
        return jobs.stream().mapToLong(job -> job.tres().get(tres)).sum();
    }

    /** The least that the controller can hold committed: it catches up with the time used only at its ticks. */
    private long minutesLeft(List<HeldJob> jobs, String tres, long now) {
        double seconds = 0;
        for (HeldJob job : jobs) {
            long left = Math.min(job.expectedEnd() - now, grantedSeconds(job) - Math.max(0, now - job.start()));
            seconds += (double) (job.tres().get(tres) * Math.max(0, left))
                    * Math.min(1, job.qos().usageFactor());
        }
        return (long) (seconds / 60);
    }

    /** The limit with which a job started; an administrator or a suspension may since have moved its end. */
    private long grantedSeconds(HeldJob job) {
        return run.starts().stream()
                .map(Start::job)
                .filter(first -> first.id() == job.id())
                .mapToLong(first -> first.minutes() * 60)
                .min()
                .orElseThrow();
    }

    private void verifySubmission(Run.Accepted job) {
        for (Limit limit :
                List.of(Limit.GRP_SUBMIT_JOBS, Limit.MAX_SUBMIT_JOBS_PER_USER, Limit.MAX_SUBMIT_JOBS_PER_ACCOUNT)) {
            for (Bound bound : rules.bounds(member(job), limit, BindingLimits.COUNT)) {
                long live = run.accepted().subList(0, run.accepted().indexOf(job) + 1).stream()
                        .filter(other ->
                                other.partitions().size() == 1 && bound.counts().test(member(other)))
                        .mapToLong(other -> liveTasks(other, job.time()))
                        .sum();
                if (live > bound.value()) {
                    throw new AssertionError("job %s was accepted although %s jobs exceed %s, %s"
                            .formatted(job.id(), live, bound.name(), bound.value()));
                }
            }
        }
    }

    /** How many of a submission's tasks had yet to end their first run. */
    private long liveTasks(Run.Accepted job, long time) {
        return run.records().stream()
                .filter(record -> record.id() == job.id() || record.displayId().startsWith(job.id() + "_"))
                .filter(record -> record.state() != JobState.RESIZING)
                .filter(record -> record.restarts() == 0 && (record.end() == Times.UNKNOWN || record.end() > time))
                .mapToLong(record -> TaskIndices.of(record).size())
                .sum();
    }

    private static Member member(Run.Accepted job) {
        return new Member(job.request().user(), job.association(), job.qos(), job.partitions());
    }
}
