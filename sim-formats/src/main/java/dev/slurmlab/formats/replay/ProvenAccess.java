package dev.slurmlab.formats.replay;

import com.google.common.base.Splitter;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.User;
import dev.slurmlab.formats.internal.config.PartitionTable;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A job in a history proves that its partition, association and QOS existed, and that its user was let in. */
final class ProvenAccess {
    private final Site site;
    private final Amendments amendments;
    private final AccountIndex accounts;
    private final AccountIndex deleted;
    private final boolean hasUsers;
    private final Map<String, User> users = new HashMap<>();

    /** For each partition that the site lacks, the node lists of its jobs. */
    private final Map<String, Set<String>> lostPartitions = new LinkedHashMap<>();

    ProvenAccess(Site site, List<Association> deleted, AccountIndex accounts, Amendments amendments) {
        this.site = site;
        this.accounts = accounts;
        this.amendments = amendments;
        this.deleted = new AccountIndex(deleted, List.of());
        // Without any, a run makes them all from the workload.
        hasUsers = site.hasAccounting()
                && site.accounts().associations().stream()
                        .anyMatch(one -> one.isUser() && !one.user().equals(Association.ROOT));
        site.accounts().users().forEach(user -> users.put(user.name(), user));
    }

    /** The partition of a job that names none. */
    Partition defaultPartition() {
        List<Partition> all = site.cluster().partitions();
        return all.stream()
                .filter(Partition::isDefault)
                .reduce((earlier, later) -> later)
                .orElseGet(() -> Collections.max(
                        all,
                        Comparator.comparing((Partition one) -> one.state() == Partition.State.UP
                                        && !one.options().bool("Hidden", false))
                                .thenComparingInt(one -> one.nodes().size())));
    }

    void accepted(Use use, Location where) {
        if (hasUsers) {
            association(use, where);
            qos(use, where);
        }
        if (use.partition().isEmpty() && !defaultPartition().isDefault()) {
            String name = defaultPartition().name();
            edit(
                    name,
                    where,
                    "jobs have no Partition and the site no default one, so they go to the largest (--set PartitionName.NAME.Default=YES chooses another)",
                    name,
                    one -> one.toBuilder().isDefault(true).build());
        }
        for (String name : Splitter.on(',').omitEmptyStrings().split(use.partition())) {
            if (site.cluster().partition(name).isEmpty()) {
                PartitionTable.requireName(new Setting("Partition", name, where));
                amendments.note(
                        where,
                        "the history has jobs in partitions that the configuration lacks; each is added, with the nodes that its jobs ran on",
                        name);
                lostPartitions.putIfAbsent(name, new HashSet<>());
            }
        }
    }

    /** Notes where a job ran, in case its partition must be made up. */
    void ran(JobRecord job) {
        Set<String> lists = lostPartitions.get(job.partition());
        if (lists != null) {
            lists.addAll(HostList.expandOrEmpty(job.nodeList()));
        }
    }

    /** Opens a partition to those who ran jobs in it. */
    void ranIn(Partition partition, Use use, boolean outsideReservations, Location where) {
        String name = partition.name();
        if (partition.state() != Partition.State.UP) {
            edit(
                    name,
                    where,
                    "jobs ran in partitions that are not up now; they are up in the replay",
                    name,
                    one -> one.toBuilder().state(Partition.State.UP).build());
        }
        if (partition.options().bool("RootOnly", false) && !use.user().equals("root")) {
            drop(name, "RootOnly", where);
        }
        if (partition.options().bool("ReqResv", false) && outsideReservations) {
            drop(name, "ReqResv", where);
        }
        groups(partition, use, where);
        boolean coversChildren = site.release().has(Release.Behaviour.ACCOUNT_LISTS_COVER_SUBACCOUNTS);
        boolean accountKnown = !use.account().isEmpty() || accounts.user(use).isPresent();
        admit(
                partition,
                "Accounts",
                !accountKnown
                        ? List.of()
                        : Stream.concat(
                                        Stream.of(accounts.accountOf(use)),
                                        accounts.lineage(use).stream()
                                                .filter(one -> coversChildren)
                                                .map(Association::account))
                                .toList(),
                where);
        if (site.hasAccounting()) {
            admit(partition, "Qos", use.qos().isEmpty() ? List.of() : List.of(Spelling.fold(use.qos())), where);
        }
    }

    void finish() {
        lostPartitions.forEach((name, ranOn) -> {
            List<String> all = site.cluster().nodes().stream().map(Node::name).toList();
            List<String> used = all.stream().filter(ranOn::contains).toList();
            amendments.newPartitions.add(
                    Partition.builder(name).nodes(used.isEmpty() ? all : used).build());
        });
    }

    private void association(Use use, Location where) {
        if (accounts.user(use).isPresent()) {
            return;
        }
        String account = accounts.accountOf(use);
        Optional<Association> old = deleted.user(use);
        requireAccount(old.map(Association::account).orElse(account));
        add(old.orElse(Association.ofUser(use.user(), account).build()));
        if (old.isEmpty()) {
            amendments.note(
                    where,
                    "the history has jobs of associations that no account file has; each is added with one share",
                    use.user() + " in " + account);
        }
    }

