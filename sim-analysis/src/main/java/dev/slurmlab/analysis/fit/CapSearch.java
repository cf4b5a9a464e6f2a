package dev.slurmlab.analysis.fit;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.output.Figures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Looks for caps. Under one, a group stands at a level with jobs waiting, never passes it, and starts its next job just
 * as one of its own ends.
 */
final class CapSearch {
    private static final int LEAST_HAND_OVERS = 6;

    /** A group is held by a cap if it stands at it for this share of the time that it has jobs waiting. */
    private static final double PINNED_SHARE = 0.2;

    /** Staff, or a partition that the export does not tell apart, may pass a cap for this share of the time that it binds. */
    private static final double EXCEPTIONS = 0.05;

    /** A group that holds this share of the machine is held by the machine. */
    private static final double MACHINE_SHARE = 0.75;

    private static final int MOST_TRIED = 8;
    private static final double LEAST_GAIN = 0.1;

    private record Found(
            CapScope scope, long cap, Set<String> members, long seconds, long handOvers, Set<JobRecord> jobs) {}

    private final Evidence evidence;
    private final List<Found> found = new ArrayList<>();

    CapSearch(Evidence evidence) {
        this.evidence = evidence;
        Map<String, List<Observed>> byQos = groups(Observed::qos);
        Map<String, List<Observed>> byPartition = groups(Observed::partition);
        Map<String, List<Observed>> byAccount = groups(Observed::account);
        List<CapScope.Each> divisions = new ArrayList<>(List.of(CapScope.Each.ALL));
        if (!evidence.guessesUsers) {
            divisions.add(0, CapScope.Each.USER);
        }
        if (byAccount.size() > 1) {
            divisions.add(CapScope.Each.ACCOUNT);
            byAccount.forEach(
                    (account, jobs) -> examine(CapScope.Holder.ACCOUNT, account, "", CapScope.Each.ALL, jobs));
        }
        for (CapScope.Each each : divisions) {
            if (each != CapScope.Each.ALL || byQos.size() > 1) {
                byQos.forEach((qos, jobs) -> examine(CapScope.Holder.QOS, qos, "", each, jobs));
            }
            if (byPartition.size() > 1) {
                byPartition.forEach((partition, jobs) -> examine(CapScope.Holder.PARTITION, partition, "", each, jobs));
            }
        }
        if (!evidence.guessesUsers) {
            groups(job -> job.user() + "\n" + job.account())
                    .values()
                    .forEach(jobs -> examine(
                            CapScope.Holder.USER,
                            jobs.get(0).user(),
                            jobs.get(0).account(),
                            CapScope.Each.ALL,
                            jobs));
        }
        found.sort(Comparator.comparingLong(Found::seconds).reversed());
    }

    /** The likeliest caps that hold several users or accounts alike, or else those that hold one group; the longest felt first. */
    List<Inference> inferences(boolean alike) {
        return found.stream()
                .filter(one -> (one.scope.each() != CapScope.Each.ALL) == alike)
                .limit(MOST_TRIED)
                .map(this::inference)
                .toList();
    }

    private Map<String, List<Observed>> groups(Function<Observed, String> key) {
        return groups(evidence.jobs, key);
    }

    private static Map<String, List<Observed>> groups(List<Observed> jobs, Function<Observed, String> key) {
        return jobs.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
    }

    private void examine(CapScope.Holder holder, String name, String account, CapScope.Each each, List<Observed> jobs) {
        Map<String, List<Observed>> members = groups(jobs, each::of);
        for (CapScope.Measure measure : CapScope.Measure.values()) {
            CapScope scope = new CapScope(holder, name, account, each, measure);
            Map<String, Occupation> occupations = new TreeMap<>(
                    Maps.transformValues(members, own -> new Occupation(own, measure::of, evidence.folds)));
            Optional<Found> best = occupations.values().stream()
                    .flatMap(Occupation::likelyCaps)
                    .distinct()
                    .flatMap(cap -> weigh(scope, cap, occupations, members).stream())
                    .max(Comparator.comparingLong(Found::seconds));
            OptionalLong stated = scope.statedIn(evidence.stated);
            if (stated.isPresent()) {
                compare(
                        scope,
                        stated.getAsLong(),
                        occupations.values().stream()
                                .mapToLong(Occupation::peak)
                                .max()
                                .orElse(0),
                        best);
            } else {
                best.ifPresent(found::add);
            }
        }
    }

