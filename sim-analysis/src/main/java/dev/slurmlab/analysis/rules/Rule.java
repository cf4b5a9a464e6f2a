package dev.slurmlab.analysis.rules;

import dev.slurmlab.analysis.metrics.Asked;
import dev.slurmlab.analysis.metrics.Conditions;
import dev.slurmlab.analysis.metrics.Defaults;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A change to the jobs that meet some conditions: {@code Jobs[user=alice].QOS=short}.
 *
 * @param action the part after the dot, such as {@code QOS=short}
 */
public record Rule(Predicate<JobRequest> applies, Defaults defaults, Setting action) {
    private static final Pattern KEY =
            Pattern.compile("(?:Jobs|Submit)(?:\\[(.*)])?\\.(\\w+)", Pattern.CASE_INSENSITIVE);

    /** The actions that need nothing but the request, and so serve in a workload and in a submit filter alike. */
    private static final String REQUEST_ACTIONS =
            "Partition, AddPartition, QOS, Account, Exclusive, TimeLimit, Constraint, Nice, Segment, Begin";

    /** Whether a key is a rule that begins with {@code word}. */
    public static boolean isRule(String key, String word) {
        String lower = key.toLowerCase(Locale.ROOT);
        return lower.startsWith(word + ".") || lower.startsWith(word + "[");
    }

    public static Rule parse(Setting written, Site site) {
        Matcher key = KEY.matcher(written.key());
        if (!key.matches()) {
            throw written.invalid("is not a rule", "write one like Jobs[user=alice,cpus<=4].QOS=short");
        }
        Setting conditions =
                new Setting(written.key(), Objects.requireNonNullElse(key.group(1), ""), written.location());
        Predicate<Asked> test = conditions.parse(Conditions::parse);
        Defaults defaults = new Defaults(site);
        return new Rule(
                request -> test.test(defaults.complete(request, "")),
                defaults,
                new Setting(key.group(2), written.value(), written.location()));
    }

    public String verb() {
        return action.key().toLowerCase(Locale.ROOT);
    }

    /** The action as an edit of a request; {@code others} lists the caller's own actions, for the error message. */
    public UnaryOperator<JobRequest> edit(Site site, String others) {
        String value = action.value();
        return switch (verb()) {
            case "partition" -> {
                List<String> names = existingPartitions(site);
                yield request -> request.toBuilder().partitions(names).build();
            }
            case "addpartition" -> {
                List<String> names = existingPartitions(site);
                yield request -> request.toBuilder()
                        .partitions(Stream.concat(defaults.partitions(request).stream(), names.stream())
                                .distinct()
                                .toList())
                        .build();
            }
            case "qos" -> request -> request.toBuilder().qos(value).build();
            case "account" -> request -> request.toBuilder().account(value).build();
            case "constraint" ->
                request -> request.toBuilder().constraint(value).build();
            case "exclusive" -> {
                JobRequest.Sharing sharing = sharing();
                yield request -> request.toBuilder().sharing(sharing).build();
            }
            case "timelimit" -> {
                long limit = action.asDuration();
                yield request -> withLimit(request, limit);
            }
            case "begin" -> {
                action.parse(text -> Times.parseFuture(text, 0, site.zone()));
                yield request -> request.toBuilder().begin(value).build();
            }
            case "segment" -> {
                int size = (int) action.asLong(0, Integer.MAX_VALUE);
                yield request -> request.toBuilder().segment(size).build();
            }
            case "nice" -> {
                int nice = (int) action.asLong(-2_147_483_645, 2_147_483_645);
                yield request -> request.toBuilder().nice(nice).build();
            }
            default ->
                throw new InputException(
                        action.location(),
                        "unknown action '" + action.key() + "'",
                        "use one of: " + REQUEST_ACTIONS + ", " + others);
        };
    }

    public static JobRequest withLimit(JobRequest request, long limit) {
        return request.toBuilder()
                .timeLimit(limit)
                .timeMin(Math.min(limit, request.timeMin()))
                .build();
    }

    private JobRequest.Sharing sharing() {
        if (action.value().matches("(?i)user|topo")) {
            return JobRequest.Sharing.valueOf(action.value().toUpperCase(Locale.ROOT));
        }
        return action.asBoolean() ? JobRequest.Sharing.EXCLUSIVE : JobRequest.Sharing.DEFAULT;
    }

    private List<String> existingPartitions(Site site) {
        for (String name : action.asList()) {
            if (site.cluster().partition(name).isEmpty()) {
                throw action.invalid("names no partition of this cluster", "name one that slurm.conf defines");
            }
        }
        return action.asList();
    }
}
