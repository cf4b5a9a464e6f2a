package dev.slurmlab.engine.internal.accounts;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.User;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.terms.Identity;
import dev.slurmlab.engine.internal.terms.Refused;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds a job's user, association and QOS, with what associations inherit. */
public final class AssociationTree {
    private static final Qos NO_QOS = Qos.builder("").build();

    private final Site site;
    private final boolean hasAccounting;
    private final boolean enforcesQos;
    private final List<Association> associations;
    private final int[] parents;
    private final Map<List<String>, Integer> positions = new HashMap<>();
    private final Map<String, String> defaultAccounts = new HashMap<>();
    private final Map<String, User> users = new HashMap<>();
    private final Map<String, Integer> userIndices = new HashMap<>();
    private final Map<List<String>, Identity> identities = new HashMap<>();

    public AssociationTree(Site site) {
        this.site = site;
        hasAccounting = site.hasAccounting();
        enforcesQos = site.enforces("qos");
        associations = site.accounts().associations();
        parents = site.accounts().parents();
        for (User user : site.accounts().users()) {
            users.put(user.name(), user);
            if (!user.defaultAccount().isEmpty()) {
                defaultAccounts.put(fold(user.name()), user.defaultAccount());
            }
        }
        for (int i = 0; i < parents.length; i++) {
            Association one = associations.get(i);
            positions.put(List.of(fold(one.user()), fold(one.account()), fold(one.partition())), i);
            defaultAccounts.putIfAbsent(fold(one.user()), one.account());
        }
    }

    /** The database holds every name in lower case. */
    static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    Association get(int position) {
        return associations.get(position);
    }

    /** An association and those above it, upwards; none for -1. */
    public List<Integer> lineage(int position) {
        List<Integer> lineage = new ArrayList<>();
        for (int at = position; at >= 0; at = parents[at]) {
            lineage.add(at);
        }
        return lineage;
    }

    /** Throws {@link Refused} if the user may not use that account or QOS. */
    public Identity identify(JobRequest request, String partition) {
        List<String> asked = List.of(request.user(), request.account(), partition, request.qos());
        Identity known = identities.get(asked);
        return known != null ? known : identities.computeIfAbsent(asked, key -> resolve(request, partition));
    }

    private Identity resolve(JobRequest request, String partition) {
        String user = fold(request.user());
        String account = request.account().isEmpty() ? defaultAccounts.getOrDefault(user, "") : request.account();
        int position = find(user, account, partition);
        if (position < 0 && site.enforces("associations")) {
            throw new Refused(Refused.ACCOUNT);
        }
        if (position < 0 && defaultAccounts.containsKey(user)) {
            // Unenforced, Slurm falls back on the default account.
            position = find(user, defaultAccounts.get(user), partition);
        }
        String charged = position < 0 ? account : get(position).account();
        return new Identity(
                users.computeIfAbsent(request.user(), name -> User.builder(name).build()),
                userIndices.computeIfAbsent(request.user(), name -> userIndices.size()),
                charged,
                Stream.concat(Stream.of(charged), lineage(position).stream().map(at -> get(at).account()))
                        .toList(),
                position,
                hasAccounting ? qosFor(position, request.qos()) : NO_QOS);
    }

    public String defaultAccount(String user) {
        return defaultAccounts.getOrDefault(fold(user), "");
    }

    /** The QOS that a request's association may use, its default first; none if it has no association. */
    public List<String> qosOf(JobRequest request) {
        int position = find(
                fold(request.user()),
                request.account().isEmpty() ? defaultAccount(request.user()) : request.account(),
                request.partitions().isEmpty() ? "" : request.partitions().get(0));
        Set<String> allowed = allowedQos(position);
        return position < 0
                ? List.of()
                : Stream.concat(Stream.of(defaultQos(position, allowed)), allowed.stream())
                        .distinct()
                        .toList();
    }

    private int find(String user, String account, String partition) {
        int general = positions.getOrDefault(List.of(user, fold(account), ""), -1);
        return positions.getOrDefault(List.of(user, fold(account), fold(partition)), general);
    }

    private Qos qosFor(int position, String asked) {
        if (asked.contains(",") && site.release().has(Release.Behaviour.QOS_LISTS)) {
            return Arrays.stream(asked.split(",", -1))
                    .map(one -> qosFor(position, one))
                    .max(Comparator.comparingLong(Qos::priority))
                    .orElseThrow();
        }
        Set<String> allowed = allowedQos(position);
        String name = asked.isEmpty() ? defaultQos(position, allowed) : fold(asked);
        if (enforcesQos && !allowed.contains(name)) {
            throw new Refused(Refused.QOS);
        }
        return site.accounts()
                .qos(name)
                .or(() ->
                        name.equals(Qos.NORMAL) ? Optional.of(Qos.builder(name).build()) : Optional.empty())
                .orElseThrow(() -> new Refused(Refused.QOS));
    }

    private String defaultQos(int position, Set<String> allowed) {
        return lineage(position).stream()
                .map(at -> fold(get(at).defaultQos()))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse(allowed.size() == 1 ? allowed.iterator().next() : Qos.NORMAL);
    }

    private Set<String> allowedQos(int position) {
        if (position < 0) {
            return new LinkedHashSet<>(List.of(Qos.NORMAL));
        }
        Set<String> allowed = allowedQos(parents[position]);
        List<String> own = get(position).qos();
        if (own.stream().anyMatch(name -> !name.startsWith("+") && !name.startsWith("-"))) {
            allowed.clear();
        }
        for (String name : own) {
            if (name.startsWith("-")) {
                allowed.remove(fold(name.substring(1)));
            } else {
                allowed.add(fold(name.startsWith("+") ? name.substring(1) : name));
            }
        }
        return allowed;
    }
}
