package dev.slurmlab.inspect.internal.sacct;

import dev.slurmlab.api.result.JobRecord;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parts of a JobID such as {@code 12_3}, {@code 12_[4-9%2]} or {@code 12+1}.
 *
 * @param kind {@code _} for an array, {@code +} for a heterogeneous job, or a space
 * @param part the task, the list of tasks without its brackets, or the component
 */
public record JobName(long parent, char kind, String part) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,18})([_+])\\[?([^]]*)]?");

    public static JobName of(JobRecord job) {
        Matcher form = FORM.matcher(job.displayId());
        return form.matches()
                ? new JobName(Long.parseLong(form.group(1)), form.group(2).charAt(0), form.group(3))
                : new JobName(job.id(), ' ', "");
    }

    /** The task or component, if this names exactly one of the given kind. */
    public OptionalLong index(char wanted) {
        return kind == wanted && part.matches("\\d{1,18}")
                ? OptionalLong.of(Long.parseLong(part))
                : OptionalLong.empty();
    }
}
