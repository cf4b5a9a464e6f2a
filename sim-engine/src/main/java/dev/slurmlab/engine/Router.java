package dev.slurmlab.engine;

import com.google.common.base.Splitter;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.ControllerPlan;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.internal.jobs.JobTable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends each event to its controller. Every controller reads the whole workload and asks, as an event falls due, whether
 * it is its own. The first to ask about a job with {@code --clusters} has it decided for all.
 */
final class Router {
    private static final Set<AdminCommand.Verb> ON_JOBS =
            EnumSet.range(AdminCommand.Verb.CANCEL, AdminCommand.Verb.UPDATE_JOB);

    private final Split split;
    private final List<Controller> controllers;
    private final Warnings warnings;
    private final Map<Long, Integer> byLabel = new HashMap<>();

    /** The choices that each controller has yet to hear, in order. */
    private final List<Deque<Integer>> choices;

    private final Set<String> said = new HashSet<>();

    Router(Split split, List<Controller> controllers, Warnings warnings) {
        this.split = split;
        this.controllers = controllers;
        this.warnings = warnings;
        choices = Stream.<Deque<Integer>>generate(ArrayDeque::new)
                .limit(split.size())
                .toList();
    }

    /** The event as that controller plays it; null if it is another's. */
    @Nullable
    WorkloadEvent route(WorkloadEvent event, int controller) {
        if (event instanceof Submission job && split.size() == 1) {
            if (!job.request().clusters().isEmpty()) {
                warnOnce(job, "--clusters needs Controllers in sim.conf, so every job runs on the one cluster");
            }
        } else if (event instanceof Submission job) {
            return route(job, controller);
        } else if (split.size() > 1
                && event instanceof AdminCommand command
                && ON_JOBS.contains(command.verb())
                && !command.targets().isEmpty()) {
            List<String> own = command.targets().stream()
                    .filter(id -> ownerOf(JobTable.target(id).number()) == controller)
                    .toList();
            return own.isEmpty()
                    ? null
                    : new AdminCommand(command.time(), command.verb(), own, command.options(), command.location());
        }
        return event;
    }

    private int ownerOf(long number) {
        long byId = number >> ControllerPlan.ID_BITS;
        return byLabel.getOrDefault(number, byId > 0 && byId < split.size() ? (int) byId : 0);
    }

    private @Nullable Submission route(Submission job, int controller) {
        int owner = split.of(job.request());
        if (!job.request().clusters().isEmpty()) {
            if (choices.get(controller).isEmpty()) {
                int chosen = choose(job);
                choices.forEach(queue -> queue.add(chosen));
            }
            owner = choices.get(controller).remove();
        }
        if (owner != controller) {
            return null;
        }
        long label = job.arrayJob() > 0 ? job.arrayJob() : job.label();
        if (label > 0 && ownerOf(label) != owner) {
            byLabel.put(label, owner);
        }
        JobRequest own = split.within(job.request(), controller);
        if (job.request().clusters().isEmpty()
                && own.partitions().size() < job.request().partitions().size()) {
            warnOnce(job, "a job that names partitions of several controllers keeps only those of the first one's");
        }
        return own.equals(job.request()) ? job : job.toBuilder().request(own).build();
    }

    /** The earliest promise wins, and then the local cluster. If all refuse, the first says why. */
    private int choose(Submission job) {
        List<String> names =
                Splitter.on(',').splitToList(job.request().clusters().toLowerCase(Locale.ROOT));
        int[] asked = IntStream.range(0, split.size())
                .filter(index -> names.contains("all")
                        || names.contains(split.plans.get(index).name().toLowerCase(Locale.ROOT)))
                .toArray();
        if (asked.length < names.size()) {
            warnOnce(
                    job,
                    "--clusters=" + job.request().clusters()
                            + " names a cluster that is no controller; it is passed over");
        }
        int best = asked.length == 0 ? split.of(job.request()) : asked[0];
        long earliest = Times.NEVER;
        for (int index = 0; asked.length > 1 && index < asked.length; index++) {
            long promised = controllers
                    .get(asked[index])
                    .willRun
                    .start(job, split.within(job.request(), asked[index]), controllers.get(0).origin + job.time());
            if (promised < earliest) {
                earliest = promised;
                best = asked[index];
            }
        }
        return best;
    }

    private void warnOnce(Submission job, String message) {
        if (said.add(message)) {
            warnings.warn(job.location(), message);
        }
    }
}