    private Optional<Found> weigh(
            CapScope scope, long cap, Map<String, Occupation> occupations, Map<String, List<Observed>> members) {
        Predicate<Occupation> isPinned = one -> one.handOvers(cap) >= 2
                && (double) one.secondsPinned(cap) >= PINNED_SHARE * (double) one.secondsWaiting();
        if (occupations.values().stream().noneMatch(isPinned)) {
            return Optional.empty();
        }
        // On a busy machine a group mostly waits for other reasons, but it is no chance if it stops at the very same
        // level.
        Map<String, Occupation> held = new TreeMap<>(Maps.filterValues(
                occupations, one -> isPinned.test(one) || (one.peak() == cap && one.secondsPinned(cap) > 0)));
        long seconds =
                held.values().stream().mapToLong(one -> one.secondsPinned(cap)).sum();
        long handOvers =
                held.values().stream().mapToLong(one -> one.handOvers(cap)).sum();
        long above = occupations.values().stream()
                .mapToLong(one -> one.secondsAbove(cap))
                .sum();
        // Sites mostly cap all users alike, so one user shows such a cap if no other passes it. Accounts often have
        // their own.
        if (held.size() < (scope.each() == CapScope.Each.ACCOUNT ? 2 : 1)
                || handOvers < LEAST_HAND_OVERS
                || (double) above > EXCEPTIONS * (double) seconds) {
            return Optional.empty();
        }
        List<Observed> jobs = held.keySet().stream()
                .flatMap(member -> members.getOrDefault(member, List.of()).stream())
                .toList();
        Set<JobRecord> rows = Sets.newIdentityHashSet();
        jobs.forEach(job -> rows.add(job.row()));
        return fillsMachine(scope.measure(), cap, jobs)
                ? Optional.empty()
                : Optional.of(new Found(scope, cap, held.keySet(), seconds, handOvers, rows));
    }

    private boolean fillsMachine(CapScope.Measure measure, long cap, List<Observed> jobs) {
        Cluster cluster = evidence.stated.cluster();
        List<String> nodes = jobs.stream()
                .map(Observed::partition)
                .distinct()
                .flatMap(name -> cluster.partition(name).stream())
                .flatMap(partition -> partition.nodes().stream())
                .toList();
        Tres total = cluster.total(cluster.mask(nodes));
        double meanCpus = jobs.stream().mapToLong(Observed::cpus).average().orElse(0);
        return measure == CapScope.Measure.JOBS
                ? (double) cap * meanCpus >= MACHINE_SHARE * (double) total.get(Tres.CPU)
                : (double) cap >= MACHINE_SHARE * (double) total.get(measure.tres);
    }

    private void compare(CapScope scope, long stated, long peak, Optional<Found> best) {
        String given = "The files give " + scope.setting(stated, evidence.stated) + ", but ";
        // Slurm counts a node once however many of a group's jobs share it, and a row does not say which did.
        if (peak > stated && evidence.stated.enforces("limits") && scope.measure() != CapScope.Measure.NODES) {
            evidence.contradictions.add(given + "the history reached " + Figures.count((double) peak) + ".");
        }
        best.filter(one -> (double) one.cap < MACHINE_SHARE * (double) stated)
                .ifPresent(one -> evidence.contradictions.add(given + describe(one)));
    }

    private Inference inference(Found one) {
        UnaryOperator<Site> change = site -> one.scope.apply(one.cap, site, evidence);
        String text = describe(one);
        return new Inference(
                "cap",
                one.scope.setting(one.cap, evidence.stated),
                Character.toUpperCase(text.charAt(0)) + text.substring(1),
                change,
                List.of(new Inference.Check(change, evidence.folds::checks)),
                one.jobs::contains,
                LEAST_GAIN);
    }

    private static String describe(Found one) {
        CapScope scope = one.scope;
        String who = scope.each() == CapScope.Each.ALL
                ? scope.owner()
                : Figures.count(one.members.size(), scope.each().name().toLowerCase(Locale.ROOT)) + " in "
                        + scope.owner();
        return who + " stood at " + Figures.count(one.cap, scope.measure().noun) + " for "
                + Figures.duration((double) one.seconds) + " with more waiting, and "
                + Figures.count(one.handOvers, "time") + " a job started just as one of the same group ended.";
    }
}
