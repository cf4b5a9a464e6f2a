package dev.slurmlab.inspect.check;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Limits;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.inspect.check.Cap.Level;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The limits that a site enforces, and the site as it would be with only some of them. */
final class Caps {
    private static final List<String> CLUSTER_KEYS =
            List.of("MaxMemPerNode", "MaxMemPerCPU", "MaxArraySize", "MaxJobCount");
    private static final List<String> PARTITION_KEYS = List.of(
            "MaxMemPerNode", "MaxMemPerCPU", "AllowAccounts", "DenyAccounts", "AllowQos", "DenyQos", "AllowGroups");

    /** Without these keys Slurm's defaults would apply, which are limits too. */
    private static final Map<String, String> LIFTED = Map.of("MaxArraySize", "4000001", "MaxJobCount", "10000000");

    private static final Map<Limit, Limit> SUBMIT_LIMITS = Map.of(
            Limit.GRP_JOBS, Limit.GRP_SUBMIT_JOBS,
            Limit.MAX_JOBS_PER_USER, Limit.MAX_SUBMIT_JOBS_PER_USER,
            Limit.MAX_JOBS_PER_ACCOUNT, Limit.MAX_SUBMIT_JOBS_PER_ACCOUNT);
    private static final int OWNERS_NAMED = 3;

    /** Is asked whether a limit stays. */
    private interface Filter {
        boolean keeps(Cap cap, Location location, Optional<Association> holder);
    }

    private final Site site;
    private final Map<Cap, Location> locations = new LinkedHashMap<>();
    private final Map<Cap, List<Association>> holders = new LinkedHashMap<>();

    Caps(Site site) {
        this.site = site;
        filtered(
                (cap, location, holder) -> {
                    locations.put(cap, location);
                    holder.ifPresent(one -> holders.computeIfAbsent(cap, key -> new ArrayList<>())
                            .add(one));
                    return true;
                },
                false);
    }

    List<Cap> all() {
        return List.copyOf(locations.keySet());
    }

    List<Association> holders(Cap cap) {
        return holders.getOrDefault(cap, List.of());
    }

    /** Whether its amounts are percentages. */
    boolean isRelative(Cap cap) {
        return cap.level() == Level.QOS
                && !cap.tres().isEmpty()
                && site.accounts()
                        .qos(cap.owner())
                        .filter(qos -> qos.has(Qos.Flag.RELATIVE))
                        .isPresent();
    }

    /** Names the limit, its value and its owner, and continues with {@code effect}. */
    Remark remark(Cap cap, String effect) {
        String owner = switch (cap.level()) {
            case CLUSTER -> "the cluster";
            case PARTITION -> "partition " + cap.owner();
            case QOS -> "QOS " + cap.owner();
            case ASSOCIATION -> names(holders(cap));
        };
        String written = isRelative(cap) ? cap.key() + "=" + cap.tres() + "=" + cap.value() + "%" : cap.written();
        String unit = cap.megabytes()
                .filter(amount -> !isRelative(cap) && amount > 0)
                .map(amount -> "; a bare number means MB" + inGigabytes(cap, amount))
                .orElse("");
        return Remark.at(locations.getOrDefault(cap, Location.NONE), written + " of " + owner + " " + effect + unit);
    }

    /** slurm.conf takes no unit here. */
    private static String inGigabytes(Cap cap, long amount) {
        return amount % 1024 == 0
                ? ""
                : ", so for " + amount + " GB write " + (cap.tres().isEmpty() ? amount * 1024 : amount + "G");
    }

    private static String names(List<Association> associations) {
        String first = associations.stream()
                .limit(OWNERS_NAMED)
                .map(one -> (one.isUser() ? "user " + one.user() + " in " : "") + "account " + one.account())
                .collect(Collectors.joining(", "));
        int more = associations.size() - OWNERS_NAMED;
        return more > 0 ? first + " and " + more + " more" : first;
    }

    Site withOnly(Set<Cap> kept) {
        return filtered((cap, location, holder) -> kept.contains(cap), false);
    }

    /**
     * Like {@link #withOnly} for limits on running jobs, which become limits on submitted jobs. Those have the same
     * precedence, and the engine checks them without a run.
     */
    Site withJobCountsAtSubmission(Set<Cap> kept) {
        return filtered((cap, location, holder) -> kept.contains(cap), true);
    }

