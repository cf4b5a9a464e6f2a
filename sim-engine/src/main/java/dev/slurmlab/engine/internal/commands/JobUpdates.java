package dev.slurmlab.engine.internal.commands;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.admission.Admission;
import dev.slurmlab.engine.internal.admission.SubmitFilters;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.running.Lifecycle;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/** {@code scontrol update JobId=...}. */
public record JobUpdates(
        Priorities priorities,
        Eligibility eligibility,
        Admission admission,
        SubmitFilters filters,
        Lifecycle lifecycle,
        Unmodelled unmodelled) {

    void apply(LiveJob job, Settings options) {
        requireRoomForTimeMin(job, options);
        for (Setting setting : options.all()) {
            String key = setting.key().toLowerCase(Locale.ROOT);
            if (key.equals("arraytaskthrottle")) {
                setThrottle(job, (int) setting.asLong(0, Integer.MAX_VALUE));
            } else if (job.isActive() && key.equals("timelimit")) {
                JobRequest wanted = job.request.toBuilder()
                        .timeLimit(timeLimit(setting, job))
                        .build();
                lifecycle.setTimeLimit(
                        job,
                        Durations.roundUpToMinute(filters.update(job, wanted).timeLimit()));
            } else if (job.state != JobState.PENDING) {
                unmodelled.warnUnless(job.family.isArray, setting, "has no effect on a job that has started");
            } else if (key.equals("priority")) {
                setPriority(job, setting.asLong(0, PriorityPolicy.MAX_PRIORITY));
            } else {
                updatePending(job, key, setting);
            }
        }
    }

    private static void requireRoomForTimeMin(LiveJob job, Settings options) {
        if (options.has("TimeLimit") || (options.has("TimeMin") && job.state == JobState.PENDING)) {
            long limit = options.get("TimeLimit")
                    .map(setting -> timeLimit(setting, job))
                    .orElse(job.entry().timeLimit());
            long least = options.get("TimeMin").map(Setting::asDuration).orElse(job.request.timeMin());
            if (Durations.roundUpToMinute(least) > limit) {
                throw new InputException(
                        job + " would have a TimeLimit below its TimeMin", "lower TimeMin in the same command");
            }
        }
    }

    private void setThrottle(LiveJob job, int throttle) {
        job.family.throttle = job.family.isArray ? throttle : 0;
        if (job.tasks != null) {
            job.tasks.throttle = throttle;
        }
        eligibility.reviewSoon(job);
    }

    private void setPriority(LiveJob job, long priority) {
        if (priority == 0) {
            hold(job, PendingReasons.HELD_BY_ADMIN);
        } else if (job.hold != null) {
            throw new InputException(job + " is held", "release it before setting its priority");
        } else {
            priorities.fix(job, priority);
        }
    }

    private void updatePending(LiveJob job, String key, Setting setting) {
        String value = setting.value();
        JobRequest.Builder request = job.request.toBuilder();
        switch (key) {
            case "timelimit" -> request.timeLimit(timeLimit(setting, job));
            case "timemin" -> request.timeMin(setting.asDuration());
            case "partition" -> request.partitions(setting.asList());
            case "qos" -> request.qos(value);
            case "account" -> request.account(value);
            case "name", "jobname" -> request.name(value);
            case "comment" -> request.comment(value);
            case "features" -> request.constraint(value);
            case "reqnodelist", "nodelist" -> request.nodeList(value);
            case "excnodelist" -> request.excludeList(value);
            case "reservation", "reservationname" -> request.reservation(value);
            case "licenses" -> request.licenses(value);
            case "nice" -> request.nice((int) setting.asLong(-Integer.MAX_VALUE, Integer.MAX_VALUE));
            case "numtasks", "numcpus" -> request.tasks(count(setting, value));
            case "numnodes" ->
                request.nodeCounts(List.of())
                        .minNodes(count(setting, value.replaceFirst("-.*", "")))
                        .maxNodes(count(setting, value.replaceFirst(".*-", "")));
            case "minmemorynode" ->
                request.memoryPerNode(setting.parse(Tres::parseMegabytes)).memoryPerCpu(0);
            case "minmemorycpu" ->
                request.memoryPerNode(OptionalLong.empty()).memoryPerCpu(setting.parse(Tres::parseMegabytes));
            case "starttime", "eligibletime" -> job.beginTime = admission.time(value, Times.UNKNOWN);
            case "deadline" -> job.deadline = admission.time(value, Times.NEVER);
            case "dependency" ->
                eligibility.setDependency(
                        job,
                        admission.dependency(
                                request.dependency(value.equals("0") ? "" : value)
                                        .build(),
                                false));
            default -> unmodelled.warnUnless(false, setting, "is not modelled in scontrol update");
        }
        admission.update(job, filters.update(job, request.build()));
        if (key.equals("nice")) {
            priorities.assign(job);
        }
    }

    private static int count(Setting setting, String digits) {
        return (int) new Setting(setting.key(), digits, setting.location()).asLong(1, Integer.MAX_VALUE);
    }

    /** Reads a limit, or a change to it such as {@code +30}. */
    private static long timeLimit(Setting setting, LiveJob job) {
        String value = setting.value();
        int sign = value.startsWith("+") ? 1 : value.startsWith("-") && !value.equals("-1") ? -1 : 0;
        long seconds = setting.parse(text -> Durations.parse(sign == 0 ? text : text.substring(1)));
        return Math.max(
                60, Durations.roundUpToMinute(sign == 0 ? seconds : job.entry().timeLimit() + sign * seconds));
    }

    void hold(LiveJob job, String reason) {
        eligibility.setHold(job, reason);
        eligibility.review(job);
    }

    void release(LiveJob job) {
        boolean wasHeld = job.hold != null;
        eligibility.setHold(job, null);
        if (wasHeld && job.state == JobState.PENDING) {
            priorities.assign(job);
            eligibility.reviewSoon(job);
        }
    }
}
