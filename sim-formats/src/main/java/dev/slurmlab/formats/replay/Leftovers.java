package dev.slurmlab.formats.replay;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes out of a request what its site no longer has, and for which Slurm would now refuse it. */
final class Leftovers {
    private static final Pattern FEATURE = Pattern.compile("(?<![*\\w.=+:-])[\\w.=+:-]+");

    private final Cluster cluster;
    private final Map<String, Long> licenses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> licenseNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The features, and the GRES as {@code name:} and {@code name:type}, of all nodes. */
    private final Set<String> everywhere;

    private final Map<String, Set<String>> byPartition = new HashMap<>();

    Leftovers(Site site) {
        cluster = site.cluster();
        licenses.putAll(site.licenses());
        licenses.keySet().forEach(name -> licenseNames.put(name, name));
        everywhere = offers(cluster.nodes().stream());
        for (Partition partition : cluster.partitions()) {
            byPartition.put(
                    partition.name(),
                    offers(partition.nodes().stream().map(name -> cluster.node(cluster.indexOf(name)))));
        }
    }

    private static Set<String> offers(Stream<Node> nodes) {
        return nodes.flatMap(node -> Stream.concat(
                        node.features().stream(),
                        Stream.concat(node.gres().stream(), node.unconsumedGres().stream())
                                .flatMap(gres -> Stream.of(key(gres.name(), ""), key(gres.name(), gres.type())))))
                .collect(Collectors.toSet());
    }

    private static String key(String name, String type) {
        return Spelling.fold(name + ":" + type);
    }

    /** {@code note} hears of each thing that is taken out. */
    void drop(JobRequest.Builder builder, JobRecord job, Consumer<String> note) {
        JobRequest request = builder.build();
        Set<String> offered = request.partitions().size() == 1
                ? byPartition.getOrDefault(request.partitions().get(0), everywhere)
                : everywhere;
        builder.constraint(features(
                        request.constraint(),
                        request.constraint().contains("|") ? everywhere : offered,
                        "its constraint",
                        note))
                .prefer(features(request.prefer(), everywhere, "--prefer", note))
                .gresPerNode(gres(request.gresPerNode(), offered, note))
                .gresPerJob(gres(request.gresPerJob(), offered, note))
                .nodeList(nodes(request.nodeList(), note))
                .excludeList(nodes(request.excludeList(), note))
                .licenses(licenses(request.licenses(), note));
        if (request.partitions().size() > 1 && !job.partition().contains(",")) {
            // The one that it ran in is added to the site, if need be.
            builder.partitions(request.partitions().stream()
                    .filter(name -> name.equals(job.partition()) || byPartition.containsKey(name))
                    .toList());
        }
    }

    private static String features(String constraint, Set<String> offered, String what, Consumer<String> note) {
        Optional<String> gone = constraint.isEmpty()
                ? Optional.empty()
                : FEATURE.matcher(constraint)
                        .results()
                        .map(MatchResult::group)
                        .filter(name -> !offered.contains(name))
                        .findFirst();
        gone.ifPresent(name -> note.accept("no node has the feature " + Excerpts.quote(name)
                + " now, where the job may run; it is replayed without " + what));
        return gone.isPresent() ? "" : constraint;
    }

    private static List<Gres> gres(List<Gres> asked, Set<String> offered, Consumer<String> note) {
        List<Gres> kept = new ArrayList<>();
        for (Gres gres : asked) {
            if (offered.contains(key(gres.name(), gres.type()))) {
                kept.add(gres);
            } else if (offered.contains(key(gres.name(), ""))) {
                note.accept("no node has " + gres.name() + " of type " + Excerpts.quote(gres.type())
                        + " now, where the job may run; it takes any type");
                kept.add(new Gres(gres.name(), "", gres.count()));
            } else {
                note.accept("no node has the GRES " + Excerpts.quote(gres.name())
                        + " now, where the job may run; it is replayed without it");
            }
        }
        return kept;
    }

    private String nodes(String list, Consumer<String> note) {
        List<String> named = HostList.expandOrEmpty(list);
        List<String> present =
                named.stream().filter(name -> cluster.indexOf(name) >= 0).toList();
        if (present.size() == named.size()) {
            return list;
        }
        note.accept("--nodelist or --exclude names nodes that no longer exist; they are left out of it");
        return HostList.compress(present);
    }

    private String licenses(String asked, Consumer<String> note) {
        if (asked.isEmpty()) {
            return asked;
        }
        StringJoiner kept = new StringJoiner(",");
        JobRequest.parseLicenses(asked).forEach((name, count) -> {
            long total = licenses.getOrDefault(name, 0L);
            if (total == 0) {
                note.accept("no file defines the licence " + Excerpts.quote(name) + "; the job is replayed without it");
                return;
            } else if (count > total) {
                note.accept("the job held more of the licence " + Excerpts.quote(name)
                        + " than there are now; it takes them all");
            }
            kept.add(licenseNames.get(name) + ":" + Math.min(count, total));
        });
        return kept.toString();
    }
}
