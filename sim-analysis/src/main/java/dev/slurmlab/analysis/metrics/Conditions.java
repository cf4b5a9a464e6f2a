package dev.slurmlab.analysis.metrics;

import com.google.common.base.Splitter;
import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Tres;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Conditions on a request, all of which must hold: {@code user=alice|bob,time<=1:00:00}. Rules and groups share them. */
public final class Conditions {
    private static final Pattern CONDITION = Pattern.compile("(\\w+)\\s*(<=|>=|!=|=|<|>)\\s*(.*)");

    private Conditions() {}

    public static Predicate<Asked> parse(String text) {
        Predicate<Asked> all = job -> true;
        for (String condition : Words.split(text, ",")) {
            all = all.and(condition(condition));
        }
        return all;
    }

    private static Predicate<Asked> condition(String text) {
        Matcher parts = CONDITION.matcher(text);
        if (!parts.matches()) {
            throw new InputException("'" + text + "' is not a condition", "write one like user=alice or cpus<=4");
        }
        String operator = parts.group(2);
        String value = parts.group(3);
        String folded = value.toLowerCase(Locale.ROOT);
        return switch (parts.group(1).toLowerCase(Locale.ROOT).replace("_", "")) {
            case "user" -> names(job -> List.of(job.user()), operator, value);
            case "account" -> names(job -> List.of(job.account()), operator, folded);
            case "partition" -> names(job -> Splitter.on(',').splitToList(job.partition()), operator, value);
            case "qos" -> names(job -> job.namesQos() ? List.of(job.qos()) : List.of(job.qos(), ""), operator, folded);
            case "name" -> names(job -> List.of(job.name()), operator, value);
            case "constraint" -> names(job -> List.of(job.constraint().split("[&|,()\\[\\]]", -1)), operator, value);
            case "gputype" ->
                names(
                        job -> job.gpus() == 0 ? List.of() : Splitter.on(',').splitToList(job.gpuTypes()),
                        operator,
                        folded);
            case "size" -> names(job -> List.of(Dimension.SIZE.groupOf(job)), operator, value);
            case "cpus" -> amount(Asked::cpus, operator, Tres.parseCount(value));
            case "nodes" -> amount(Asked::nodes, operator, Tres.parseCount(value));
            case "gpus" -> amount(Asked::gpus, operator, Tres.parseCount(value));
            case "mem", "memory" -> amount(Asked::memory, operator, megabytes(value));
            case "mempernode" -> amount(job -> job.memory() / Math.max(1, job.nodes()), operator, megabytes(value));
            case "time" ->
                amount(job -> job.time() == 0 ? Durations.UNLIMITED : job.time(), operator, Durations.parse(value));
            default ->
                throw new InputException(
                        "unknown condition '" + parts.group(1) + "'",
                        "use one of: user, account, partition, qos, name, constraint, gpu_type, size, cpus, nodes, gpus, mem, mem_per_node, time");
        };
    }

    private static long megabytes(String value) {
        return Tres.parse(Tres.MEM + "=" + value).get(Tres.MEM);
    }

    private static Predicate<Asked> names(Function<Asked, List<String>> field, String operator, String value) {
        if (!operator.equals("=") && !operator.equals("!=")) {
            throw new InputException("names cannot be compared with " + operator, "use = or !=");
        }
        Set<String> wanted = new HashSet<>(Splitter.on('|').splitToList(value));
        boolean equal = operator.equals("=");
        return job -> Collections.disjoint(wanted, field.apply(job)) != equal;
    }

    private static Predicate<Asked> amount(ToLongFunction<Asked> field, String operator, long bound) {
        boolean below = operator.contains("<") || operator.equals("!=");
        boolean above = operator.contains(">") || operator.equals("!=");
        boolean equal = operator.endsWith("=") && !operator.equals("!=");
        return job -> {
            long amount = field.applyAsLong(job);
            return amount == bound ? equal : amount < bound ? below : above;
        };
    }
}
