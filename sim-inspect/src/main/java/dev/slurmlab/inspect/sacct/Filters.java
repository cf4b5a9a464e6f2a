package dev.slurmlab.inspect.sacct;

import static dev.slurmlab.inspect.printing.Commas.items;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Tres;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The options of sacct that look at a job's fields. A job must pass all of them. */
final class Filters implements Predicate<JobRow> {
    private final List<Predicate<JobRow>> tests = new ArrayList<>();
    private final List<String> fields = new ArrayList<>();

    Filters(SacctOptions options) {
        oneOf(options.users, "User", "UID");
        oneOf(options.groups, "Group", "GID");
        oneOf(options.accounts, "Account");
        oneOf(options.associations, "AssocID");
        oneOf(options.qos, "QOS");
        oneOf(options.names, "JobName");
        oneOf(options.reasons, "Reason");
        oneOf(options.wckeys, "WCKey");
        if (!String.join(",", options.clusters).matches("(?i)all|-1")) {
            oneOf(options.clusters, "Cluster");
        }
        shares(options.partitions, "Partition");
        shares(options.flags, "Flags");
        for (String feature : items(String.join(",", options.constraints))) {
            tests.add(row -> row.job().constraints().contains(feature));
        }
        onNodes(options.nodes);
        sized(options.nodeCount, Tres.NODE);
        sized(options.cpuCount, Tres.CPU);
        timeLimited(options.timeLimitMin, options.timeLimitMax);
        if (options.completion) {
            tests.add(row -> row.job().state().isEnded());
        }
    }

    @Override
    public boolean test(JobRow row) {
        return Iterables.all(tests, test -> test.test(row));
    }

    /** The fields that the tests look at. */
    List<String> fields() {
        return fields;
    }

    private void oneOf(List<String> lists, String... names) {
        among(lists, names[0], row -> Stream.of(names).map(row::text));
    }

    private void shares(List<String> lists, String field) {
        among(lists, field, row -> items(row.text(field)).stream());
    }

    private void among(List<String> lists, String field, Function<JobRow, Stream<String>> values) {
        String list = String.join(",", lists);
        if (!list.isEmpty()) {
            fields.add(field);
            // Slurm's database compares names without regard to case.
            Set<String> wanted = ImmutableSortedSet.copyOf(String.CASE_INSENSITIVE_ORDER, items(list));
            tests.add(row -> values.apply(row).anyMatch(wanted::contains));
        }
    }

    private void onNodes(String hostList) {
        if (!hostList.isEmpty()) {
            fields.add("NodeList");
            Set<String> wanted = new HashSet<>(HostList.expand(hostList));
            tests.add(row -> HostList.expand(row.job().nodeList()).stream().anyMatch(wanted::contains));
        }
    }

    private void sized(String range, String resource) {
        if (!range.isEmpty()) {
            int dash = range.indexOf('-');
            long least = Tres.parseCount(dash < 0 ? range : range.substring(0, dash));
            long most = Tres.parseCount(range.substring(dash + 1));
            tests.add(row -> {
                long size = row.job().allocated().get(resource);
                return size >= least && size <= most;
            });
        }
    }

    // A minimum alone asks for exactly that limit.
    private void timeLimited(String min, String max) {
        if (!min.isEmpty() || !max.isEmpty()) {
            long least = min.isEmpty() ? 0 : Durations.roundUpToMinute(Durations.parse(min));
            long most = max.isEmpty() ? least : Durations.roundUpToMinute(Durations.parse(max));
            tests.add(row -> row.job().timeLimit() >= least && row.job().timeLimit() <= most);
        }
    }
}