    private Site filtered(Filter filter, boolean jobCounts) {
        Cluster cluster = site.cluster();
        Settings settings = settings(site.settings(), CLUSTER_KEYS, Level.CLUSTER, "", filter);
        List<Partition> partitions = cluster.partitions().stream()
                .map(partition -> partition(partition, filter))
                .toList();
        return site.toBuilder()
                .settings(settings)
                .cluster(cluster.withPartitions(partitions))
                .accounts(site.enforces("limits") ? accounts(filter, jobCounts) : site.accounts())
                .build();
    }

    private static Settings settings(Settings all, List<String> keys, Level level, String owner, Filter filter) {
        List<Setting> kept = new ArrayList<>();
        for (Setting setting : all.all()) {
            Optional<String> key =
                    keys.stream().filter(setting.key()::equalsIgnoreCase).findFirst();
            if (key.isEmpty()
                    || filter.keeps(
                            new Cap(level, owner, key.get(), "", setting.value()),
                            setting.location(),
                            Optional.empty())) {
                kept.add(setting);
            } else if (LIFTED.containsKey(key.get())) {
                kept.add(new Setting(key.get(), LIFTED.getOrDefault(key.get(), ""), setting.location()));
            }
        }
        return Settings.of(kept);
    }

    private static Partition partition(Partition partition, Filter filter) {
        long none = Integer.MAX_VALUE;
        long minutes = partition.maxTime() >= Durations.UNLIMITED ? none : partition.maxTime() / 60;
        String name = partition.name();
        return partition.toBuilder()
                .maxTime(
                        bound(name, "MaxTime", minutes, none, filter) == none
                                ? Durations.UNLIMITED
                                : partition.maxTime())
                .maxNodes((int) bound(name, "MaxNodes", partition.maxNodes(), none, filter))
                .minNodes((int) bound(name, "MinNodes", partition.minNodes(), 0, filter))
                .maxCpusPerNode((int) bound(name, "MaxCPUsPerNode", partition.maxCpusPerNode(), none, filter))
                .options(settings(partition.options(), PARTITION_KEYS, Level.PARTITION, name, filter))
                .build();
    }

    private static long bound(String partition, String key, long value, long lifted, Filter filter) {
        Cap cap = new Cap(Level.PARTITION, partition, key, "", Long.toString(value));
        return value != lifted && filter.keeps(cap, Location.NONE, Optional.empty()) ? value : lifted;
    }

    private Accounts accounts(Filter filter, boolean jobCounts) {
        Accounts accounts = site.accounts();
        List<Qos> qos = new ArrayList<>();
        for (Qos one : accounts.qos()) {
            Predicate<Cap> keeps = cap -> filter.keeps(cap, Location.NONE, Optional.empty());
            qos.add(one.toBuilder()
                    .limits(limits(one.limits(), Level.QOS, one.name(), keeps, jobCounts))
                    .build());
        }
        List<Association> associations = new ArrayList<>();
        for (Association one : accounts.associations()) {
            Predicate<Cap> keeps = cap -> filter.keeps(cap, Location.NONE, Optional.of(one));
            associations.add(one.toBuilder()
                    .limits(limits(one.limits(), Level.ASSOCIATION, "", keeps, jobCounts))
                    .build());
        }
        return new Accounts(associations, qos, accounts.users());
    }

    /** A limit that is lifted becomes vast rather than absent, so that it still overrides those that it did. */
    private Limits limits(Limits all, Level level, String owner, Predicate<Cap> keeps, boolean jobCounts) {
        Limits result = Limits.NONE;
        for (Map.Entry<Limit, Long> count : all.counts().entrySet()) {
            Limit limit = count.getKey();
            Cap cap = new Cap(
                    level, owner, limit.slurmName(), "", count.getValue().toString());
            Limit as = jobCounts ? SUBMIT_LIMITS.get(limit) : limit;
            if (as != null) {
                result = result.with(as, keeps.test(cap) ? count.getValue() : vast(cap));
            }
        }
        for (Limit limit : jobCounts ? Set.<Limit>of() : all.amounts().keySet()) {
            for (String tres : all.tres(limit).names()) {
                long amount = all.tres(limit).get(tres);
                Cap cap = new Cap(level, owner, limit.slurmName(), tres, Long.toString(amount));
                result = result.with(limit, Tres.NONE.with(tres, keeps.test(cap) ? amount : vast(cap)));
            }
        }
        return result;
    }

    /** The engine multiplies a percentage by the cluster's total, which must not overflow. */
    private long vast(Cap cap) {
        if (cap.key().startsWith("Min")) {
            return 0;
        }
        return cap.tres().isEmpty() || isRelative(cap) ? 1L << 32 : 1L << 52;
    }
}
