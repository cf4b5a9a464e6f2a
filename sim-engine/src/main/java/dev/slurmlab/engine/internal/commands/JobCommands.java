package dev.slurmlab.engine.internal.commands;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TaskRange;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.engine.internal.admission.Admission;
import dev.slurmlab.engine.internal.jobs.ArrayTasks;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.Family;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.running.Gang;
import dev.slurmlab.engine.internal.running.Lifecycle;
import dev.slurmlab.engine.internal.terms.Refused;
import dev.slurmlab.engine.internal.time.Changes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** scancel, and scontrol's commands on jobs. What Slurm would refuse is an {@link InputException}. */
public record JobCommands(
        Changes changes,
        JobTable jobTable,
        NodeTable nodeTable,
        Eligibility eligibility,
        Admission admission,
        Lifecycle lifecycle,
        Gang gang,
        JobUpdates jobUpdates,
        boolean hasSpareLayer) {
    private static final long ROOT_UID = 0;

    /** Acts on each target in turn, so that a refusal of one leaves the others alone. */
    void execute(AdminCommand command, Consumer<InputException> onRefusal) {
        if (command.targets().isEmpty() && !command.options().all().isEmpty()) {
            jobTable.all().stream()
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
            case CANCEL -> lifecycle.cancel(job, ROOT_UID);
            case HOLD -> jobUpdates.hold(job, PendingReasons.HELD_BY_ADMIN);
            case USER_HOLD -> jobUpdates.hold(job, PendingReasons.HELD_BY_USER);
            case RELEASE -> jobUpdates.release(job);
            case SUSPEND -> suspend(job);
            case RESUME -> resume(job);
            case REQUEUE -> requeue(job, null);
            case REQUEUE_HOLD -> requeue(job, PendingReasons.REQUEUED_HELD);
            case UPDATE_JOB -> jobUpdates.apply(job, command.options());
            default -> throw new IllegalArgumentException(command.verb() + " does not act on jobs");
        }
        // A pending job's cancellation is the one change that triggers nothing.
        if (command.verb() != AdminCommand.Verb.CANCEL) {
            changes.wantPass(StateChange.UPDATED, job);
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
        // scancel takes a list of tasks with or without its brackets.
        JobId id = JobTable.target(target.replaceFirst("(?<=\\d)_(\\d+[-,].*)", "_[$1]"));
        Family family = jobTable.find(id.number());
        if (family == null || family.members.isEmpty()) {
            throw new InputException(
                    "job " + target + " is unknown or has already ended", "check the job id and the time");
        }
        List<LiveJob> members = List.copyOf(family.members);
        if (id.isComponent()) {
            return members.stream()
                    .filter(job -> job.component == id.component())
                    .toList();
        }
        if (!id.isArray()) {
            return members;
        }
        ArrayTasks wanted = new ArrayTasks(id.array(), TaskRange.MOST_TASKS);
        List<LiveJob> jobs = new ArrayList<>();
        for (LiveJob member : members) {
            if (member.tasks != null) {
                wanted.stream().filter(member::includes).forEach(index -> jobs.add(admission.split(member, index)));
            } else if (member.task != LiveJob.NO_TASK && wanted.contains(member.task)) {
                jobs.add(member);
            }
        }
        jobs.forEach(eligibility::reviewSoon);
        return jobs;
    }

    private void suspend(LiveJob job) {
        if (job.isActive()
                && !job.run().configuring
                && (job.state == JobState.RUNNING || !job.run().suspendedByAdmin)) {
            if (job.state == JobState.RUNNING) {
                lifecycle.suspend(job);
            }
            nodeTable.suspend(job);
            gang.changed(job.run().nodes());
        } else if (!job.family.isArray) {
            throw new InputException(job + " is not running", "suspend it after it has started");
        }
    }

    private void resume(LiveJob job) {
        if (job.state == JobState.SUSPENDED && job.run().suspendedByAdmin) {
            nodeTable.resume(job, hasSpareLayer, gang.isOn());
            lifecycle.resume(job);
            gang.changed(job.run().nodes());
        } else if (!job.family.isArray) {
            throw new InputException(job + " is not suspended", "suspend it first");
        }
    }

    private void requeue(LiveJob job, @Nullable String hold) {
        if (job.isActive() && lifecycle.mayRequeue(job)) {
            job.family.leaderOf(job).hold = hold;
            lifecycle.end(job, JobState.REQUEUED, true);
        } else if (!job.family.isArray && !(job.component > 0 && job.state == JobState.REQUEUED)) {
            throw new InputException(job + " cannot be requeued", "requeue only running batch jobs that allow it");
        }
    }
}