    private void requireAccount(String name) {
        if (accounts.account(name).isEmpty()) {
            Association account = deleted.account(name)
                    .orElse(Association.ofAccount(name, Association.ROOT).build());
            requireAccount(account.parent());
            add(account);
        }
    }

    private void add(Association association) {
        accounts.add(association);
        amendments.newAssociations.add(association);
    }

    private void qos(Use use, Location where) {
        String name = Spelling.fold(use.qos());
        if (name.isEmpty()) {
            return;
        }
        if (site.accounts().qos(name).isEmpty() && amendments.newQos.add(name)) {
            amendments.note(
                    where,
                    "the history has jobs of a QOS that no account file defines; each is added without priority or limits",
                    name);
        }
        List<Association> lineage = accounts.lineage(use);
        if (site.enforces("qos")
                && !allows(lineage, name)
                && amendments.note(
                        where,
                        "the history shows users in a QOS that they may not use now; they may in the replay",
                        use.user() + " in " + name + " under " + accounts.accountOf(use))) {
            amendments.associations.put(
                    AccountIndex.keyOf(lineage.get(0)),
                    own -> own.toBuilder()
                            .qos(Stream.concat(
                                            own.qos().stream().filter(item -> !item.equals("-" + name)),
                                            Stream.of(
                                                    own.qos().stream().anyMatch(ProvenAccess::isPlain)
                                                            ? name
                                                            : "+" + name))
                                    .toList())
                            .build());
        }
    }

    private static boolean allows(List<Association> lineage, String qos) {
        for (Association association : lineage) {
            List<String> list = association.qos();
            if (list.contains(qos) || list.contains("+" + qos)) {
                return true;
            } else if (list.contains("-" + qos) || list.stream().anyMatch(ProvenAccess::isPlain)) {
                return false;
            }
        }
        return qos.equals(Qos.NORMAL);
    }

    private static boolean isPlain(String item) {
        return !item.startsWith("+") && !item.startsWith("-");
    }

    /** users.sim need not list every group, so one that was let in is in a group that is allowed. */
    private void groups(Partition partition, Use use, Location where) {
        Settings allowed = partition.options().options("AllowGroups");
        User user = users.get(use.user());
        if (user == null
                || user.group().isEmpty()
                || allowed.all().isEmpty()
                || allowed.has("ALL")
                || user.groups().stream().anyMatch(allowed::has)) {
            return;
        }
        String group = allowed.all().get(0).key();
        UnaryOperator<User> join = one -> one.toBuilder()
                .otherGroups(Stream.concat(one.otherGroups().stream(), Stream.of(group))
                        .distinct()
                        .toList())
                .build();
        users.put(use.user(), join.apply(user));
        amendments.users.put(use.user(), join);
        amendments.note(
                where,
                "users ran jobs where AllowGroups has none of their groups in users.sim, so they get a supplementary one",
                use.user() + " in " + group);
    }

    /** Lets in the first of {@code names}, unless one of them is let in; with none, the export cannot be held to the list. */
    private void admit(Partition partition, String kind, List<String> names, Location where) {
        Settings allowed = partition.options().options("Allow" + kind);
        boolean lists = !allowed.all().isEmpty() && !allowed.has("ALL");
        String key = (lists ? "Allow" : "Deny") + kind;
        Settings listed = partition.options().options(key);
        if (names.isEmpty() && lists) {
            drop(partition.name(), key, where);
        } else if (!names.isEmpty() && lists != names.stream().anyMatch(listed::has)) {
            edit(
                    partition.name(),
                    where,
                    "jobs ran in partitions that are closed to them now; they are open in the replay",
                    partition.name() + " to " + names.get(0),
                    one -> {
                        List<String> items = new ArrayList<>(
                                one.options().get(key).map(Setting::asList).orElse(List.of()));
                        if (!lists) {
                            items.removeIf(item -> names.contains(Spelling.fold(item)));
                        } else if (!items.isEmpty()) {
                            items.add(names.get(0));
                        }
                        return with(one, key, items);
                    });
        }
    }

    private void drop(String partition, String key, Location where) {
        edit(
                partition,
                where,
                "the history's jobs do not meet, or its columns cannot show, a partition's rule; it is lifted",
                key + " of " + partition,
                one -> with(one, key, List.of()));
    }

    private static Partition with(Partition partition, String key, List<String> items) {
        Settings others = partition.options().without(key);
        return partition.toBuilder()
                .options(items.isEmpty() ? others : others.with(key, String.join(",", items)))
                .build();
    }

    private void edit(String partition, Location where, String kind, String name, UnaryOperator<Partition> edit) {
        if (amendments.note(where, kind, name)) {
            amendments.partitions.put(partition, edit);
        }
    }
}
