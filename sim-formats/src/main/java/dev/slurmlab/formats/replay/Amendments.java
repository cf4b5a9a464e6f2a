package dev.slurmlab.formats.replay;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.User;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Changes that bring a site into line with its history, with one warning for each kind. */
final class Amendments {
    private record Kind(Location first, Set<String> names) {}

    final List<Partition> newPartitions = new ArrayList<>();
    final List<Association> newAssociations = new ArrayList<>();
    final Set<String> newQos = new LinkedHashSet<>();
    final ListMultimap<String, UnaryOperator<Partition>> partitions = ArrayListMultimap.create();
    final ListMultimap<List<String>, UnaryOperator<Association>> associations = ArrayListMultimap.create();
    final ListMultimap<String, UnaryOperator<Qos>> qos = ArrayListMultimap.create();
    final ListMultimap<String, UnaryOperator<User>> users = ArrayListMultimap.create();

    /** These come last, and see the others. */
    final List<UnaryOperator<Site>> wholeSite = new ArrayList<>();

    private final Map<String, Kind> kinds = new LinkedHashMap<>();

    /** Notes one more name for a warning, and says whether it is new. */
    boolean note(Location where, String kind, String name) {
        return kinds.computeIfAbsent(kind, absent -> new Kind(where, new LinkedHashSet<>()))
                .names
                .add(name);
    }

    void report(Warnings warnings) {
        kinds.forEach((text, kind) -> warnings.warn(
                kind.first,
                text + ": " + kind.names.stream().limit(5).collect(Collectors.joining(", "))
                        + (kind.names.size() > 5 ? " and " + (kind.names.size() - 5) + " more" : "")));
    }

    /** The site need not be the one for which the changes were made: what it lacks or already has is passed over. */
    Site applyTo(Site site) {
        Site amended = site.toBuilder()
                .cluster(cluster(site.cluster()))
                .accounts(accounts(site.accounts()))
                .build();
        return edited(amended, wholeSite);
    }

    private Cluster cluster(Cluster cluster) {
        Stream<Partition> added = newPartitions.stream()
                .filter(partition -> cluster.partition(partition.name()).isEmpty());
        return Cluster.of(
                cluster.nodes(),
                Stream.concat(cluster.partitions().stream(), added)
                        .map(partition -> edited(partition, partitions.get(partition.name())))
                        .map(partition -> partition.toBuilder()
                                .nodes(partition.nodes().stream()
                                        .filter(node -> cluster.indexOf(node) >= 0)
                                        .toList())
                                .build())
                        .toList(),
                cluster.topologies());
    }

    private Accounts accounts(Accounts accounts) {
        Map<List<String>, Association> tree = new LinkedHashMap<>();
        accounts.associations().forEach(association -> tree.put(AccountIndex.keyOf(association), association));
        for (Association association : newAssociations) {
            if (tree.containsKey(List.of(association.parent(), "", ""))) {
                tree.putIfAbsent(AccountIndex.keyOf(association), association);
            }
        }
        tree.replaceAll((key, association) -> edited(association, associations.get(key)));
        Stream<Qos> added = newQos.stream()
                .filter(name -> !accounts.qos().isEmpty() && accounts.qos(name).isEmpty())
                .map(name -> Qos.builder(name).build());
        return new Accounts(
                List.copyOf(tree.values()),
                Stream.concat(accounts.qos().stream(), added)
                        .map(one -> edited(one, qos.get(one.name())))
                        .toList(),
                accounts.users().stream()
                        .map(user -> edited(user, users.get(user.name())))
                        .toList());
    }

    private static <T> T edited(T value, List<UnaryOperator<T>> edits) {
        T result = value;
        for (UnaryOperator<T> edit : edits) {
            result = edit.apply(result);
        }
        return result;
    }
}
