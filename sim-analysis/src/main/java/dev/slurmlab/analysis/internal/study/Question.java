package dev.slurmlab.analysis.internal.study;

import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.api.InputException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a study is judged by.
 *
 * @param group the jobs that the headline metric is of
 * @param focus further groups for which every metric is compared
 */
public record Question(Metric metric, Group group, List<Group> focus) {
    private static final Pattern NAME = Pattern.compile("\\s*([\\w.]+)\\s*(\\[.*])?\\s*");

    /** Reads a metric such as {@code p95_wait_s[cpus<=16,gpus=0]}. */
    public static Question parse(String headline, List<String> focus) {
        Matcher parts = NAME.matcher(headline);
        if (!parts.matches()) {
            throw new InputException(
                    "'" + headline + "' is not a metric", "write one like mean_wait_s or 'p95_wait_s[gpus>0]'");
        }
        return new Question(
                Metric.named(parts.group(1)),
                Group.where(Objects.requireNonNullElse(parts.group(2), "")),
                focus.stream().map(Group::where).distinct().toList());
    }

    /** All jobs, the headline's group and those in focus. */
    public List<Group> chosen() {
        return Stream.concat(Stream.of(Group.ALL, group), focus.stream())
                .distinct()
                .toList();
    }

    public String key() {
        return metric.key() + (group.equals(Group.ALL) ? "" : "[" + group.name() + "]");
    }

    /** Such as {@code mean wait of jobs with gpus>0}. */
    public String noun() {
        return metric.noun() + (group.equals(Group.ALL) ? "" : " of " + group.label());
    }
}
