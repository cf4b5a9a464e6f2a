package dev.slurmlab.engine.internal.accounts;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Fills in an accounting database that the user did not supply. */
public final class DerivedAccounts {
    private DerivedAccounts() {}

    /** Returns the site with an association for every submitter, if it has none for any user. */
    public static Site complete(Site site, Workload workload, Warnings warnings) {
        Accounts given = site.accounts();
        if (!site.hasAccounting()) {
            return site.toBuilder()
                    .accounts(new Accounts(List.of(), List.of(), given.users()))
                    .build();
        }
        if (given.associations().stream()
                .anyMatch(one -> one.isUser() && !one.user().equals(Association.ROOT))) {
            return site;
        }
        List<Workload.Submitter> submitters = workload.submitters();
        List<Qos> qos = qosFor(site, submitters);
        List<Association> associations = new ArrayList<>(given.associations());
        if (associations.isEmpty()) {
            associations.add(Association.ofAccount(Association.ROOT, "").build());
        }
        Association root = associations.get(0);
        if (root.qos().isEmpty() || root.qos().equals(List.of(Qos.NORMAL))) {
            associations.set(
                    0,
                    root.toBuilder().qos(qos.stream().map(Qos::name).toList()).build());
        }
        addUsers(associations, submitters);
        if (!submitters.isEmpty()) {
            warnings.warn(
                    Location.NONE,
                    "no account file names any user, so associations are made from the workload, with one share each");
        }
        return site.toBuilder()
                .accounts(new Accounts(associations, qos, given.users()))
                .build();
    }

    private static List<Qos> qosFor(Site site, List<Workload.Submitter> submitters) {
        Map<String, Qos> byName = new LinkedHashMap<>();
        site.accounts().qos().forEach(qos -> byName.put(AssociationTree.fold(qos.name()), qos));
        Stream.of(
                        Stream.of(Qos.NORMAL),
                        site.cluster().partitions().stream().map(Partition::qos),
                        submitters.stream().map(Workload.Submitter::qos))
                .flatMap(names -> names)
                .filter(name -> !name.isEmpty())
                .forEach(name -> byName.computeIfAbsent(
                        AssociationTree.fold(name), key -> Qos.builder(key).build()));
        return List.copyOf(byName.values());
    }

    private static void addUsers(List<Association> associations, List<Workload.Submitter> submitters) {
        Set<List<String>> known = new HashSet<>();
        associations.forEach(one -> known.add(List.of(one.user(), one.account())));
        if (known.add(List.of(Association.ROOT, Association.ROOT))) {
            associations.add(
                    Association.ofUser(Association.ROOT, Association.ROOT).build());
        }
        Set<String> withAccount = new HashSet<>();
        submitters.stream().filter(one -> !one.account().isEmpty()).forEach(one -> withAccount.add(one.user()));
        for (Workload.Submitter submitter : submitters) {
            if (submitter.account().isEmpty() && withAccount.contains(submitter.user())) {
                continue;
            }
            String account =
                    submitter.account().isEmpty() ? Association.ROOT : AssociationTree.fold(submitter.account());
            if (known.add(List.of("", account))) {
                associations.add(
                        Association.ofAccount(account, Association.ROOT).build());
            }
            if (known.add(List.of(submitter.user(), account))) {
                associations.add(Association.ofUser(submitter.user(), account).build());
            }
        }
    }
}
