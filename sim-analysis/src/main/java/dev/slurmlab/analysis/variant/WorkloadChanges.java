package dev.slurmlab.analysis.variant;

import dev.slurmlab.analysis.internal.syntax.Fractions;
import dev.slurmlab.analysis.metrics.Defaults;
import dev.slurmlab.analysis.rules.Rule;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.inspect.run.JobEvents;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes to what users submit: {@code Load=} and the {@code Jobs} rules. They apply in order, as the events stream by. */
public final class WorkloadChanges {
    /** One rule; its edit gives null to drop the job. */
    private record Step(Setting written, Rule rule, Function<Submission, @Nullable Submission> edit) {}

    /** A job is launched up to this much after its start, and its limit counts from the start. */
    public static final long LAUNCH_SLACK = 2;

    private final List<Step> steps = new ArrayList<>();
    private double load = 1;

    /** The rules that multiply the number of some jobs. */
    private final Map<Step, Double> growths = new LinkedHashMap<>();

    public WorkloadChanges(List<Setting> changes, Site site) {
        for (Setting change : changes) {
            if (change.key().equalsIgnoreCase("Load")) {
                load = Fractions.between(change, 0.001, 1000);
            } else {
                Rule rule = Rule.parse(change, site);
                Step step = new Step(change, rule, edit(rule, site));
                steps.add(step);
                if (rule.verb().equals("load")) {
                    growths.put(step, Fractions.between(rule.action(), 1, 100));
                }
            }
        }
    }

    static boolean handles(Setting change) {
        return change.key().equalsIgnoreCase("Load") || Rule.isRule(change.key(), "jobs");
    }

    public Workload apply(Workload original) {
        return apply(original, dropped -> {});
    }

    /** {@code dropped} hears of each job that a rule takes out, at each reading. */
    public Workload apply(Workload original, Consumer<Submission> dropped) {
        if (steps.isEmpty() && load == 1) {
            return original;
        }
        long first = load == 1 ? 0 : firstTime(original);
        long begins = original.origin().orElse(0) + first;
        Supplier<Stream<WorkloadEvent>> events = () -> grown(original).mapMulti((event, sink) -> {
            WorkloadEvent changed = event instanceof Submission job ? change(job, step -> {}) : event;
            if (changed != null) {
                sink.accept(JobEvents.moved(changed, rescale(changed.time(), first) - changed.time()));
            } else if (event instanceof Submission job) {
                dropped.accept(job);
            }
        });
        return Workload.of(events, original.origin(), original.window().map(window -> rescale(window, begins)));
    }

    private Stream<WorkloadEvent> grown(Workload original) {
        Stream<WorkloadEvent> events = original.events();
        int place = 0;
        for (Map.Entry<Step, Double> growth : growths.entrySet()) {
            events = events.mapMulti(
                    new Growth(growth.getKey().rule.applies(), growth.getValue(), firstTime(original), place++));
        }
        return events;
    }

    private Window rescale(Window window, long begins) {
        long until = rescale(window.until() - 1, begins) + 1;
        return new Window(window.since(), window.from(), until, rescale(window.stop() - 1, begins) + 1);
    }

    void warnOfIdleRules(Workload original, Warnings warnings) {
        if (steps.isEmpty()) {
            return;
        }
        List<Step> idle = new ArrayList<>(steps);
        try (Stream<Submission> jobs = JobEvents.submissions(original)) {
            for (Iterator<Submission> each = jobs.iterator(); !idle.isEmpty() && each.hasNext(); ) {
                change(each.next(), idle::remove);
            }
        }
        idle.forEach(step -> warnings.warn(step.written.location(), step.written + " matches no job"));
    }

    private @Nullable Submission change(Submission original, Consumer<Step> applied) {
        Submission job = original;
        for (Step step : steps) {
            if (job != null && step.rule.applies().test(job.request())) {
                applied.accept(step);
                job = step.edit.apply(job);
            }
        }
        return job == null || steps.isEmpty() || job.original().isPresent()
                ? job
                : job.toBuilder().original(original).build();
    }

    /** The time from which jobs are scheduled; a history's earlier ones stay where they were. */
    private static long firstTime(Workload workload) {
        if (workload.window().isPresent()) {
            return workload.window().get().from() - workload.origin().orElse(0);
        }
        try (Stream<WorkloadEvent> events = workload.events()) {
            return Math.max(0, events.findFirst().map(WorkloadEvent::time).orElse(0L));
        }
    }

    private long rescale(long time, long first) {
        return load == 1 || time <= first || time >= Times.NEVER - 1 ? time : first + Math.round((time - first) / load);
    }

    private static Function<Submission, @Nullable Submission> edit(Rule rule, Site site) {
        return switch (rule.verb()) {
            case "load" -> job -> job;
            case "drop" -> {
                boolean drop = rule.action().asBoolean();
                yield job -> drop ? null : job;
            }
            case "timelimitfactor" -> {
                double factor = Fractions.positive(rule.action());
                yield job -> job.runTime() == Submission.UNTIL_KILLED
                        ? job
                        : JobEvents.withRequests(
                                job, request -> limited(request, job.runTime(), factor, site, rule.defaults()));
            }
            case "runtimefactor" -> {
                double factor = Fractions.positive(rule.action());
                yield job -> job.runTime() == Submission.UNTIL_KILLED
                        ? job
                        : job.toBuilder()
                                .runTime(Math.round(job.runTime() * factor))
                                .build();
            }
            default -> {
                UnaryOperator<JobRequest> edit = rule.edit(site, "TimeLimitFactor, RunTimeFactor, Load, Drop");
                yield job -> JobEvents.withRequests(job, edit);
            }
        };
    }

    /** A job that outlasts its limit keeps it, and no limit grows past MaxTime: either would change the work done. */
    private static JobRequest limited(JobRequest request, long runTime, double factor, Site site, Defaults defaults) {
        if (request.timeLimit() > 0 && runTime >= request.timeLimit()) {
            return request;
        }
        long longest = defaults.partitions(request).stream()
                .flatMap(name -> site.cluster().partition(name).stream())
                .mapToLong(Partition::maxTime)
                .min()
                .orElse(Durations.UNLIMITED);
        // A little more, so that a factor of 1 does not turn a job of whole minutes into a timeout.
        long limit = Durations.roundUpToMinute(
                Math.max((long) (runTime * factor) + 1, factor < 1 ? 0 : runTime + LAUNCH_SLACK + 1));
        return Rule.withLimit(request, Math.min(limit, Math.max(longest, request.timeLimit())));
    }
}
