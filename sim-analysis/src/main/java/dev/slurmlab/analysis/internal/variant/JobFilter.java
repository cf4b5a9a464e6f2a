package dev.slurmlab.analysis.internal.variant;

import com.google.common.base.Splitter;
import dev.slurmlab.analysis.internal.syntax.Requests;
import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The conditions of a rule, such as {@code user=alice|bob,time<=1:00:00}, all of which must hold. */
final class JobFilter {
    private static final Pattern CONDITION = Pattern.compile("(\\w+)(<=|>=|!=|=|<|>)(.*)");

    private JobFilter() {}

    static Predicate<JobRequest> parse(String text, Site site) {
        Predicate<JobRequest> all = request -> true;
        for (String condition : Words.split(text, ",")) {
            all = all.and(condition(condition, site));
        }
        return all;
    }

    private static Predicate<JobRequest> condition(String text, Site site) {
        Matcher parts = CONDITION.matcher(text);
        if (!parts.matches()) {
            throw new InputException("'" + text + "' is not a condition", "write one like user=alice or cpus<=4");
        }
        String operator = parts.group(2);
        String value = parts.group(3);
        return switch (parts.group(1).toLowerCase(Locale.ROOT)) {
            case "user" -> names(request -> List.of(request.user()), operator, value);
            case "account" -> names(account(site.accounts()), operator, value);
            case "partition" -> names(request -> partitions(request, site), operator, value);
            case "qos" -> names(request -> List.of(request.qos()), operator, value);
            case "name" -> names(request -> List.of(request.name()), operator, value);
            case "constraint" ->
                names(request -> List.of(request.constraint().split("[&|,()\\[\\]]", -1)), operator, value);
            case "cpus" -> amount(Requests::cpus, operator, Tres.parseCount(value));
            case "nodes" -> amount(Requests::nodes, operator, Tres.parseCount(value));
            case "gpus" -> amount(Requests::gpus, operator, Tres.parseCount(value));
            case "time" ->
                amount(
                        request -> request.timeLimit() == 0 ? Durations.UNLIMITED : request.timeLimit(),
                        operator,
                        Durations.parse(value));
            default ->
                throw new InputException(
                        "unknown condition '" + parts.group(1) + "'",
                        "use one of: user, account, partition, qos, name, constraint, cpus, nodes, gpus, time");
        };
    }

    /** The partitions that a request names, or else the default one. */
    static List<String> partitions(JobRequest request, Site site) {
        return request.partitions().isEmpty()
                ? site.cluster().partitions().stream()
                        .filter(Partition::isDefault)
                        .map(Partition::name)
                        .toList()
                : request.partitions();
    }

    private static Function<JobRequest, List<String>> account(Accounts accounts) {
        Map<String, String> defaults = new HashMap<>();
        accounts.users().stream()
                .filter(user -> !user.defaultAccount().isEmpty())
                .forEach(user -> defaults.put(user.name(), user.defaultAccount()));
        accounts.associations().forEach(association -> defaults.putIfAbsent(association.user(), association.account()));
        return request ->
                List.of(request.account().isEmpty() ? defaults.getOrDefault(request.user(), "") : request.account());
    }

    private static Predicate<JobRequest> names(
            Function<JobRequest, List<String>> field, String operator, String value) {
        if (!operator.equals("=") && !operator.equals("!=")) {
            throw new InputException("names cannot be compared with " + operator, "use = or !=");
        }
        Set<String> wanted = new HashSet<>(Splitter.on('|').splitToList(value));
        boolean equal = operator.equals("=");
        return request -> field.apply(request).stream().anyMatch(wanted::contains) == equal;
    }

    private static Predicate<JobRequest> amount(ToLongFunction<JobRequest> field, String operator, long bound) {
        boolean below = operator.contains("<") || operator.equals("!=");
        boolean above = operator.contains(">") || operator.equals("!=");
        boolean equal = operator.endsWith("=") && !operator.equals("!=");
        return request -> {
            long amount = field.applyAsLong(request);
            return amount == bound ? equal : amount < bound ? below : above;
        };
    }
}
