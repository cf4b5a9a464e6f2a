package dev.slurmlab.engine;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.AdminCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** scancel, and scontrol's commands on jobs. What Slurm would refuse is an {@link InputException}. */
final class JobCommands {
    private static final long ROOT_UID = 0;
    private static final Pattern TARGET = Pattern.compile("(?:jobid_)?(\\d{1,18})(?:_(.+)|\\+(\\d{1,4}))?");

    private final Controller controller;
    private final JobUpdates updates;

    JobCommands(Controller controller) {
        this.controller = controller;
        updates = new JobUpdates(controller);
    }

    /** Acts on each target in turn, so that a refusal of one leaves the others alone. */
    void execute(AdminCommand command, Consumer<InputException> onRefusal) {
        if (command.targets().isEmpty() && !command.options().all().isEmpty()) {
            controller.jobs.all().stream()
                    .filter(job -> command.verb() == AdminCommand.Verb.CANCEL && passesFilters(command, job))
                    .toList()
                    .forEach(job -> apply(command, job));
        }
        for (String target : command.targets()) {
            try {
                named(target).stream()
                        .filter(job -> command.verb() != AdminCommand.Verb.CANCEL || passesFilters(command, job))
                        .toList()
                        .forEach(job -> apply(command, job));
            } catch (Refused e) {
                onRefusal.accept(new InputException(String.valueOf(e.getMessage()), "correct the command"));
            } catch (InputException e) {
                onRefusal.accept(e);
            }
        }
    }

    private void apply(AdminCommand command, LiveJob job) {
        switch (command.verb()) {
            case CANCEL -> controller.lifecycle.cancel(job, ROOT_UID);
            case HOLD -> hold(job, Reasons.HELD_BY_ADMIN);
            case USER_HOLD -> hold(job, Reasons.HELD_BY_USER);
            case RELEASE -> release(job);
            case SUSPEND -> suspend(job);
            case RESUME -> resume(job);
            case REQUEUE -> requeue(job, null);
            case REQUEUE_HOLD -> requeue(job, "job requeued in held state");
            case UPDATE_JOB -> updates.apply(job, command.options(), this);
            default -> throw new IllegalArgumentException(command.verb() + " does not act on jobs");
        }
        // A pending job's cancellation is the one change that triggers nothing.
        if (command.verb() != AdminCommand.Verb.CANCEL) {
            controller.mainPass.request();
        }
    }

    private static boolean passesFilters(AdminCommand scancel, LiveJob job) {
        Settings filters = scancel.options();
        List<Entry> places = job.state == JobState.PENDING ? job.entries : List.of(job.entry());
        return passes(filters, "User", job.request.user())
                && passes(filters, "Account", job.identity.account())
                && passes(filters, "Name", job.request.name())
                && passes(filters, "QOS", job.qos().name())
                && places.stream()
                        .anyMatch(entry ->
                                passes(filters, "Partition", entry.partition().name()))
                && (passes(filters, "State", job.state.name()) || passes(filters, "State", job.state.code()));
    }

    private static boolean passes(Settings filters, String key, String value) {
        return !filters.has(key) || filters.options(key).has(value);
    }

    private List<LiveJob> named(String target) {
        Matcher parts = TARGET.matcher(target);
        Family family = parts.matches() ? controller.jobs.find(Long.parseLong(parts.group(1))) : null;
        if (family == null || family.members.isEmpty()) {
            throw new InputException(
                    "job " + target + " is unknown or has already ended", "check the job id and the time");
        }
        List<LiveJob> members = List.copyOf(family.members);
        if (parts.group(3) != null) {
            return members.stream()
                    .filter(job -> job.component == Integer.parseInt(parts.group(3)))
                    .toList();
        }
        if (parts.group(2) == null || parts.group(2).equals("*")) {
            return members;
        }
        ArrayTasks wanted = new ArrayTasks(parts.group(2), ArrayTasks.LARGEST);
        List<LiveJob> jobs = new ArrayList<>();
        for (LiveJob member : members) {
            if (member.tasks != null) {
                wanted.stream()
                        .filter(member::includes)
                        .forEach(index -> jobs.add(controller.admission.split(member, index)));
            } else if (member.task != LiveJob.NO_TASK && wanted.contains(member.task)) {
                jobs.add(member);
            }
        }
        jobs.forEach(controller.eligibility::reviewSoon);
        return jobs;
    }

    void hold(LiveJob job, String reason) {
        job.hold = reason;
        controller.eligibility.review(job);
    }

    void release(LiveJob job) {
        boolean wasHeld = job.hold != null;
        job.hold = null;
        if (wasHeld && job.state == JobState.PENDING) {
            controller.priorities.assign(job);
            controller.eligibility.reviewSoon(job);
        }
    }

    private void suspend(LiveJob job) {
        if (job.isActive() && !job.run().configuring && !job.run().suspendedByAdmin) {
            if (job.state == JobState.RUNNING) {
                controller.lifecycle.suspend(job);
            }
            controller.nodes.giveUpCpus(job);
            controller.gang.changed(job.run().nodes());
        } else if (!job.family.isArray) {
            throw new InputException(job + " is not running", "suspend it after it has started");
        }
    }

    private void resume(LiveJob job) {
        if (job.isActive() && job.run().suspendedByAdmin) {
            controller.nodes.takeCpusBack(job);
            controller.lifecycle.resume(job);
            controller.gang.changed(job.run().nodes());
        } else if (!job.family.isArray) {
            throw new InputException(job + " is not suspended", "suspend it first");
        }
    }

    private void requeue(LiveJob job, @Nullable String hold) {
        if (job.isActive() && controller.lifecycle.mayRequeue(job)) {
            job.hold = hold;
            controller.lifecycle.end(job, JobState.REQUEUED, true);
        } else if (!job.family.isArray) {
            throw new InputException(job + " cannot be requeued", "requeue only running batch jobs that allow it");
        }
    }
}
