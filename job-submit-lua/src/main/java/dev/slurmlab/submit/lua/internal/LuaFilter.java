package dev.slurmlab.submit.lua.internal;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.SubmitReplay;
import dev.slurmlab.api.workload.JobRequest;
import java.util.List;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Puts each request through the script, and acts on what it returns as slurmctld does. */
final class LuaFilter implements SubmitFilter {
    private static final String RUNTIME_ERROR = "Lua function execution failed due to runtime error";

    private final PluginContext context;
    private final SubmitReplay replay;
    private final Messages messages;
    private final Records records;
    private final Host host;
    private final Sandbox sandbox;
    private boolean sawHistory;

    LuaFilter(PluginContext context) {
        this.context = context;
        replay = SubmitReplay.of(context.site().settings());
        messages = new Messages(context);
        records = new Records(context);
        host = new Host(context, messages, records);
        sandbox = new Sandbox(host);
        List<@Nullable Object> failure = sandbox.call("start");
        if (!failure.isEmpty()) {
            sandbox.close();
            throw mistake(failure, "correct the script, which would keep slurmctld from starting");
        }
    }

    @Override
    public JobRequest filter(JobRequest request) {
        throw new UnsupportedOperationException("the script needs an occasion");
    }

    @Override
    public JobRequest filter(JobRequest request, Occasion occasion) {
        if (occasion.isOfHistory() && !takesHistory()) {
            return request;
        }
        JobDesc desc = new JobDesc(request, RequestFields.ofSubmission(request, context), context, messages);
        return run(desc, occasion, "submit", records.uid(request.user()), null);
    }

    @Override
    public JobRequest filter(Job job, JobRequest wanted, Occasion occasion) {
        if (occasion.isOfHistory() && !takesHistory()) {
            return wanted;
        }
        JobDesc desc = new JobDesc(wanted, RequestFields.ofUpdate(job.request(), wanted, context), context, messages);
        // The workload's commands are an administrator's.
        return run(desc, occasion, "modify", 0, Long.toString(job.id()));
    }

    private boolean takesHistory() {
        if (!sawHistory) {
            sawHistory = true;
            context.warnings()
                    .notice(
                            Location.of(Site.SUBMIT_SCRIPT),
                            switch (replay) {
                                case NO ->
                                    "not run on this history, whose jobs have passed it once; --set " + SubmitReplay.KEY
                                            + "=original runs it on what each SubmitLine asked for, and =recorded on the recorded requests";
                                case RECORDED ->
                                    "run on this history's recorded requests, which have passed the site's own script once";
                                case ORIGINAL ->
                                    "run on this history with the partition, QOS and features of each SubmitLine, which lacks any #SBATCH lines";
                            });
        }
        return replay != SubmitReplay.NO;
    }

    private JobRequest run(JobDesc desc, Occasion occasion, String function, long uid, @Nullable String jobId) {
        records.show(desc, occasion);
        messages.begin();
        // It answers with how the call ended, then a return code or a message.
        List<@Nullable Object> answer = sandbox.call(function, host.number(uid), jobId);
        if ("overran".equals(answer.get(0))) {
            throw mistake(answer.subList(1, answer.size()), "look there for a loop or a table that does not end");
        }
        if ("failed".equals(answer.get(0))) {
            InputException error = mistake(answer.subList(1, answer.size()), "");
            boolean refuses = context.site().release().has(Release.Behaviour.LUA_ERRORS_REFUSE);
            messages.warnOnce(
                    error.location(),
                    error.problem() + "; as in Slurm " + context.site().release()
                            + (refuses ? ", such jobs are refused" : ", such jobs are accepted as changed so far"));
            if (refuses) {
                throw new Refusal(RUNTIME_ERROR, error.location().prefix(error.problem()));
            }
        } else if (!(answer.get(1) instanceof Number code)) {
            messages.warnOnce(
                    Location.of(Site.SUBMIT_SCRIPT),
                    "slurm_job_" + function
                            + " returned no number, perhaps for an undefined constant; as in Slurm, such jobs are accepted");
        } else if (code.intValue() != 0) {
            throw new Refusal(host.constants.errorText(code.intValue()), messages.forUser());
        }
        return desc.request();
    }

    /** Makes a mistake of a place and a message. The message begins with a place of its own if Lua raised it. */
    private static InputException mistake(List<@Nullable Object> failure, String remedy) {
        String text = String.valueOf(failure.get(1));
        Matcher placed = Messages.PLACED.matcher(text);
        return placed.matches() && !placed.group(1).startsWith("[")
                ? new InputException(Messages.place(text), placed.group(3), remedy)
                : new InputException(Messages.place(String.valueOf(failure.get(0))), text, remedy);
    }

    @Override
    public void close() {
        sandbox.close();
    }
}
